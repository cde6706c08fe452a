#!/usr/bin/env bash
# The default model for triples, on the Russian of the WebNLG challenge of 2020.
title="WebNLG 2020, Russian"
origin="Get it from https://gitlab.com/shimorina/webnlg-dataset: DATA is the folder release_v3.0."
train=ru/train dev=ru/dev test=ru/test/rdf-to-text-generation-test-data-with-refs-ru.xml published=webnlg-2020-ru
language=ru evaluate_flags="--protocol webnlg-2020"
train_flags="--max-num-epochs 16" # an hour on one core, as Russian texts have more pieces than English ones
# shellcheck source=recipes/one-model.sh
source "$(dirname "$0")/one-model.sh"
