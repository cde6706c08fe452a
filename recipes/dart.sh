#!/usr/bin/env bash
# The systems of webnlg.sh, on triples from tables and several other corpora.
title="DART"
origin="Get it from https://github.com/Yale-LILY/dart: DATA is the folder data/v1.1.1."
kind=triples paper="s2s g2s graphseq2seq graph-transformer t5 t5-graph" evaluate_flags=--lowercase
# shellcheck source=recipes/experiment.sh
source "$(dirname "$0")/experiment.sh"

for name in train dev test; do
    split $name "dart-v*-full-$name.xml|dart-v*-full-$name.json"
done
experiment
