"""Text to facts. Deterministic, without I/O, and blind to the file's path."""
