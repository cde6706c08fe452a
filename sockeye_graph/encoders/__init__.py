"""The graph encoders, one to a file with its equations, flags and config. All of them import without MXNet."""
