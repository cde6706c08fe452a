# The systems of webnlg.sh, on triples from tables and several other corpora.
# It is laid over systems/triples.yaml.
title: DART
scoring: {lowercase: true}
