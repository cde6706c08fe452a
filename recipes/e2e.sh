#!/usr/bin/env bash
# The default model for triples, on the cleaned E2E corpus.
title="Cleaned E2E"
origin="Get it from https://github.com/tuetschek/e2e-cleaning: DATA is the folder cleaned-data."
train=train-fixed.no-ol.csv dev=devel-fixed.no-ol.csv test=test-fixed.csv published=e2e
evaluate_flags=--lowercase
# shellcheck source=recipes/one-model.sh
source "$(dirname "$0")/one-model.sh"
