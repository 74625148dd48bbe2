"""Figure skating: the jump timeline."""
