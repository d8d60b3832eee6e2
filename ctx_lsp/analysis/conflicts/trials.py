"""Tries edits on a file's text, and reads the result again.

Edits that do not overlap are tried together, so a file with hundreds of them is read only a few times.
"""

import threading
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from itertools import accumulate
from typing import NamedTuple

from ctx_lsp.model.facts import Claim, Form, Span
from ctx_lsp.model.readings import Reading
from ctx_lsp.text.positions import LineIndex
from ctx_lsp.text.secrets import MASK


class Edit(NamedTuple):
    span: Span
    new_text: str
    value: str | None = None
    """What the claim whose value it replaces must then hold, where that is known."""

    @property
    def adds_a_line(self) -> bool:
        return self.span[:2] == self.span[2:] and self.new_text.endswith("\n")


class _Splice(NamedTuple):
    start: int
    end: int
    edit: Edit


class Trials:
    """Needs no snapshot once it is made. Safe to use from several threads."""

    def __init__(self, text: str, reread: Callable[[str], Reading | None]) -> None:
        self._text = text
        self._reread = reread
        self._before = cache(lambda: reread(text))  # `cached_property` would make all files wait for one lock.
        self._announced: dict[Edit, None] = {}
        self._batches: dict[Edit, list[_Splice]] = {}
        self._verdicts: dict[Edit, bool] = {}
        self._lock = threading.Lock()

    def announce(self, edit: Edit) -> None:
        """It will be tried along with the next edit that is asked about. This costs nothing, and waits for nothing."""
        self._announced[edit] = None

    def is_safe(self, edit: Edit) -> bool:
        self.announce(edit)
        with self._lock:
            if edit not in self._verdicts and edit not in self._batches:
                self._form_batches()
            while edit not in self._verdicts:
                self._try(self._batches[edit])
            return self._verdicts[edit]

    @cached_property
    def _lines(self) -> LineIndex:
        return LineIndex(self._text)

    def _form_batches(self) -> None:
        splices = []
        for edit in list(self._announced):
            del self._announced[edit]
            if edit not in self._verdicts and edit not in self._batches:
                if self._may_be_safe(edit):
                    splices.append(_Splice(*_offsets(self._lines, edit.span), edit))
                else:
                    self._verdicts[edit] = False
        batches: list[list[_Splice]] = []
        for splice in sorted(splices, key=lambda each: each[:2]):
            if (batch := next((each for each in batches if each[-1].end < splice.start), None)) is None:
                batches.append(batch := [])
            batch.append(splice)
        self._queue(batches)

    def _queue(self, batches: Iterable[list[_Splice]]) -> None:
        self._batches |= {splice.edit: batch for batch in batches for splice in batch}

    def _may_be_safe(self, edit: Edit) -> bool:
        span, before = edit.span, self._before()
        if before is None or span.end_line > len(self._lines.lines):
            return False
        start, end = _offsets(self._lines, span)
        if MASK in self._text[start:end] + edit.new_text:
            return False  # The file holds other characters there.
        if "\n" in edit.new_text and span.line in before.enclosed_lines:
            return False
        return edit.adds_a_line or not any(shared[:2] <= span[:2] < shared[2:] for shared in before.shared)

    def _try(self, batch: list[_Splice]) -> None:
        """Settles the batch, or leaves smaller ones."""
        parts: list[str] = []
        position = 0
        for start, end, edit in batch:
            parts += self._text[position:start], edit.new_text
            position = end
        text = "".join(parts) + self._text[position:]
        before, after = self._before(), self._reread(text)
        blamed = None
        if before and after and after.faults <= before.faults:
            blamed = _Comparison(self._lines, LineIndex(text), batch).blamed(before.claims, after.claims)
        if blamed is None and len(batch) > 1:
            self._queue((batch[: len(batch) // 2], batch[len(batch) // 2 :]))
        elif blamed is None or blamed:
            self._verdicts |= dict.fromkeys(blamed or [batch[0].edit], False)
            self._queue([[splice for splice in batch if splice.edit not in self._verdicts]])
        else:
            self._verdicts |= {splice.edit: True for splice in batch}


def _offsets(lines: LineIndex, span: Span) -> tuple[int, int]:
    return lines.offset(span.line, span.column), lines.offset(span.end_line, span.end_column)


class _Comparison:
    """Sets the claims of an edited text against those that the edits should leave."""

    def __init__(self, old: LineIndex, new: LineIndex, batch: list[_Splice]) -> None:
        self._old, self._new, self._batch = old, new, batch
        self._pushed_down = {splice.edit.span.line for splice in batch if splice.edit.adds_a_line}
        """A line between a key and its comment may part them, which costs the key only that description."""
        self._ends = [splice.end for splice in batch]
        self._growth = list(accumulate((len(edit.new_text) - (end - start) for start, end, edit in batch), initial=0))

    def blamed(self, before: Iterable[Claim], after: Iterable[Claim]) -> set[Edit] | None:
        """The edits whose own claim came out wrong. None when another did, or one has moved to another key."""
        found = Counter((_identity(claim, self._place(claim, self._new)), claim.value) for claim in after)
        values = dict(found.keys())
        owners = {identity[0]: identity[-1] for identity in values}
        blamed: set[Edit] = set()
        excused = set()
        for claim in before:
            name, start, end = self._place(claim, self._old)
            identity = _identity(claim, (self._moved(name), self._moved(start), self._moved(end)))
            inside = self._inside(start, end)
            value = values.get(identity) if inside else claim.value
            if inside and inside[0][:2] == (start, end):
                value = inside[0].edit.value or value
            if found[identity, value] > 0 and (value is None) == (claim.value is None):
                found[identity, value] -= 1
            elif inside and owners.get(identity[0], claim.qualifiers) == claim.qualifiers:
                blamed.update(splice.edit for splice in inside)
                excused.add(self._moved(name))
            elif claim.form != Form.DOCUMENTED or claim.name_span.line not in self._pushed_down:
                return None
        return blamed if all(identity[0][0] in excused for identity, _ in +found) else None

    def _place(self, claim: Claim, lines: LineIndex) -> tuple[int, int, int]:
        """Where its name starts, and where its value starts and ends."""
        name = lines.offset(claim.name_span.line, claim.name_span.column)
        return name, *(_offsets(lines, claim.value_span) if claim.value_span else (name, name))

    def _moved(self, offset: int) -> int:
        return offset + self._growth[bisect_right(self._ends, offset)]

    def _inside(self, start: int, end: int) -> list[_Splice]:
        near = self._batch[bisect_left(self._ends, start + 1) : bisect_right(self._ends, end)]
        return [splice for splice in near if splice.start >= start]


def _identity(claim: Claim, place: tuple[int, int, int]) -> tuple[tuple[int, int, int], str, str, tuple[str, ...]]:
    return place, claim.name, claim.form, claim.qualifiers
