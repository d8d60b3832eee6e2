"""One place of a name, and how it is used there."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from ctx_lsp.analysis.keys.read_sites import REACH
from ctx_lsp.analysis.keys.texts import Text
from ctx_lsp.analysis.platforms.charts import reads_a_chart
from ctx_lsp.extract.formats import PLAIN
from ctx_lsp.model.facts import Claim, Kind, Region, Span, Trait
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.text.key_paths import Steps, is_variable, split_key
from ctx_lsp.text.purposes import purpose_of
from ctx_lsp.text.words import split_identifier


class Usage(Enum):
    ENTRY = auto()
    """Config sets or declares it."""
    SECTION = auto()
    INHERITED = auto()
    """An alias in YAML repeats an entry here, without its name."""
    READ = auto()
    LOOKUP = auto()
    """A string that indexes something, which may be settings."""
    STRING = auto()
    """All of any other string."""
    PIECE = auto()
    """All of a string that is joined to another."""
    SAMPLE = auto()
    """It looks like an entry, in a doc, a comment or a longer string."""
    MENTION = auto()
    NAME = auto()
    """An identifier."""
    MEMBER = auto()
    """An identifier after a dot. Its owners are its sections."""


SETTING_USAGES = (Usage.ENTRY, Usage.SECTION, Usage.INHERITED)
IDENTIFIERS = (Usage.NAME, Usage.MEMBER)
_DECLARES_A_FLAG = re.compile(r"(?i)(?:flag|option|arg)[^`]*$")
_ENDS_OPEN = re.compile(r"(?:[(=?|&+]|\w\[)\s*$")
_ANNOTATION = re.compile(r"\s*+(?:@\w[\w.]*+(?:\(.*)?|#?\[\w.*\])\s*$")
_GOES_ON = re.compile(r"\s*+(?:[.?+)]|\|\|)")
_LINES_OF_A_STATEMENT = 4


@dataclass(frozen=True, eq=False)
class Occurrence:
    text: Text
    span: Span
    written: str
    usage: Usage
    sections: Steps = ()
    claim: Claim | None = None
    is_comment: bool = False
    is_shorthand: bool = False
    """It names an identifier too, as in `const { PORT } = process.env`."""

    @property
    def file(self) -> FileInfo:
        return self.text.file

    @property
    def where(self) -> str:
        return f"{self.file.path}:{self.span.line}"

    @cached_property
    def spelling(self) -> str:
        """Without the backslashes of Markdown and roff."""
        return self.written.replace("\\", "")

    @cached_property
    def steps(self) -> Steps:
        """Those that are written here."""
        return split_key(self.spelling)

    @cached_property
    def all_steps(self) -> Steps:
        return (*(step for section in self.sections for step in split_key(section)), *self.steps)

    @cached_property
    def before(self) -> str:
        return self.text.lines[self.span.line - 1][max(self.span.column - 1 - REACH, 0) : self.span.column - 1]

    @cached_property
    def after(self) -> str:
        return self.text.lines[self.span.line - 1][self.span.end_column - 1 : self.span.end_column + REACH]

    @property
    def is_telling(self) -> bool:
        """Whether nothing but a key is spelled so."""
        return len(self.steps) > 1 or (is_variable(self.spelling) and "_" in self.spelling.strip("_"))

    @property
    def is_one_word(self) -> bool:
        return len(split_identifier(self.spelling)) == 1

    @property
    def reads_a_chart(self) -> bool:
        return self.claim is not None and reads_a_chart(self.claim)

    @property
    def is_history(self) -> bool:
        """Code and config count wherever they are: an app may be called `news`, and a deployment `releases`."""
        is_old = self.file.purpose == Purpose.HISTORY
        if not self.text.is_doc:
            return is_old and not self.text.language and (self.file.format == PLAIN or self.usage is Usage.MENTION)
        headings = (each.name for each in self.regions if each.kind == Kind.SECTION and "/" not in each.name)
        return is_old or any(purpose_of(f"{heading}.md") == Purpose.HISTORY for heading in headings)

    @property
    def is_foreign(self) -> bool:
        """In a library's file or a generated one. Translated docs are the project's own."""
        is_translated = self.text.is_doc and self.file.format != PLAIN
        return self.file.purpose == Purpose.VENDORED or (self.file.purpose == Purpose.DATA and not is_translated)

    @cached_property
    def is_flag(self) -> bool:
        is_declared = self.usage is Usage.READ and self.claim is not None and self.claim.traits & Trait.FLAG
        return self.before.endswith(("--", "\\-\\-")) or bool(is_declared and _DECLARES_A_FLAG.search(self.before))

    @cached_property
    def statement(self) -> range:
        """The lines that a formatter may have spread its expression over, with the annotations above."""
        lines, first, last = self.text.lines, self.span.line, self.span.line
        while first > max(self.span.line - _LINES_OF_A_STATEMENT, 1) and _goes_on(lines[first - 2], lines[first - 1]):
            first -= 1
        while last < min(self.span.line + _LINES_OF_A_STATEMENT, len(lines)) and _goes_on(lines[last - 1], lines[last]):
            last += 1
        return range(first, last + 1)

    @cached_property
    def regions(self) -> list[Region]:
        """Those around it, innermost first."""
        return [each for each in self.text.regions[:0:-1] if each.line <= self.span.line <= each.end_line]


def _goes_on(line: str, following: str) -> bool:
    return bool(_ENDS_OPEN.search(line[-80:]) or _ANNOTATION.match(line) or _GOES_ON.match(following))
