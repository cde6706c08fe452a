#!/usr/bin/env bash
# GraphSeq2Seq, Table 2.
origin="Get it from WIT3, tokenised, lower-cased and split by fairseq's prepare-iwslt14.sh. DATA is that script's tmp folder, from before BPE."
kind=trees parser=en_core_web_sm parser_flags=--pretokenized
# shellcheck source=recipes/recipe.sh
source "$(dirname "$0")/recipe.sh"

split train train.en train.de
split dev valid.en valid.de
split test test.en test.de
experiment
