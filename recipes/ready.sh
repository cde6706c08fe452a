#!/usr/bin/env bash
# Makes the ready model, as WORK/model.zip. The package keeps it in sockeye_graph/facts/ready.
#
#   recipes/ready.sh DATA WORK [TRAINING_FLAGS...]
#
# DATA holds rel2text/{train,dev}.json, dart/dart-v1.1.1-full-train.json and e2e/train-fixed.no-ol.csv, which may be
# compressed with gzip. docs/ready.md says where they come from. Run it again to go on where it stopped.
set -euo pipefail

(($# >= 2)) || { sed -n '2,/^set/s/^# \?//p' "$0" >&2; exit 2; }
data=$1 work=$2
python=$(dirname "$(command -v sockeye-graph-train)")/python
[[ -x $python ]] || python=python3

files=()
for name in rel2text/{train,dev}.json dart/dart-v1.1.1-full-train.json e2e/train-fixed.no-ol.csv; do
    [[ -f $data/$name ]] || name=$name.gz
    [[ -f $data/$name ]] || { echo "error: missing $data/${name%.gz} (or the same with .gz)" >&2; exit 1; }
    files+=("$data/$name")
done
mkdir -p "$work"
"$python" "$(dirname "$0")/ready/corpus.py" "${files[@]}" "$work" --synthetic 7000
sockeye-graph-train -s "$work/train.jsonl" -vs "$work/dev.jsonl" -o "$work/model" --pretrained google-t5/t5-small \
    --low-rank 8 --graph-num-hidden 64 --no-graph-parts --max-num-epochs 1 --checkpoint-interval 200 "${@:3}"
sockeye-graph-export "$work/model" -o "$work/model.zip" --without-base
