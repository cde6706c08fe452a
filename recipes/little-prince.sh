#!/usr/bin/env bash
# Beck et al.'s AMR systems, and copying, on a small free bank.
title="AMR generation on The Little Prince (v1.6)"
origin="Get the training, dev and test files from the AMR Bank (https://amr.isi.edu/download.html)."
paper="amr-s2s amr-s2s-noscope amr-g2s g2s-copy" train_flags=--lowercase evaluate_flags=--lowercase
# shellcheck source=recipes/experiment.sh
source "$(dirname "$0")/experiment.sh"

split train amr-bank-struct-v1.6-training.txt
split dev amr-bank-struct-v1.6-dev.txt
split test amr-bank-struct-v1.6-test.txt
experiment
