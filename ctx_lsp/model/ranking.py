"""The numbers that order search results. Each is a key of the `[ranking]` settings table."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Ranking:
    k1: float = 1.2
    b: float = 0.75
