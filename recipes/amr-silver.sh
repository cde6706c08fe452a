#!/usr/bin/env bash
# Beck et al.'s Table 1 on a free corpus of about the paper's size, whose graphs are a parser's.
title="AMR generation on model-labelled graphs"
origin="DATA holds train.amr, dev.amr and test.amr; docs/experiments.md says where their graphs come from."
kind=amr paper=beck-amr is_large=1
train_flags=--lowercase evaluate_flags=--lowercase tokenize_targets=1
# shellcheck source=recipes/experiment.sh
source "$(dirname "$0")/experiment.sh"

split train train.amr
split dev dev.amr
split test test.amr
experiment
