"""Whole questions put to a workspace, answered as JSON: the Python API, and the core of the command line and MCP."""
