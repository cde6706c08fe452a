#!/usr/bin/env bash
# Sequence and graph encoders trained from scratch, and T5, on the WebNLG challenge of 2017.
origin="Get it from https://gitlab.com/shimorina/webnlg-dataset: DATA is the folder webnlg_challenge_2017."
kind=triples
# shellcheck source=recipes/recipe.sh
source "$(dirname "$0")/recipe.sh"

split train 'train/*/*.xml'
split dev 'dev/*/*.xml'
split test test/testdata_with_lex.xml
experiment
