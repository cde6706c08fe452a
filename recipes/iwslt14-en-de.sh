#!/usr/bin/env bash
# GraphSeq2Seq, Table 2.
title="IWSLT14, English to German"
origin="Get it from WIT3, tokenised, lower-cased and split by fairseq's prepare-iwslt14.sh. DATA is that script's tmp folder, from before BPE."
paper=graphseq2seq published=iwslt14-en-de parser=en_core_web_sm parser_flags=--pretokenized
# The paper's 153K pairs are those of at most 50 words.
train_flags="--num-words 22823:32010 --max-seq-len 50" evaluate_flags="--tokenize none"
# shellcheck source=recipes/experiment.sh
source "$(dirname "$0")/experiment.sh"

split train train.en train.de
split dev valid.en valid.de
split test test.en test.de
experiment
