"""Texts as the platforms read them, with the line of each value. Results are shared: do not change them."""
