"""The local page. Its files in static/ are built from clients/page/."""
