#!/usr/bin/env bash
# GraphSeq2Seq, Table 3.
origin="Get the tokenised files of Luong and Manning (2015) from https://nlp.stanford.edu/projects/nmt/."
kind=trees parser=en_core_web_sm parser_flags=--pretokenized
# shellcheck source=recipes/recipe.sh
source "$(dirname "$0")/recipe.sh"

split train train.en train.vi
split dev tst2012.en tst2012.vi
split test tst2013.en tst2013.vi
experiment
