"""Each setting as one entry: its places and its conflicts, as every front end shows them."""
