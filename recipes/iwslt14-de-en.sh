#!/usr/bin/env bash
# GraphSeq2Seq, Table 1. With --systems "table5 table6 table7", its ablations.
title="IWSLT14, German to English"
origin="Get it from WIT3, tokenised, lower-cased and split by fairseq's prepare-iwslt14.sh. DATA is that script's tmp folder, from before BPE."
paper=graphseq2seq published=iwslt14-de-en parser=de_core_news_sm parser_flags=--pretokenized
# The paper's 153K pairs are those of at most 50 words. Its Table 7 has the figures of one highway layer.
train_flags="--num-words 32010:22823 --max-seq-len 50" evaluate_flags="--tokenize none" table7_base=highway-1
# shellcheck source=recipes/experiment.sh
source "$(dirname "$0")/experiment.sh"

split train train.de train.en
split dev valid.de valid.en
split test test.de test.en
experiment
