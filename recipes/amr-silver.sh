#!/usr/bin/env bash
# Beck et al.'s Table 1 on a free corpus of about the paper's size, whose graphs are a parser's.
origin="DATA holds train.amr, dev.amr and test.amr; docs/experiments.md says where their graphs come from."
kind=amr is_large=1 tokenize_targets=1
# shellcheck source=recipes/recipe.sh
source "$(dirname "$0")/recipe.sh"

split train train.amr
split dev dev.amr
split test test.amr
experiment
