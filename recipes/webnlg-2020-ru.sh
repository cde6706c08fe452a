#!/usr/bin/env bash
# The default model for triples, on the Russian of the WebNLG challenge of 2020.
origin="Get it from https://gitlab.com/shimorina/webnlg-dataset: DATA is the folder release_v3.0."
# shellcheck source=recipes/recipe.sh
source "$(dirname "$0")/recipe.sh"
experiment
