"""Values as written, evaluated without running anything."""
