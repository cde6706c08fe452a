#!/usr/bin/env bash
# Sequence and graph encoders trained from scratch, and T5, on the WebNLG challenge of 2017.
title="WebNLG 2017"
origin="Get it from https://gitlab.com/shimorina/webnlg-dataset: DATA is the folder webnlg_challenge_2017."
kind=triples paper="s2s g2s graphseq2seq graph-transformer t5 t5-graph" published=webnlg-2017
evaluate_flags="--protocol webnlg"
# shellcheck source=recipes/experiment.sh
source "$(dirname "$0")/experiment.sh"

split train 'train/*/*.xml'
split dev 'dev/*/*.xml'
split test test/testdata_with_lex.xml
experiment
