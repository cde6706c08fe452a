#!/usr/bin/env bash
# The default model for triples, on the cleaned E2E corpus.
origin="Get it from https://github.com/tuetschek/e2e-cleaning: DATA is the folder cleaned-data."
# shellcheck source=recipes/recipe.sh
source "$(dirname "$0")/recipe.sh"
experiment
