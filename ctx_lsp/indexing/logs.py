"""Streams a CI log of any size into bounded text in which every line keeps its number."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from io import IncrementalNewlineDecoder
from itertools import chain
from pathlib import Path

from ctx_lsp.extract.logs import FAILURE_WORDS
from ctx_lsp.indexing.junit import is_junit, junit_as_text
from ctx_lsp.text.decoding import decode_blocks

BLOCK_BYTES = 1 << 18
MAX_LINE_CHARS = 2000
HEAD_LINES = 20
LINES_BEFORE, LINES_AFTER = 30, 30
MAX_KEPT_CHARS = 1 << 19
"""Kept around the first failures, and as much again around the last."""

_CONTROL = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-B])?|[\x00-\x08\x0b-\x1f\x7f]"
)
_LONG_LINE = re.compile(rf"^(.{{{MAX_LINE_CHARS}}}).+", re.MULTILINE)
# Without the line that opens it, the body of a private key would not be recognised as a secret.
_KEY_BODY = re.compile(r"(?<!\S)[A-Za-z0-9+/]{60,}={0,2}$")


def read_log_text(path: Path, encoding: str) -> str:
    """The log without colour codes. Of a large one, only the start and the lines around failures are not blank."""
    with path.open("rb") as file:
        line_ends = IncrementalNewlineDecoder(None, translate=True)
        decoded = map(line_ends.decode, decode_blocks(iter(partial(file.read, BLOCK_BYTES), b""), encoding))
        first = next(decoded, "")
        blocks = chain([first], decoded)
        if is_junit(first):
            return junit_as_text(map(_without_controls, blocks))
        if file.tell() < BLOCK_BYTES:
            return _clean("".join(blocks))
        return _around_failures(_whole_lines(blocks))


def _without_controls(text: str) -> str:
    return _CONTROL.sub("", text)


def _clean(text: str) -> str:
    # Lines are cut at a space, since half a token could not be recognised as a secret.
    return _LONG_LINE.sub(lambda match: match[1].rpartition(" ")[0] + " …", _without_controls(text))


def _whole_lines(blocks: Iterable[str]) -> Iterator[str]:
    rest = ""
    for block in blocks:
        lines, end, rest = (rest + block).rpartition("\n")
        rest = rest[:BLOCK_BYTES]
        if end:
            yield lines + end
    if rest:
        yield rest + "\n"


def _around_failures(blocks: Iterable[str]) -> str:
    first: list[tuple[int, str]] = []
    last: deque[tuple[int, str]] = deque()
    first_size = last_size = 0
    for number, raw in _wanted_lines(blocks):
        line = _clean(raw)
        if first_size < MAX_KEPT_CHARS:
            first.append((number, line))
            first_size += len(line) + 1
            continue
        last.append((number, line))
        last_size += len(line) + 1
        while last_size > MAX_KEPT_CHARS:
            last_size -= len(last.popleft()[1]) + 1
    parts, at = [], 0
    for number, line in chain(first, last):
        parts += ["\n" * (number - at), _KEY_BODY.sub("", line)]
        at = number
    return "".join(parts) + "\n"


def _wanted_lines(blocks: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Lines with their index, in order."""
    before: list[str] = []
    start, done, wanted_until = 0, 0, HEAD_LINES
    for block in blocks:
        lines = before + block.split("\n")[:-1]
        offset, end = start - len(before), start + len(lines) - len(before)
        for failure in chain([None], _failure_lines(block, start)):
            if failure is not None:
                done, wanted_until = max(done, failure - LINES_BEFORE), failure + LINES_AFTER
            for number in range(done, min(wanted_until, end)):
                yield number, lines[number - offset]
                done = number + 1
        before, start = lines[-LINES_BEFORE:], end


def _failure_lines(block: str, start: int) -> Iterator[int]:
    lower = block.lower()
    if words := [word for word in FAILURE_WORDS if word in lower]:
        pattern = re.compile("|".join(words))
        yield from (number for number, line in enumerate(lower.split("\n"), start) if pattern.search(line))
