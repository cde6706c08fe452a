#!/usr/bin/env bash
# The systems of webnlg.sh, on triples from tables and several other corpora.
origin="Get it from https://github.com/Yale-LILY/dart: DATA is the folder data/v1.1.1."
kind=triples
# shellcheck source=recipes/recipe.sh
source "$(dirname "$0")/recipe.sh"

for part in train dev test; do
    split $part "dart-v*-full-$part.xml|dart-v*-full-$part.json"
done
experiment
