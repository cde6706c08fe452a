"""The model folder: its files and their manifest, older formats, export, and starting from another model."""
