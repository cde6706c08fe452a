# shellcheck shell=bash
# The shared part of the recipes: trains, decodes and scores every system, and ends with a Markdown table.
#
# A recipe sets the variables below, sources this file, names its data with `split`, and calls `experiment`.
#
#   title, origin      what the data set is, and where to get it
#   kind               amr, trees (the default) or triples
#   paper              beck-amr, beck-nmt or graphseq2seq, for that table's systems; or a list of systems
#   more_systems       those to run by default beside the paper's
#   table7_base        the system that `no-edge-weights` is a variant of, if it is not graphseq2seq
#   is_large           set if `--size cpu` should keep the papers' AMR presets, and only narrow them
#   published          the key of its figures in published.tsv, if it has any
#   train_flags        flags for every system, on top of its preset
#   evaluate_flags     --lowercase, --tokenize and --protocol, as for sockeye-graph-evaluate
#   parser, parser_flags, tokenize_targets    how to treat plain text; see data.sh
set -euo pipefail

recipes=$(dirname "${BASH_SOURCE[0]}")
: "${title:?}" "${origin:?}" "${paper:?}" "${kind:=trees}"
# shellcheck source=recipes/systems.sh
source "$recipes/systems.sh"

usage() {
    cat >&2 <<END
usage: $0 DATA WORK [options] [-- TRAINING_FLAGS...]

$title. $origin

  --systems "A B ..."   default: $(default_systems | xargs)
                        any preset; graph-transformer; s2s-transformer; t5; t5-graph; g2s-copy; g2s-diameter;
                        or table5, table6, table7 for GraphSeq2Seq's ablations
  --seeds N             models for each system; with more than one, also their ensemble (default: 5)
  --size paper|cpu      the papers' models, or small ones that two cores can train (default: paper)
  --jobs N              models to train at a time, each on one thread (default: 1, on all cores)
  --parser MODEL        the spaCy model for sources that need parsing
  --head N              use only the first N examples of each file, for a trial

Run it again to go on where it stopped. The table is printed, and kept in WORK/results.md.
END
    exit 2
}

fail() { echo "error: $*" >&2; exit 1; }

(($# >= 2)) && [[ $1 != -* && $2 != -* ]] || usage
data=$1 work=$2 chosen=$(default_systems) seeds=5 size=paper jobs=1 head=0 extra_flags=()
shift 2
while (($#)); do
    [[ $1 == -- ]] && { extra_flags=("${@:2}"); break; }
    (($# >= 2)) || usage
    case $1 in
        --systems) chosen=$2 ;;
        --seeds) seeds=$2 ;;
        --size) size=$2 ;;
        --jobs) jobs=$2 ;;
        --parser) parser=$2 ;;
        --head) head=$2 ;;
        *) usage ;;
    esac
    shift 2
done
[[ $seeds =~ ^[1-9][0-9]*$ && $jobs =~ ^[1-9][0-9]*$ && $head =~ ^[0-9]+$ && $size =~ ^(paper|cpu)$ ]] || usage
mapfile -t systems < <(for name in $chosen; do expand "$name"; done | tr ' ' '\n' | awk '!seen[$0]++')
command -v sockeye-graph-train >/dev/null || fail "sockeye-graph-train is not on the PATH; activate its environment"
python=$(dirname "$(command -v sockeye-graph-train)")/python
[[ -x $python ]] || python=python3

# shellcheck source=recipes/data.sh
source "$recipes/data.sh"

# Trains one model, and decodes with it. Every step is skipped once its result exists.
run_model() {
    local system=$1 folder=$work/$1/seed$2 own parallel=()
    own=$(definition "$system")
    # shellcheck disable=SC2206
    local flags=(--preset $own --seed "$2" --keep-last-params 1 ${train_flags:-} "${extra_flags[@]}")
    [[ $kind == triples ]] || parallel=(-t "$work/data/train.target" -vt "$work/data/dev.target")
    if [[ -f $folder.flags && $(<"$folder.flags") != "${flags[*]}" ]]; then
        fail "$folder was trained with other flags; use another work folder"
    fi
    if [[ ! -f $folder.flags ]]; then
        echo "== training $system, seed $2" >&2
        mkdir -p "$work/$system"
        sockeye-graph-train -o "$folder" "${flags[@]}" \
            -s "$work/data/train.source" -vs "$work/data/dev.source" "${parallel[@]}"
        echo "${flags[*]}" >"$folder.flags.partial"
        mv "$folder.flags.partial" "$folder.flags"
    fi
    decode "$folder.dev.beam" dev -m "$folder"
    decode_test "$folder" "$folder"
}

# decode OUTPUT SPLIT FLAGS...
decode() {
    [[ -f $1 ]] && return
    sockeye-graph-translate -i "$work/data/$2.source" "${@:3}" --no-plan --quiet | as_reference >"$1.partial"
    mv "$1.partial" "$1"
}

# decode_test PREFIX MODEL...
decode_test() {
    decode "$1.test.beam" test -m "${@:2}"
    if [[ $kind == triples ]]; then
        decode "$1.test.shuffled" shuffled -m "${@:2}"
    else
        decode "$1.test.greedy" test -m "${@:2}" --beam-size 1
    fi
}

run_ensemble() {
    local members=() seed
    for seed in $(seq "$seeds"); do members+=("$work/$1/seed$seed"); done
    decode_test "$work/$1/ensemble$seeds" "${members[@]}" --ensemble-mode "$(ensemble_mode "$1")"
}

# Runs `$1` on each line of standard input, $jobs at a time.
in_parallel() {
    local running=0 status=0 started=() job words
    while read -ra words; do
        if ((jobs == 1)); then
            "$1" "${words[@]}" </dev/null
            continue
        fi
        if ((running == jobs)); then
            wait -n || { status=1; break; }
            running=$((running - 1))
        fi
        OMP_NUM_THREADS=1 "$1" "${words[@]}" </dev/null &
        started+=($!)
        running=$((running + 1))
    done
    for job in "${started[@]}"; do wait "$job" || status=1; done  # a bare `wait` hides failures
    return $status
}

experiment() {
    local system seed
    prepare_splits
    in_parallel run_model < <(for seed in $(seq "$seeds"); do for system in "${systems[@]}"; do echo "$system $seed"; done; done)
    ((seeds == 1)) || in_parallel run_ensemble < <(printf '%s\n' "${systems[@]}")
    # shellcheck disable=SC2086
    "$python" "$recipes/table.py" "$work" --title "$title" --kind "$kind" --published "${published:-}" --seeds "$seeds" \
        --systems "${systems[@]}" ${evaluate_flags:-}
}
