"""Scores, their significance, and how they vary with the graphs. Nothing here imports MXNet."""
