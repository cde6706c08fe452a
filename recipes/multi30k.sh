#!/usr/bin/env bash
# Both papers' translation systems on a corpus that a CPU can train. Trees in NAME.en.conllu are used if they
# are there; otherwise the raw English is parsed.
origin="Get it from https://github.com/multi30k/dataset: DATA holds the files of data/task1/raw, and the folder data/task1/tok."
kind=trees parser=en_core_web_sm
# shellcheck source=recipes/recipe.sh
source "$(dirname "$0")/recipe.sh"

split train 'train.en.conllu|train.en' tok/train.lc.norm.tok.de
split dev 'val.en.conllu|val.en' tok/val.lc.norm.tok.de
split test 'test2016.en.conllu|test2016.en|test_2016_flickr.en' 'tok/test2016.lc.norm.tok.de|tok/test_2016_flickr.lc.norm.tok.de'
experiment
