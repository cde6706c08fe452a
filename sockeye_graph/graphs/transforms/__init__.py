"""Pure functions from graph to graph. `pipeline` puts them in order."""
