"""A training run on disk: its folder, its prepared data and its history."""
