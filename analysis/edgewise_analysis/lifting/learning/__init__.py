"""Training the lifting network on motion capture."""
