"""Which line of a text took the place of which line of its earlier version."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

_MOST_LINES_ALIGNED = 300
"""difflib is quadratic, so it gets only the short stretches between lines that occur once on each side."""
_MOST_LINES_COMPARED = 12
_LEAST_SIMILARITY = 0.5
_LITERAL = re.compile(r"""(?<![A-Za-z_])\d[\w.]*|(?i:\b(?:true|false|yes|no|on|off)\b)|[\s"']+""")
_TOKEN = re.compile(r"\w+|\S")


def replaced_lines(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """Pairs of indexes, the old one first. A line that only moved has none."""
    hunks = list(_hunks(old, new))
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    # A line with the same words is the better heir even in another hunk, than one that is only alike in this one.
    everywhere = [index for before, _ in hunks for index in before], [index for _, after in hunks for index in after]
    steps = (
        (_pairs_in_place, hunks),
        (_pairs_by_shape, hunks),
        (_pairs_by_shape, [everywhere] if len(hunks) > 1 else []),
        (_pairs_by_similarity, hunks),
    )
    for pair_up, stretches in steps:
        for before, after in stretches:
            found = pair_up(old, new, [a for a in before if a not in pairs], [b for b in after if b not in taken])
            pairs.update(found)
            taken.update(index for _, index in found)
    return sorted((a, b) for a, b in pairs.items() if old[a].split() != new[b].split())


def _hunks(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[range, range]]:
    whole_old, whole_new = _trimmed(old, new, range(len(old)), range(len(new)))
    last = whole_old.start - 1, whole_new.start - 1
    for anchor in (*_anchors(old, new, whole_old, whole_new), (whole_old.stop, whole_new.stop)):
        before, after = _trimmed(old, new, range(last[0] + 1, anchor[0]), range(last[1] + 1, anchor[1]))
        last = anchor
        if before and after and len(before) != len(after) and len(before) + len(after) <= _MOST_LINES_ALIGNED:
            matcher = SequenceMatcher(None, old[before.start : before.stop], new[after.start : after.stop], False)
            yield from ((before[a:b], after[c:d]) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal")
        elif before or after:
            yield before, after


def _trimmed(old: Sequence[str], new: Sequence[str], before: range, after: range) -> tuple[range, range]:
    most, head, tail = min(len(before), len(after)), 0, 0
    while head < most and old[before[head]] == new[after[head]]:
        head += 1
    while tail < most - head and old[before[-1 - tail]] == new[after[-1 - tail]]:
        tail += 1
    return before[head : len(before) - tail], after[head : len(after) - tail]


def _anchors(old: Sequence[str], new: Sequence[str], before: range, after: range) -> list[tuple[int, int]]:
    """The longest run, in order, of the lines that occur once on each side."""
    in_old, in_new = Counter(old[before.start : before.stop]), Counter(new[after.start : after.stop])
    place = {new[index]: index for index in after if in_new[new[index]] == 1}
    common = [(index, place[old[index]]) for index in before if in_old[old[index]] == 1 and old[index] in place]
    ends: list[tuple[int, int]] = []
    previous: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in common:
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        previous[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    run, link = [], ends[-1] if ends else None
    while link:
        run.append(link)
        link = previous[link]
    return run[::-1]


def _pairs_in_place(
    old: Sequence[str], new: Sequence[str], before: list[int], after: list[int]
) -> list[tuple[int, int]]:
    facing = zip(before, after, strict=True) if len(before) == len(after) else ()
    return [(a, b) for a, b in facing if old[a] == new[b] or _shape(old[a]) == _shape(new[b])]


@lru_cache(maxsize=8192)
def _shape(line: str) -> str:
    return _LITERAL.sub("", line)


def _pairs_by_shape(
    old: Sequence[str], new: Sequence[str], before: list[int], after: list[int]
) -> list[tuple[int, int]]:
    """Lines that differ only in their literals, where each side has one such line."""
    if not (before and after):
        return []
    then, now = _lone_shapes(old, before), _lone_shapes(new, after)
    return [(index, now[shape]) for shape, index in then.items() if shape in now and re.search(r"\w", shape)]


def _lone_shapes(lines: Sequence[str], indexes: list[int]) -> dict[str, int]:
    shapes = list(map(_shape, map(lines.__getitem__, indexes)))
    counts = Counter(shapes)
    return {shape: index for shape, index in zip(shapes, indexes, strict=True) if counts[shape] == 1}


def _pairs_by_similarity(
    old: Sequence[str], new: Sequence[str], before: list[int], after: list[int]
) -> list[tuple[int, int]]:
    """Lines that start alike or share most of their words, the most similar first."""
    if len(before) == len(after) > _MOST_LINES_COMPARED:
        candidates = list(zip(before, after, strict=True))
    else:
        candidates = [(a, b) for a in before[:_MOST_LINES_COMPARED] for b in after[:_MOST_LINES_COMPARED]]
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for distance, a, b in sorted((-_similarity(old[a], new[b]), a, b) for a, b in candidates):
        if -distance >= _LEAST_SIMILARITY and a not in pairs and b not in taken:
            pairs[a] = b
            taken.add(b)
    return list(pairs.items())


def _similarity(old: str, new: str) -> float:
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    shared = (Counter(before) & Counter(after)).total()
    return 2 * shared / max(len(before) + len(after), 1) + (before[:2] == after[:2]) / 2
