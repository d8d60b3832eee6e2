"""Platforms that fix a value when firmware is built."""
