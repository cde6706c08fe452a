#!/usr/bin/env bash
# Beck et al. 2018, Table 1.
title="AMR generation on LDC2017T10"
origin="Get it from the LDC (https://catalog.ldc.upenn.edu/LDC2017T10). DATA is the folder abstract_meaning_representation_amr_2.0."
paper=beck-amr published=ldc2017t10 train_flags=--lowercase evaluate_flags=--lowercase
# shellcheck source=recipes/experiment.sh
source "$(dirname "$0")/experiment.sh"

split train 'data/alignments/split/training/*.txt'
split dev 'data/alignments/split/dev/*.txt'
split test 'data/alignments/split/test/*.txt'
experiment
