"""Frameworks that load their own files, and take variables from whatever starts them."""
