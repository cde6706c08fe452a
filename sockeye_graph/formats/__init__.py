"""Files and other libraries' objects, as graphs. A new format is one module and one row in `registry.FORMATS`."""
