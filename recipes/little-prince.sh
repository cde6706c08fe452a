#!/usr/bin/env bash
# Beck et al.'s AMR systems, and those that go beyond them, on a small free bank.
origin="Get the training, dev and test files from the AMR Bank (https://amr.isi.edu/download.html)."
kind=amr
# shellcheck source=recipes/recipe.sh
source "$(dirname "$0")/recipe.sh"

split train amr-bank-struct-v1.6-training.txt
split dev amr-bank-struct-v1.6-dev.txt
split test amr-bank-struct-v1.6-test.txt
experiment
