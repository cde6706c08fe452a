"""From systems and seeds to a table of results: the file, its jobs, running them, and the report."""
