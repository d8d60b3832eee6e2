"""Turns references and files into keys, so that a link is found by plain equality."""
