"""English words and grammar."""
