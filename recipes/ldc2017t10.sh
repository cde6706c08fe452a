#!/usr/bin/env bash
# Beck et al. 2018, Table 1, and the systems that go beyond it. It also reads LDC2020T02.
title="AMR generation on LDC2017T10"
origin="Get it from the LDC (https://catalog.ldc.upenn.edu/LDC2017T10). DATA is the folder abstract_meaning_representation_amr_2.0, or amr_annotation_3.0 of LDC2020T02."
kind=amr paper=beck-amr more_systems="graph-transformer t5 t5-graph" published=ldc2017t10
train_flags=--lowercase evaluate_flags=--lowercase
# shellcheck source=recipes/experiment.sh
source "$(dirname "$0")/experiment.sh"

for name in train:training dev:dev test:test; do
    split "${name%:*}" "data/alignments/split/${name#*:}/*.txt|data/amrs/split/${name#*:}/*.txt"
done
[[ ${sources[train]} != *release-3.0* ]] || title="AMR generation on LDC2020T02" published=
experiment
