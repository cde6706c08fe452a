"""Checkpoints in the Hugging Face layout: fetching them, and what each architecture implies."""
