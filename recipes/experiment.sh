# shellcheck shell=bash
# The shared part of the recipes: trains, decodes and scores every system, and ends with a Markdown table.
#
# A recipe sets the variables below, sources this file, names its data with `split`, and calls `experiment`.
#
#   title, origin      what the data set is, and where to get it
#   paper              beck-amr, beck-nmt or graphseq2seq, for that table's systems; or a list of systems
#   published          the key of its figures in published.tsv, if it has any
#   train_flags        flags for every system, on top of its preset
#   evaluate_flags     --lowercase and --tokenize, as for sockeye-graph-evaluate
#   parser, parser_flags, tokenize_targets    how to treat plain text; see data.sh
set -euo pipefail

recipes=$(dirname "${BASH_SOURCE[0]}")
: "${title:?}" "${origin:?}" "${paper:?}"

usage() {
    cat >&2 <<END
usage: $0 DATA WORK [options] [-- TRAINING_FLAGS...]

$title. $origin

  --systems "A B ..."   default: $(default_systems)
                        any preset; g2s-copy; g2s-diameter; or table5, table6, table7 for GraphSeq2Seq's ablations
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

default_systems() {
    case $paper in
        beck-amr) echo amr-s2s amr-s2s-noscope amr-g2s ;;
        beck-nmt) echo nmt-s2s nmt-g2s nmt-g2s-plus ;;
        graphseq2seq) echo seq2seq graph2seq graphseq2seq graphseq2seq-variant ;;
        *) echo "$paper" ;;
    esac
}

expand() {
    case $1 in
        table5) echo graphseq2seq {graph,sequence}-noise-0.{25,5,75} ;;
        table6) echo graphseq2seq highway-{0,1,2,4,5} ;;
        table7) echo graphseq2seq no-edge-weights ;;
        *) echo "$1" ;;
    esac
}

# Prints a system's preset, then the flags that set it apart from that preset.
definition() {
    case $1 in
        g2s-copy) echo amr-g2s --copy ;;
        g2s-diameter) echo amr-g2s --graph-depth diameter ;;
        graph-noise-* | sequence-noise-*) echo graphseq2seq "--${1%-*}" "${1##*-}" ;;
        highway-*) echo graphseq2seq --highway-layers "${1##*-}" ;;
        no-edge-weights) echo graphseq2seq --no-edge-weights ;;
        *) echo "$1" ;;
    esac
}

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
# shellcheck source=recipes/sizes.sh
source "$recipes/sizes.sh"

# Trains one model, and decodes with it. Every step is skipped once its result exists.
run_model() {
    local system=$1 folder=$work/$1/seed$2 preset own
    read -r preset own <<<"$(definition "$system")"
    [[ $size == cpu ]] && preset=$(cpu_size "$preset")
    # shellcheck disable=SC2206
    local flags=(--preset $preset --seed "$2" --keep-last-params 1 ${train_flags:-} $own "${extra_flags[@]}")
    if [[ -f $folder.flags && $(<"$folder.flags") != "${flags[*]}" ]]; then
        fail "$folder was trained with other flags; use another work folder"
    fi
    if [[ ! -f $folder.flags ]]; then
        echo "== training $system, seed $2" >&2
        mkdir -p "$work/$system"
        sockeye-graph-train -o "$folder" "${flags[@]}" \
            -s "$work/data/train.source" -t "$work/data/train.target" \
            -vs "$work/data/dev.source" -vt "$work/data/dev.target"
        echo "${flags[*]}" >"$folder.flags.partial"
        mv "$folder.flags.partial" "$folder.flags"
    fi
    decode "$folder.dev.beam" dev -m "$folder"
    decode "$folder.test.beam" test -m "$folder"
    decode "$folder.test.greedy" test -m "$folder" --beam-size 1
}

decode() {
    [[ -f $1 ]] || sockeye-graph-translate -o "$1" -i "$work/data/$2.source" "${@:3}" --quiet
}

run_ensemble() {
    local prefix=$work/$1/ensemble$seeds members=() seed
    for seed in $(seq "$seeds"); do members+=("$work/$1/seed$seed"); done
    decode "$prefix.test.beam" test -m "${members[@]}"
    decode "$prefix.test.greedy" test -m "${members[@]}" --beam-size 1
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
    "$python" "$recipes/table.py" "$work" --title "$title" --published "${published:-}" --seeds "$seeds" \
        --systems "${systems[@]}" ${evaluate_flags:-}
}
