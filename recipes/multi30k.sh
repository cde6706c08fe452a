#!/usr/bin/env bash
# Both papers' translation systems on a corpus that a CPU can train. Trees in NAME.en.conllu are used if they
# are there; otherwise the raw English is parsed.
title="Multi30k, English to German, test2016"
origin="Get it from https://github.com/multi30k/dataset: DATA holds the files of data/task1/raw, and the folder data/task1/tok."
paper="nmt-s2s nmt-g2s nmt-g2s-plus graph2seq graphseq2seq graphseq2seq-variant graph-transformer"
parser=en_core_web_sm published=multi30k
train_flags="--lowercase --target-bpe 4000" evaluate_flags="--lowercase --tokenize none"
# shellcheck source=recipes/experiment.sh
source "$(dirname "$0")/experiment.sh"

split train 'train.en.conllu|train.en' tok/train.lc.norm.tok.de
split dev 'val.en.conllu|val.en' tok/val.lc.norm.tok.de
split test 'test2016.en.conllu|test2016.en|test_2016_flickr.en' 'tok/test2016.lc.norm.tok.de|tok/test_2016_flickr.lc.norm.tok.de'
experiment
