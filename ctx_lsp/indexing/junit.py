"""A JUnit XML report as a plain log: its failures, each on the line of its test case."""

import re
from collections.abc import Iterable
from typing import Any
from xml.parsers import expat

from ctx_lsp.extract.logs import JUNIT_FAILURE, UNREAD_REST

MAX_FAILURES = 500
MAX_FAILURE_CHARS = 4000
_START = re.compile(r"\s*(?:<[?!][^>]*>\s*)*<testsuites?[\s>/]")
# Test runners write colour codes as character references, which XML forbids.
_ESCAPED_CONTROL = re.compile(r"(?:&#(?:27|x0*1[bB]);|#x1B)(?:\[[\d;]*[A-Za-z])?|&#(?:[0-8]|x0*[0-8]);")


def is_junit(head: str) -> bool:
    return bool(_START.match(head))


def junit_as_text(blocks: Iterable[str]) -> str:
    """Failures that share a line of the report move to the next free one."""
    report = _Report()
    try:
        for index, block in enumerate(blocks):
            if not index:
                report.skipped_lines = block.count("\n", 0, block.index("<"))
            report.parser.Parse(_ESCAPED_CONTROL.sub("", block if index else block.lstrip()), False)
        report.parser.Parse("", True)
    except expat.ExpatError as error:
        report.end("failure")
        report.write(error.lineno + report.skipped_lines, UNREAD_REST + expat.ErrorString(error.code))
    return "".join(report.parts)


class _Report:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.skipped_lines = 0
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self.start
        self.parser.EndElementHandler = self.end
        self.parser.CharacterDataHandler = self.text
        self.parser.EntityDeclHandler = self.refuse_entity
        self._next_line = 1
        self._failures = 0
        self._suite: dict[str, str] = {}
        self._case: dict[str, str] = {}
        self._case_line = 1
        self._message = ""
        self._body: str | None = None

    def refuse_entity(self, *_: Any) -> None:
        error = expat.ExpatError()
        error.lineno, error.code = self.parser.CurrentLineNumber, expat.errors.codes[expat.errors.XML_ERROR_SYNTAX]
        raise error

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        line = self.parser.CurrentLineNumber + self.skipped_lines
        if tag in ("testsuites", "testsuite"):
            self._suite = attributes
            if not self.parts and "timestamp" in attributes:
                self.write(line, attributes["timestamp"])
        elif tag == "testcase":
            self._case, self._case_line = attributes, line
        elif tag in ("failure", "error") and self._failures < MAX_FAILURES:
            self._failures += 1
            self._message, self._body = attributes.get("message", ""), ""

    def text(self, data: str) -> None:
        if self._body is not None and len(self._body) <= MAX_FAILURE_CHARS:
            self._body += data

    def end(self, tag: str) -> None:
        if tag not in ("failure", "error") or self._body is None:
            return
        name = ".".join(filter(None, (self._case.get("classname"), self._case.get("name")))) or "unnamed test"
        title = " ".join(f"{JUNIT_FAILURE}{name}: {self._message}".split()).removesuffix(":")
        if file := self._case.get("file") or self._suite.get("file"):
            line = self._case.get("line")
            title += f" ({file}:{line})" if line else f" ({file})"
        body = [f"  {line}" for line in _cut(self._body).strip().splitlines()]
        self.write(self._case_line, "\n".join([_cut(title), *body]))
        self._body = None

    def write(self, line: int, text: str) -> None:
        self.parts += ["\n" * (line - self._next_line), text, "\n"]
        self._next_line = max(line, self._next_line) + text.count("\n") + 1


def _cut(text: str) -> str:
    """At a space, since half a token could not be recognised as a secret."""
    return text if len(text) <= MAX_FAILURE_CHARS else text[:MAX_FAILURE_CHARS].rpartition(" ")[0]
