"""Decoders that Sockeye lacks. Importing one registers it there, and needs MXNet."""
