"""How a fact is said without a model."""
