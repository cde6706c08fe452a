#!/usr/bin/env bash
# Beck et al.'s AMR systems, and those that go beyond them, on a free bank that is rich in names.
origin="Get the aligned training, dev and test files from the AMR Bank (https://amr.isi.edu/download.html)."
kind=amr
# shellcheck source=recipes/recipe.sh
source "$(dirname "$0")/recipe.sh"

split train 'alignment-release-training-bio*.txt'
split dev 'alignment-release-dev-bio*.txt'
split test 'alignment-release-test-bio*.txt'
experiment
