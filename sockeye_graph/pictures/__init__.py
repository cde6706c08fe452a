"""Drawings of graphs, attention and learning curves. Their libraries are imported only when one is asked for."""
