# shellcheck shell=bash
# What the recipes share: their arguments, and the call of sockeye-graph-experiment with the recipe's NAME.yaml.
#
# A recipe sets the variables below, sources this file, names any files to prepare with `split`, and calls `experiment`.
#
#   origin      where to get the data
#   kind        amr, trees or triples, for systems/KIND.yaml. With none, NAME.yaml is whole and reads DATA as it is.
#   is_large    set if `--size cpu` should keep the papers' AMR presets, and only narrow them
#   parser, parser_flags, tokenize_targets    how to treat plain text; see data.sh

set -euo pipefail
recipes=$(dirname "${BASH_SOURCE[0]}") name=$(basename "$0" .sh)
: "${origin:?}" "${kind:=}"

usage() {
    cat >&2 <<END
usage: $0 DATA WORK [options] [-- TRAINING_FLAGS...]

$(sed -n 's/^title: //p' "$recipes/$name.yaml"). $origin

  --systems "A B ..."   those of $name.yaml${kind:+ or systems/$kind.yaml}, or any preset (default: $(sed -n 's/^run: \[\(.*\)\]/\1/p' "$recipes/$name.yaml" | tr -d , | grep . || echo as the file says))
  --with FILE           an experiment's YAML with systems of your own, which run beside the others
  --seeds N             models for each system; with more than one, also their ensemble (default: $seeds)
  --jobs N              models to train at a time (default: one for each GPU, or each core)
END
    [[ -z $kind ]] || cat >&2 <<END
  --size paper|cpu      the papers' models, or small ones that two cores can train (default: paper)
  --parser MODEL        the spaCy model for sources that need parsing
  --head N              use only the first N examples of each file, for a trial
END
    echo $'\nRun it again to go on where it stopped. The table is printed, and kept in WORK/results.md.' >&2
    exit 2
}

fail() { echo "error: $*" >&2; exit 1; }

seeds=${kind:+5} size=paper head=0 own_files=() options=()
: "${seeds:=1}"
(($# >= 2)) && [[ $1 != -* && $2 != -* ]] || usage
data=$1 work=$2
shift 2
while (($#)); do
    case ${kind:+prepared}:$1:${2:+value} in
        *:--systems:value) read -ra chosen <<<"$2" && options+=(--systems "${chosen[@]}") ;;
        *:--with:value) own_files+=("$2") ;;
        *:--seeds:value) seeds=$2 ;;
        *:--jobs:value) options+=(--jobs "$2") ;;
        prepared:--size:value) size=$2 ;;
        prepared:--parser:value) parser=$2 ;;
        prepared:--head:value) head=$2 ;;
        *:--:*) shift && break ;;
        prepared:*) usage ;;
        *) break ;; # the other recipes' training flags need no --
    esac
    shift 2
done
training_flags=("$@")
[[ $head =~ ^[0-9]+$ && $size =~ ^(paper|cpu)$ ]] || usage

command -v sockeye-graph-experiment >/dev/null || fail "sockeye-graph-experiment is not on the PATH; activate its environment"
python=$(dirname "$(command -v sockeye-graph-experiment)")/python
[[ -x $python ]] || python=python3

# shellcheck source=recipes/data.sh
source "$recipes/data.sh"

experiment() {
    local files=("$recipes/$name.yaml") folder=$data
    if [[ $kind ]]; then
        files=("$recipes/systems/$kind.yaml" "${files[@]}") folder=$work/data
        [[ $size == paper ]] || files=("${files[0]}" "$recipes/systems/$kind${is_large:+-large}.cpu.yaml" "${files[1]}")
        prepare_splits
    fi
    exec sockeye-graph-experiment "${files[@]}" "${own_files[@]}" -o "$work" --data "$folder" --seeds "$seeds" \
        "${options[@]}" -- "${training_flags[@]}"
}
