#!/usr/bin/env bash
# T5-small with graph adapters, on the English of the WebNLG challenge of 2020.
title="WebNLG 2020, English"
origin="Get it from https://gitlab.com/shimorina/webnlg-dataset: DATA is the folder release_v3.0."
train=en/train dev=en/dev test=en/test/rdf-to-text-generation-test-data-with-refs-en.xml published=webnlg-2020-en
train_flags="--pretrained google-t5/t5-small --max-num-epochs 1 --checkpoint-interval 900"
evaluate_flags="--protocol webnlg-2020"
# shellcheck source=recipes/one-model.sh
source "$(dirname "$0")/one-model.sh"
