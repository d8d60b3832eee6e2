"""Plain frozen data that crosses the layers."""
