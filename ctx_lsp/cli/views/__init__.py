"""JSON answers as text for people, and in the formats of other tools."""
