"""The numbers that order search results. Each is a key of the `[ranking]` settings table; see docs/search.md."""

from dataclasses import dataclass

IDLE_KEYS = ("path_field", "word_pair")
"""Keys of format version 1 that weigh nothing. Settings that have them still load."""


@dataclass(frozen=True, slots=True)
class Ranking:
    k1: float = 1.2
    b: float = 0.6
    name_field: float = 2.0
    related_word: float = 0.5

    whole_file: float = 8.0
    top_of_file: float = 1.2
    file_name: float = 4.0
    folder: float = 4.0
    short_file: float = 0.3
    definition: float = 1.2
    exact_name: float = 12.0
    setting: float = 12.0
    neighbour: float = 0.3
    nearness: float = 1.0

    docs: float = 0.7
    tests: float = 0.4
    examples: float = 0.5
    history: float = 0.5
    generated: float = 0.3
    same_file: float = 0.8
