#!/usr/bin/env bash
# Beck et al. 2018, Table 1, and the systems that go beyond it. It also reads LDC2020T02.
origin="Get it from the LDC (https://catalog.ldc.upenn.edu/LDC2017T10). DATA is the folder abstract_meaning_representation_amr_2.0, or amr_annotation_3.0 of LDC2020T02."
kind=amr
# shellcheck source=recipes/recipe.sh
source "$(dirname "$0")/recipe.sh"

for part in train:training dev:dev test:test; do
    split "${part%:*}" "data/alignments/split/${part#*:}/*.txt|data/amrs/split/${part#*:}/*.txt"
done
[[ ${sources[train]} != *release-3.0* ]] || name=ldc2020t02
experiment
