"""The figures of `edgewise evaluate`."""
