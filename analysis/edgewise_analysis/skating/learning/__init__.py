"""Making training data for the timeline, and training it."""
