"""The JSON shapes. The files in schema/ are made from these, docstrings included.

Paths are relative to the root, with `/`. Lines and columns start at 1, and columns count code points.
"""

from typing import NotRequired

from typing_extensions import TypedDict  # The MCP SDK rejects typing.TypedDict before Python 3.12.


class SpanJson(TypedDict):
    """A stretch of text. The end column is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int


class LocationJson(SpanJson):
    """What one place says about a setting. The span is the value's, or the name's where there is no value."""

    path: str
    type: str
    name: str
    role: str
    """default, configured, fixed, documented, read, override, bound, example, history or test."""
    value: str | None
    """As written."""
    meaning: str
    """The evaluated value, such as "1814400 s = 3 weeks". Empty when it cannot be evaluated."""
    note: str
    """The doc's own sentence, or the comment at the key."""
    reason: str
    """Why this place was taken for the setting."""


class FixJson(SpanJson):
    """An edit that replaces the span."""

    title: str
    path: str
    new_text: str


class FindingJson(TypedDict):
    """Places that give one setting different values."""

    rule: str
    severity: str
    """error, warning, information or hint."""
    setting: str
    message: str
    reason: str
    """Why the places were taken for one setting."""
    locations: list[LocationJson]
    fixes: list[FixJson]
    """Alternatives: each one settles the finding."""


class ProblemJson(TypedDict):
    """A file that was not read in full."""

    path: str
    message: str


class CheckJson(TypedDict):
    """The conflicts in a workspace."""

    findings: list[FindingJson]
    problems: list[ProblemJson]


class SettingJson(TypedDict):
    """All that is known of one key."""

    name: str
    locations: list[LocationJson]
    """Most useful first."""
    findings: list[FindingJson]


class ContextJson(TypedDict):
    """A named run of lines: a function, a config table, a section, a build failure, a commit."""

    id: str
    type: str
    """source_code, config_schema, documentation, test_case, build_log or commit."""
    kind: str
    name: str
    qualified_name: str
    path: str | None
    """Null for a context without a file, such as a commit."""
    line: int
    end_line: int
    version: str
    """A hash of the content."""
    source_uri: str
    scope: str
    tags: list[str]


class ScorePartJson(TypedDict):
    name: str
    score: float


class HitJson(ContextJson):
    """A ranked context. A higher score is better."""

    score: float
    snippet: str
    """The line that matches best."""
    snippet_line: int
    reason: str
    """Why it is related. Empty in a search."""
    explanation: NotRequired[list[ScorePartJson]]
    """On request: named parts that add up to the score."""


class SearchJson(TypedDict):
    """Ranked contexts, best first."""

    results: list[HitJson]
    truncated: bool
    terms: list[str]
    """The words to highlight in snippets."""


class LinkJson(TypedDict):
    """A directed link between two context ids."""

    source: str
    target: str
    type: str
    """depends_on, reads, documents, tests, mentions or supersedes."""
    reason: str
    conflicting: bool


class GraphJson(TypedDict):
    """The contexts within some links of the one with the id `root`."""

    root: str
    contexts: list[ContextJson]
    links: list[LinkJson]
    truncated: bool


class RelatedJson(TypedDict):
    """What hover shows for one name."""

    name: str
    subject: ContextJson | None
    setting: SettingJson | None
    results: list[HitJson]


class UsedSettingJson(SettingJson):
    through: str | None
    """The imported file that reads it, or null when the file itself does."""


class OverviewJson(TypedDict):
    """What to know to work in one file."""

    subject: ContextJson
    settings: list[UsedSettingJson]
    docs: list[HitJson]
    tests: list[HitJson]
    failures: list[HitJson]
    commits: list[HitJson]
    findings: list[FindingJson]


class CommitJson(TypedDict):
    hash: str
    date: str
    author: str
    subject: str


class VersionJson(TypedDict):
    """A context as one commit left it."""

    id: str
    version: str
    commit: CommitJson | None
    """Null for an uncommitted change."""
    text: str
    supersedes: str | None


class HistoryJson(TypedDict):
    """The versions of a context, newest first."""

    versions: list[VersionJson]
