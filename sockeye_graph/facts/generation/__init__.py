"""Cutting a graph into groups, choosing among a model's drafts, and repairing them."""
