"""Names and values: their forms, finding them in a text, putting them right, and AMR's anonymisation."""
