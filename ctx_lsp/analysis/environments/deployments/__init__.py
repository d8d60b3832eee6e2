"""Platforms that give a program its variables."""
