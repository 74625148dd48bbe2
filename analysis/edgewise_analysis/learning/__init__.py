"""Training data, training and metrics that are common to the sports."""
