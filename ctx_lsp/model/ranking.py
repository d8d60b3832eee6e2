"""The numbers that order search results. Each is a key of the `[ranking]` settings table; see docs/search.md."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Ranking:
    k1: float = 1.2
    b: float = 0.6
    name_field: float = 2.0
    path_field: float = 1.0
    related_word: float = 0.5
    word_pair: float = 0.3

    whole_file: float = 5.0
    file_name: float = 3.6
    folder: float = 1.0
    definition: float = 1.0
    neighbour: float = 0.3
    nearness: float = 1.0

    docs: float = 0.8
    tests: float = 0.4
    examples: float = 0.5
    history: float = 0.5
    generated: float = 0.3
    same_file: float = 0.8
