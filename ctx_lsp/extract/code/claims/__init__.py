"""What source code says about settings, recognised by shape."""
