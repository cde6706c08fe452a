"""Graphs of every kind, what each kind implies, and the transforms that rewrite them."""
