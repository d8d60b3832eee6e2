"""The places of a name: in every text file, saved or not, and in any spelling. It needs no parser.

The full-text index proposes files, and their text confirms each place.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ctx_lsp.model.files import COMMIT_PREFIX
from ctx_lsp.store import postings
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import SettingName, setting_name
from ctx_lsp.text.tokens import words
from ctx_lsp.text.words import split_identifier

NAME = r"[A-Za-z_][A-Za-z0-9_]*+(?:(?:\\?[-_]|\.)[A-Za-z0-9_]++)*+"
"""An identifier, a dotted key or a flag. Markdown and roff put a backslash before its `_` and `-`."""
_NAME = re.compile(rf"(?<![A-Za-z0-9_]){NAME}")
_KEY_STEP = re.compile(r"[.:/]|__")
_CHANGES_THE_MEANING = frozenset("max min no not disable num total last old new prev next test init is has".split())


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


@lru_cache(maxsize=8192)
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
    steps = _KEY_STEP.split(long.written)
    is_whole_step = any(setting_name("_".join(steps[start:])).core == short.core for start in range(1, len(steps)))
    if missing or (long.words[count - 1] in _CHANGES_THE_MEANING and not is_whole_step):
        return None
    return Likeness(short, long.words[:count], is_whole_step, long.exact.endswith(short.exact))


def files_naming(snapshot: Snapshot, name: str) -> set[str]:
    """Those that may hold the name, or its last two words. `places_in` says whether they do."""
    telling = _telling_words(name)
    forms = [telling[-2:], ["".join(telling[-2:])], ["".join(telling)], [*telling[-2:-1], "default", *telling[-1:]]]
    phrases = dict.fromkeys(f'"{phrase}"' for form in forms if (phrase := " ".join(words(" ".join(form)))))
    return files_matching(snapshot, " OR ".join(phrases)) if telling and phrases else set()


@remembered
def files_matching(snapshot: Snapshot, expression: str) -> set[str]:
    """The saved files that match an FTS5 expression, and every unsaved one."""
    ids = {postings.file_of(rowid) for rowid in postings.matching(snapshot, expression)}
    saved = {file.path for file in snapshot.files_by_ids(ids) if not file.path.startswith(COMMIT_PREFIX)}
    return (saved - snapshot.buffers.keys()) | {path for path, record in snapshot.buffers.items() if record}


def places_in(snapshot: Snapshot, path: str, name: str) -> Iterator[NamePlace]:
    lines = snapshot.lines(path)
    for number in lines_with_last_word(snapshot, path, name):
        for found in _NAME.finditer(lines[number - 1]):
            written = found[0].replace("\\", "")
            if alike := likeness(name, written):
                yield NamePlace(number, found.start() + 1, written, alike)


def lines_with_last_word(snapshot: Snapshot, path: str, name: str) -> list[int]:
    """Every place of a name has that word, whatever it lacks before."""
    if not (telling := _telling_words(name)):
        return []
    word = telling[-1].removesuffix("s") or telling[-1]
    text = snapshot.text(path).lower()
    numbers, number, done = [], 1, 0
    while (at := text.find(word, done)) >= 0:
        number += text.count("\n", done, at)
        numbers.append(number)
        if (done := text.find("\n", at)) < 0:
            break
    return numbers


@lru_cache(maxsize=1024)
def _telling_words(name: str) -> list[str]:
    """As they are spelled, without `default`, a unit or a member's prefix."""
    kept = set(setting_name(name).words)
    return [word for word in split_identifier(name) if setting_name(word).core in kept]
