"""Words, positions, values and secrets: pure functions on strings."""
