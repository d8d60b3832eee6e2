"""Typed links between contexts, and walks along them."""
