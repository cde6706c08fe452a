"""Pure functions from graph to graph. `sockeye_graph.pipeline` puts them in order."""
