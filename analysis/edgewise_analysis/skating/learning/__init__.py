"""Training and evaluating the jump timeline."""
