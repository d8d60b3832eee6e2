"""One small module for each request."""
