"""The two processes of `edgewise serve`."""
