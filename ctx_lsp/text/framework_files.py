"""Patterns for the names of the files that a framework loads by itself."""

SPRING_FILE = r"(?:application|bootstrap)(?:-([^/]+))?\.(?:ya?ml|properties)"
"""Its group is the profile."""
DOTNET_FILE = r"(?i:appsettings(?:\.([^/]+))?\.json)"
"""Its group is the environment."""
