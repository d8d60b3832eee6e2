"""Cuts Chinese text, which has no spaces, into words."""

from collections.abc import Callable, Container
from itertools import groupby

_LONGEST_WORD = 8
# The cheapest cut wins: few words, and those of engineering before those of the dictionary.
_KNOWN, _EVERYDAY, _UNKNOWN = 10, 13, 14


def segments(run: str, is_known: Callable[[str], bool], everyday: Container[str]) -> list[str]:
    """What is no word is cut into overlapping pairs, as the index holds it. One such character stays as it is."""
    best: list[tuple[int, list[tuple[str, bool]]]] = [(0, [])]
    for end in range(1, len(run) + 1):
        options = [(best[-1][0] + _UNKNOWN, end - 1, False)]
        for start in range(max(end - _LONGEST_WORD, 0), end):
            if cost := _KNOWN if is_known(run[start:end]) else _EVERYDAY if run[start:end] in everyday else 0:
                options.append((best[start][0] + cost, start, True))
        cost, start, is_word = min(options)
        best.append((cost, [*best[start][1], (run[start:end], is_word)]))
    found: list[str] = []
    for is_word, group in groupby(best[-1][1], key=lambda piece: piece[1]):
        pieces = [piece for piece, _ in group]
        found += pieces if is_word or len(pieces) == 1 else map(str.__add__, pieces, pieces[1:])
    return found
