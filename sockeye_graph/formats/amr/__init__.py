"""AMR in PENMAN notation, and UMR."""
