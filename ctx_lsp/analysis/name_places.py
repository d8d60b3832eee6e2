"""The places of a name: in every text file, saved or not, and in any spelling. It needs no parser.

The full-text index proposes files, and their text confirms each place.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ctx_lsp.store.name_lookup import FileKind, files_matching, paths_by_kind
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.paths import shared_folders
from ctx_lsp.text.setting_names import CHANGES_THE_MEANING, KEY_STEP, SettingName, setting_name
from ctx_lsp.text.tokens import words
from ctx_lsp.text.words import compact, split_identifier

NAME = r"[A-Za-z_][A-Za-z0-9_]*+(?:(?:\\?[-_]|\.)[A-Za-z0-9_]++)*+"
"""An identifier, a dotted key or a flag. Markdown and roff put a backslash before its `_` and `-`."""
_NAME = re.compile(rf"(?<![A-Za-z0-9_]){NAME}")
_SAMPLED_BYTES = 20_000


class Likeness(NamedTuple):
    """Two names have the same words, but for some at the start of the longer."""

    shared: SettingName
    leading: tuple[str, ...]
    is_whole_step: bool
    """The leading words are the sections of a dotted key, or there are none."""
    is_spelled_alike: bool
    """They differ at most in case and separators, so not as `language` and `languages` do."""


class NamePlace(NamedTuple):
    line: int
    column: int
    written: str
    likeness: Likeness


@lru_cache(maxsize=2048)
def likeness(first: str, second: str) -> Likeness | None:
    short, long = sorted(map(setting_name, (first, second)), key=lambda name: len(name.core))
    if not short.core or (short.unit and long.unit and short.unit.dimension != long.unit.dimension):
        return None
    if short.core == long.core or short.plain == long.plain:
        return Likeness(max(short, long, key=lambda name: name.weight), (), True, short.exact == long.exact)
    if not long.core.endswith(short.core):
        return None
    missing, count = len(long.core) - len(short.core), 0
    while missing > 0:
        missing, count = missing - len(long.words[count]), count + 1
    steps = KEY_STEP.split(long.written)
    is_whole_step = any(setting_name("_".join(steps[start:])).core == short.core for start in range(1, len(steps)))
    if missing or (long.words[count - 1] in CHANGES_THE_MEANING and not is_whole_step):
        return None
    return Likeness(short, long.words[:count], is_whole_step, long.exact.endswith(short.exact))


def files_naming(snapshot: Snapshot, name: str) -> set[str]:
    """Those that may hold the name, or its last two words. `places_in` says whether they do."""
    expression = _expression(name, 2)
    return files_matching(snapshot, expression) if expression else set()


@remembered
def files_by_kind(snapshot: Snapshot, name: str, kept: int) -> dict[FileKind, list[str]]:
    """The sorted paths that may hold the name's last `kept` words, or with 0 all of them. Commits are among them."""
    expression = _expression(name, kept)
    return paths_by_kind(snapshot, expression) if expression else {}


@remembered
def files_spelling(snapshot: Snapshot, name: str) -> dict[FileKind, list[str]]:
    """The same for a function or a type, which has one spelling: `isRunning` is not `running`."""
    phrase = " ".join(words(name))
    return paths_by_kind(snapshot, f'"{phrase}"') if phrase else {}


def nearest_paths(groups: Iterable[list[str]], near: str, most: int) -> list[str]:
    """Of sorted lists, those that share most folders with `near`. They stand beside it, so no others are compared."""
    beside = []
    for paths in groups:
        at = bisect_left(paths, near)
        beside += paths[max(at - most, 0) : at + most]
    return sorted(beside, key=lambda path: (-shared_folders(path, near), path.count("/"), path))[:most]


def _expression(name: str, kept: int) -> str:
    telling = _telling_words(name)
    last = telling[-kept:]
    with_default = [*last[:-1], "default", *last[-1:]]
    as_spelled = split_identifier(name) if "".join(telling) not in compact(name) else last
    forms = [last, ["".join(last)], ["".join(telling)], with_default if kept else as_spelled]
    phrases = dict.fromkeys(f'"{phrase}"' for form in forms if (phrase := " ".join(words(" ".join(form)))))
    return " OR ".join(phrases) if telling else ""


def places_in(
    snapshot: Snapshot, path: str, name: str, kept: int = 1, most_lines: int | None = None
) -> Iterator[NamePlace]:
    """Those with the name's last `kept` words, or with 0 all of them."""
    if not (needed := [_singular(word) for word in _telling_words(name)[-kept:]]):
        return
    for number, line in islice(_lines_with(snapshot.text(path), needed), most_lines):
        for found in _NAME.finditer(line):
            if needed[-1] in found[0].lower() and (alike := likeness(name, written := found[0].replace("\\", ""))):
                yield NamePlace(number, found.start() + 1, written, alike)


def lines_with_last_word(snapshot: Snapshot, path: str, name: str) -> list[int]:
    """Every place of a name has that word, whatever it lacks before."""
    needed = [_singular(word) for word in _telling_words(name)[-1:]]
    return [number for number, _ in _lines_with(snapshot.text(path), needed)] if needed else []


def _lines_with(text: str, needed: list[str]) -> Iterator[tuple[int, str]]:
    """Bytes keep their offsets in lower case, and get there many times faster than text that is not all ASCII."""
    encoded, wanted = (
        text.encode(errors="replace"),
        sorted((word.encode(errors="replace") for word in needed), key=len)[::-1],
    )
    lower = encoded.lower()
    rarest = min(wanted, key=lower[:_SAMPLED_BYTES].count) if wanted[1:] else wanted[0]
    number, counted, end = 1, 0, 0
    while (at := lower.find(rarest, end)) >= 0:
        start, end = lower.rfind(b"\n", 0, at) + 1, lower.find(b"\n", at) % (len(lower) + 1)
        if all(map(lower[start:end].__contains__, wanted)):
            number, counted = number + lower.count(b"\n", counted, start), start
            yield number, encoded[start:end].decode()


def _singular(word: str) -> str:
    return word.removesuffix("s") or word


@lru_cache(maxsize=1024)
def _telling_words(name: str) -> list[str]:
    """As they are spelled, without `default`, a unit or a member's prefix."""
    kept = set(setting_name(name).words)
    return [word for word in split_identifier(name) if setting_name(word).core in kept]
