"""The figures of the 3D body and its angles."""
