"""Fits passages and conflicts into a budget of tokens, and writes them as Markdown."""

import re
from bisect import bisect_right
from dataclasses import replace
from typing import NamedTuple

from ctx_lsp.model.contexts import Context
from ctx_lsp.model.files import COMMIT_PREFIX
from ctx_lsp.model.packs import Passage
from ctx_lsp.model.settings import Finding
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.ids import parse_context_id

_ASCII_PER_TOKEN = 3.5
_SHORT_HASH = 7
_BACKTICKS = re.compile("`{3,}")
_DOWN_PER_UP = 3
"""A passage grows downwards by this many lines for each one upwards."""


class Wanted(NamedTuple):
    context: Context
    focus: int
    """The line that the passage must show."""
    reason: str
    first: int
    last: int
    """The lines that it may show."""


def estimate_tokens(text: str) -> int:
    """One token for 3.5 ASCII characters and one for every other character, rounded up."""
    plain = len(text.encode("ascii", "ignore"))
    return int(-(-plain // _ASCII_PER_TOKEN)) + len(text) - plain


class PassageSheet:
    def __init__(self, snapshot: Snapshot, budget: int) -> None:
        self._snapshot = snapshot
        self._wanted: list[Wanted] = []
        self.room = budget
        self.passages: list[Passage] = []
        self.findings: list[Finding] = []
        self.truncated = False

    def markdown(self) -> str:
        return "".join([*map(_passage_markdown, self.passages), *map(_finding_markdown, self.findings)]).rstrip()

    def add(self, wanted: Wanted, most: int) -> Passage | None:
        """None where its line is already shown, or does not fit."""
        path = _stored_path(wanted.context)
        if any(each.line <= wanted.focus <= each.end_line for each in self._in_file(path)):
            return None
        start = Passage(wanted.context, wanted.focus, wanted.focus, "", wanted.reason)
        passage = self._grown(start, wanted, self.room, min(most, self.room))
        if passage is None:
            self.truncated = True
            return None
        self.passages.append(passage)
        self._wanted.append(wanted)
        self.room -= _cost(passage)
        return passage

    def add_finding(self, finding: Finding) -> None:
        cost = estimate_tokens(_finding_markdown(finding))
        if finding in self.findings:
            return
        if cost > self.room:
            self.truncated = True
        else:
            self.findings.append(finding)
            self.room -= cost

    def spend_the_rest(self) -> None:
        """Lengthens the passages that were cut, best first."""
        for index, wanted in enumerate(self._wanted):
            short = self.passages[index]
            available = self.room + _cost(short)
            longer = self.passages[index] = self._grown(short, wanted, available, available) or short
            self.room = available - _cost(longer)

    def _in_file(self, path: str) -> list[Passage]:
        return [each for each in self.passages if _stored_path(each.context) == path]

    def _grown(self, passage: Passage, wanted: Wanted, room: int, most: int) -> Passage | None:
        """As many whole lines as `most` tokens hold; at least the first, if `room` holds that."""
        path = _stored_path(wanted.context)
        lines, others = self._snapshot.lines(path), self._in_file(path)
        top = max([wanted.first, 1] + [each.end_line + 1 for each in others if each.end_line < passage.line])
        bottom = min([wanted.last, len(lines)] + [each.line - 1 for each in others if each.line > passage.end_line])

        def cut(first: int, last: int) -> Passage:
            return replace(passage, line=first, end_line=last, text="\n".join(lines[first - 1 : last]))

        first, last = passage.line, passage.end_line
        if last > len(lines) or _cost(cut(first, last)) > room:
            return None
        steps = [(first, last)]
        while (first > top or last < bottom) and len(steps) < most:
            is_upwards = first > top and (last == bottom or len(steps) % (_DOWN_PER_UP + 1) == 1)
            first, last = (first - 1, last) if is_upwards else (first, last + 1)
            steps.append((first, last))
        fitting = bisect_right(steps, most, 1, key=lambda step: _cost(cut(*step)))
        self.truncated |= fitting < len(steps) and most == room
        first, last = steps[fitting - 1]
        while first < passage.line and not lines[first - 1].strip():
            first += 1
        while last > passage.end_line and not lines[last - 1].strip():
            last -= 1
        return cut(first, last)


def _stored_path(context: Context) -> str:
    """A commit's context has no path, but its id names its text in the index."""
    return context.path or (parse_context_id(context.id) or ("", ""))[0]


def _cost(passage: Passage) -> int:
    return estimate_tokens(_passage_markdown(passage))


def _passage_markdown(passage: Passage) -> str:
    context = passage.context
    lines = f"{passage.line}-{passage.end_line}" if passage.end_line > passage.line else str(passage.line)
    place = (
        f"{context.path}:{lines}"
        if context.path
        else f"commit {_stored_path(context).removeprefix(COMMIT_PREFIX)[:_SHORT_HASH]}"
    )
    name = context.qualified_name if context.path else ""
    title = " ".join(f"{place} {name} {f'({passage.reason})' if passage.reason else ''}".split())
    fence = max(_BACKTICKS.findall(passage.text), key=len, default="``") + "`"
    return f"## {title}\n{fence}\n{passage.text}\n{fence}\n\n"


def _finding_markdown(finding: Finding) -> str:
    at = finding.locations[0]
    return f"Conflict at {at.path}:{at.span.line} ({finding.rule}): {' '.join(finding.message.split())}\n\n"
