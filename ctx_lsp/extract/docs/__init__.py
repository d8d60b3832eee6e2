"""Facts from documentation."""
