"""Neural networks, as plain PyTorch modules."""
