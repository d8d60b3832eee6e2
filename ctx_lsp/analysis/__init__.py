"""Answers computed from a snapshot."""
