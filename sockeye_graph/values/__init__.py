"""What a value is and how it may be spelled; finding it in a text, and putting it right."""
