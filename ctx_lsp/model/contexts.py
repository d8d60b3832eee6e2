"""Contexts, the links between them, and ranked answers made of them."""

from dataclasses import dataclass
from enum import StrEnum

from ctx_lsp.model.facts import Span
from ctx_lsp.model.settings import Finding, Setting


@dataclass(frozen=True, slots=True)
class Context:
    id: str
    type: str
    kind: str
    name: str
    qualified_name: str
    path: str | None
    """None for a context without a file, such as a commit."""
    line: int
    end_line: int
    name_span: Span
    scope: str
    version: str
    tags: tuple[str, ...] = ()


class LinkType(StrEnum):
    DEPENDS_ON = "depends_on"
    READS = "reads"
    DOCUMENTS = "documents"
    TESTS = "tests"
    MENTIONS = "mentions"
    SUPERSEDES = "supersedes"


@dataclass(frozen=True, slots=True)
class Link:
    source: str
    target: str
    type: LinkType
    reason: str
    conflicting: bool = False


@dataclass(frozen=True, slots=True)
class Hit:
    context: Context
    score: float
    snippet: str
    """One line of the context: the one that matches best."""
    snippet_line: int
    reason: str = ""
    """Why it is related, where it does not come from a search."""
    parts: tuple[tuple[str, float], ...] = ()
    """Named parts that add up to the score."""
    is_entry: bool = False
    """Its line is the name's own: a key, a heading, a term or a table's row."""


@dataclass(frozen=True, slots=True)
class SearchResult:
    hits: tuple[Hit, ...]
    truncated: bool
    terms: tuple[str, ...] = ()
    """The words to highlight in snippets."""


@dataclass(frozen=True, slots=True)
class Commit:
    hash: str
    date: str
    author: str
    subject: str


@dataclass(frozen=True, slots=True)
class Read:
    """A setting that the body of a function or type reads."""

    name: str
    value: str
    """Empty where no place gives one."""
    hits: tuple[Hit, ...]
    """Its best few places."""


@dataclass(frozen=True, slots=True)
class Unlisted:
    """What an answer leaves out."""

    names: tuple[str, ...] = ()
    paths: frozenset[str] = frozenset()
    """The further files that hold one of the names."""
    is_exact: bool = True
    """Otherwise the files were too many to read, and some may only hold the same words."""
    has_reads: bool = False
    """The body may read more settings."""


@dataclass(frozen=True, slots=True)
class Related:
    """What hover shows for one name."""

    name: str
    span: Span | None
    """Where the name stands in the file that was asked about."""
    subject: Context | None
    setting: Setting | None
    hits: tuple[Hit, ...]
    """Best first, without the places that the setting already shows. Those of the reads are among them."""
    reads: tuple[Read, ...] = ()
    unlisted: Unlisted = Unlisted()


@dataclass(frozen=True, slots=True)
class Lens:
    """The counts above a setting or definition; `related_at` its span gives the places."""

    name: str
    span: Span
    config: int
    docs: int
    tests: int
    code: int
    conflicts: int


@dataclass(frozen=True, slots=True)
class UsedSetting:
    setting: Setting
    through: str | None
    """The imported file that reads it, or None when the file itself does."""


@dataclass(frozen=True, slots=True)
class FileOverview:
    """What to know to work in one file."""

    subject: Context
    settings: tuple[UsedSetting, ...]
    docs: tuple[Hit, ...]
    tests: tuple[Hit, ...]
    failures: tuple[Hit, ...]
    commits: tuple[Hit, ...]
    findings: tuple[Finding, ...]


@dataclass(frozen=True, slots=True)
class Graph:
    root: str
    contexts: tuple[Context, ...]
    links: tuple[Link, ...]
    truncated: bool = False


@dataclass(frozen=True, slots=True)
class Version:
    """A context as one commit left it."""

    id: str
    version: str
    commit: Commit | None
    """None for an uncommitted change."""
    text: str
    supersedes: str | None
