#!/usr/bin/env bash
# GraphSeq2Seq, Table 1. With --systems "table5 table6 table7", its ablations.
origin="Get it from WIT3, tokenised, lower-cased and split by fairseq's prepare-iwslt14.sh. DATA is that script's tmp folder, from before BPE."
kind=trees parser=de_core_news_sm parser_flags=--pretokenized
# shellcheck source=recipes/recipe.sh
source "$(dirname "$0")/recipe.sh"

split train train.de train.en
split dev valid.de valid.en
split test test.de test.en
experiment
