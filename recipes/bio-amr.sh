#!/usr/bin/env bash
# Beck et al.'s AMR systems, and copying, on a free bank that is rich in names.
title="AMR generation on Bio AMR (v0.8)"
origin="Get the aligned training, dev and test files from the AMR Bank (https://amr.isi.edu/download.html)."
paper="amr-s2s amr-s2s-noscope amr-g2s g2s-copy" train_flags=--lowercase evaluate_flags=--lowercase
# shellcheck source=recipes/experiment.sh
source "$(dirname "$0")/experiment.sh"

split train 'alignment-release-training-bio*.txt'
split dev 'alignment-release-dev-bio*.txt'
split test 'alignment-release-test-bio*.txt'
experiment
