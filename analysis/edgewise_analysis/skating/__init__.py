"""Figure skating: jumps and spins."""
