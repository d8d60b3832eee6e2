"""Chooses among the claims of a name that very many places use."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ctx_lsp.text.paths import shared_folders

_FEW = 30
_ODD_VALUES = 5


class Member(NamedTuple):
    path: str
    ordinal: int
    scope: str
    is_test: bool
    value: str
    words: frozenset[str]
    """Those of its nearest qualifiers and of its file's name."""


class ClaimChooser:
    """Sorted once, so that each choice costs the same however many claims the name has."""

    def __init__(self, members: Iterable[Member], most: int) -> None:
        self._most = most
        self._by_path = sorted(members)
        self._outermost = sorted(self._by_path, key=_outermost_first)[:_FEW]
        self._by_scope: dict[str, list[Member]] = defaultdict(list)
        self._by_word: dict[str, set[Member]] = defaultdict(set)
        by_value: dict[str, list[Member]] = defaultdict(list)
        for member in self._by_path:
            self._by_scope[member.scope].append(member)
            for word in member.words:
                self._by_word[word].add(member)
            if member.value and not member.is_test:
                by_value[member.value].append(member)
        self._odd_ones = [alike[0] for alike in sorted(by_value.values(), key=len)[:_ODD_VALUES]]

    def sharing(self, words: Iterable[str]) -> list[Member]:
        """The few that have the rarest of these words around them, as one service's section among hundreds does."""
        chosen: set[Member] = set()
        for members in sorted((self._by_word[word] for word in sorted(words) if word in self._by_word), key=len):
            chosen = (chosen & members or chosen) if chosen else members
            if len(chosen) <= _ODD_VALUES:
                break
        return list(chosen) if len(chosen) <= _FEW else []

    def nearest(self, folder: str, scope: str) -> list[Member]:
        """Ring by ring: the scope before the rest, and in each the nearer folders first.

        Of a ring that does not fit, only a few are taken: the outermost, which apply to the most code. The rarest
        values come too, so that the one place that differs is not lost among those that agree.
        """
        candidates = {*self._outermost}
        for members in (self._by_path, self._by_scope.get(scope, [])):
            place = bisect_left(members, (folder,))
            candidates.update(members[max(place - self._most, 0) : place + self._most])
        rings: dict[tuple[bool, bool, int], list[Member]] = defaultdict(list)
        shared: dict[str, int] = {}
        for member in candidates:
            if (count := shared.get(home := member.path[: member.path.rfind("/") + 1])) is None:
                count = shared[home] = shared_folders(folder, home)
            rings[member.is_test, member.scope != scope, -count].append(member)
        chosen: list[Member] = []
        for _, ring in sorted(rings.items()):
            if len(chosen) + len(ring) >= self._most:
                chosen += sorted(ring, key=_outermost_first)[: min(self._most - len(chosen), _FEW)]
                break
            chosen += ring
        return list(dict.fromkeys(chosen + self._odd_ones))


def _outermost_first(member: Member) -> tuple[bool, int, Member]:
    return member.is_test, member.path.count("/"), member
