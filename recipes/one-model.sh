# shellcheck shell=bash
# The shared part of the recipes that train one model on triples, and score it with and without planning.
#
# A recipe sets the variables below and sources this file, with the arguments DATA WORK [TRAINING_FLAGS...].
#
#   title, origin       what the data set is, and where to get it
#   train, dev, test    its files or folders under DATA
#   published           the key of its figures in published.tsv
#   language            that of its texts, if the files have several
#   train_flags, evaluate_flags
set -euo pipefail
: "${title:?}" "${origin:?}" "${train:?}" "${dev:?}" "${test:?}" "${published:?}"

if (($# < 2)) || [[ $1 == -* || $2 == -* ]]; then
    printf 'usage: %s DATA WORK [TRAINING_FLAGS...]\n\n%s. %s\nRun it again to go on where it stopped.\n' \
        "$0" "$title" "$origin" >&2
    exit 2
fi
data=$1 work=$2 reading=(${language:+--language "$language"})
shift 2

locate() {
    local path
    for path in "$data/$1" "$data/$1.gz"; do
        [[ -e $path ]] && echo "$path" && return
    done
    printf 'error: missing %s (or the same with .gz)\n%s\n' "$data/$1" "$origin" >&2
    return 1
}
train=$(locate "$train")
dev=$(locate "$dev")
test=$(locate "$test")

# translate OUTPUT FLAGS...: unless the output is newer than the model.
translate() {
    [[ $1 -nt $work/model/params.best ]] || sockeye-graph-translate -m "$work/model" -i "$test" "${reading[@]}" -o "$@"
}

mkdir -p "$work"
# shellcheck disable=SC2086
sockeye-graph-train -s "$train" -vs "$dev" -o "$work/model" "${reading[@]}" ${train_flags:-} "$@"
translate "$work/no-plan.txt" --no-plan
translate "$work/planned.txt"
{
    printf '# %s\n\n' "$title"
    # shellcheck disable=SC2086
    sockeye-graph-evaluate -r "$test" -s "$test" -i "$work/no-plan.txt" "$work/planned.txt" "${reading[@]}" --no-ter \
        ${evaluate_flags:-}
    printf '\n| published | figures |\n| --- | --- |\n'
    awk -F '\t' -v key="$published" '$1 == key { print "| " $2 " | " $4 " |" }' "$(dirname "$0")/published.tsv"
} | tee "$work/results.md"
