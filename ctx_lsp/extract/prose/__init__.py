"""What running text says, in docs and comments alike."""
