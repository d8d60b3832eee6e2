"""Facts from source code."""
