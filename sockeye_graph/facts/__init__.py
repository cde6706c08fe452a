"""Faithful text from triples: planning, checking and repairing, given a function that writes and one that judges."""
