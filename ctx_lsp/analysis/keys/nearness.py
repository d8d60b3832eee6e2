"""Names that one slip or one renaming parts, and an index that finds them without comparing every pair."""

import re
from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache

from ctx_lsp.analysis.keys.entries import steps_of, written_steps
from ctx_lsp.text.setting_names import CHANGES_THE_MEANING, setting_name
from ctx_lsp.text.words import is_slip, split_identifier

_DIGITS = re.compile(r"\d")
_SHORTEST_WORD = 3
"""One letter makes another word of a shorter one: `rx` and `tx`."""


class Gap(StrEnum):
    """Each completes "the two differ". The nearest come first."""

    SPELLING = "only in case or separators"
    SLIP = "by one letter"
    LEVEL = "by one level"
    WORDING = "only by an abbreviation, a unit or the order of words"
    EXTRA_WORD = "by one more word"
    OTHER_WORD = "in one word"


NEAREST_FIRST = list(Gap)
SURE_GAPS = (Gap.SPELLING, Gap.SLIP)
"""Hardly any two keys that are meant to be different are this near."""


@lru_cache(maxsize=4096)
def gap_between(first: str, second: str) -> Gap | None:
    """For two names without the keys around them."""
    if first == second or _DIGITS.findall(first) != _DIGITS.findall(second):
        return None
    one, other = setting_name(first), setting_name(second)
    if one.exact == other.exact:
        return Gap.SPELLING
    if is_slip(one.exact, other.exact) and _is_slip_in_a_word(split_identifier(first), split_identifier(second)):
        return Gap.SLIP
    if one.says_default != other.says_default:
        return None
    if sorted(one.words) == sorted(other.words):
        return Gap.WORDING
    short, long = sorted((one, other), key=lambda name: len(name.words))
    lost, gained = set(short.words) - set(long.words), set(long.words) - set(short.words)
    if len(gained) != 1 or len(short.words) - len(lost) < 2 or not CHANGES_THE_MEANING.isdisjoint(lost | gained):
        return None
    if not lost:
        return Gap.EXTRA_WORD if tuple(word for word in long.words if word not in gained) == short.words else None
    is_replaced = len(lost) == 1 and len(short.words) == len(long.words) and not is_slip(min(lost), min(gained))
    cut, whole = sorted((min(lost), min(gained)), key=len)
    is_abbreviated = len(cut) >= _SHORTEST_WORD and whole.startswith(cut)
    if is_replaced and is_abbreviated:
        return Gap.WORDING
    # Another first word is another component's prefix.
    return Gap.OTHER_WORD if is_replaced and short.words[0] == long.words[0] else None


def _is_slip_in_a_word(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    differing = set(first) ^ set(second)
    is_secure_twin = any(f"{word}s" in differing and word.endswith(("tp", "ap")) for word in differing)  # `https`
    return not is_secure_twin and max(map(len, differing), default=0) >= _SHORTEST_WORD


class NameIndex:
    """Finds keys by their last step: those that equal a step or are a slip away, and a few more."""

    def __init__(self, keys: Iterable[str], by_words: bool) -> None:
        """`by_words` adds those with any other `Gap`, at several times the cost. Variables always have that."""
        self._by_words = by_words
        self._keys: dict[object, list[str]] = defaultdict(list)
        for key in keys:
            steps = steps_of(key) or ("",)
            words = _word_sets(written_steps(key)[-1]) if by_words or key.isupper() else ()
            for mark in (*_halves(steps[-1], len(steps[-1])), steps[:-1], *words):
                self._keys[mark].append(key)

    def near(self, step: str) -> set[str]:
        letters = "".join(steps_of(step))
        marks: list[object] = [mark for more in (-1, 0, 1) for mark in _halves(letters, len(letters) + more)]
        marks += _word_sets(step) if self._by_words or step.isupper() else ()
        return {key for mark in marks for key in self._keys.get(mark, ())}

    def inside(self, table: tuple[str, ...]) -> list[str]:
        return self._keys.get(table, [])


def _halves(letters: str, length: int) -> tuple[str, str]:
    """One slip leaves alone what is before the middle letter of a name of that length, or what is after it."""
    return f"{letters[: length // 2]}<{length}", f"{length}>{letters[length // 2 + 1 - length :]}"


def _word_sets(step: str) -> list[int]:
    whole = frozenset(setting_name(step).words)
    return [hash(whole), *(hash(whole - {word}) for word in (whole if len(whole) > 2 else ()))]


def keys_near(parts: Iterable[frozenset[str]], step: str, by_words: bool = False) -> set[str]:
    return set().union(*(index_of(part, by_words).near(step) for part in parts))


@lru_cache(maxsize=12)
def index_of(keys: frozenset[str], by_words: bool) -> NameIndex:
    """Most edits leave the names as they are, so an index outlives many snapshots."""
    return NameIndex(keys, by_words)
