"""What hover, lenses and the sidebar show."""
