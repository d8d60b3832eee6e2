"""Keys as the names that they are: their checks, their lists, and what an editor does with them."""
