"""Facts from configuration files."""
