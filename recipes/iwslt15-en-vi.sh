#!/usr/bin/env bash
# GraphSeq2Seq, Table 3.
title="IWSLT15, English to Vietnamese"
origin="Get the tokenised files of Luong and Manning (2015) from https://nlp.stanford.edu/projects/nmt/."
paper=graphseq2seq published=iwslt15-en-vi parser=en_core_web_sm parser_flags=--pretokenized
train_flags="--num-words 0 --word-min-count 5" evaluate_flags="--tokenize none"
# shellcheck source=recipes/experiment.sh
source "$(dirname "$0")/experiment.sh"

split train train.en train.vi
split dev tst2012.en tst2012.vi
split test tst2013.en tst2013.vi
experiment
