"""Flags, presets and the rules between them. Nothing here imports MXNet, so that mistakes are reported at once."""
