"""What makes training faster, and changes no result."""
