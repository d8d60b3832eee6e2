"""Which places speak of the same setting."""
