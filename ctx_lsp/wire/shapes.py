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
    message: NotRequired[str]
    """In a finding: its message, worded from this place."""
    line_text: NotRequired[str]
    """In a check: the line as it was checked, with secrets masked."""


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
    """Alternatives: apply those that change the wrong side, not all."""
    fix_all: NotRequired[list[FixJson]]
    """Edits that resolve it when they are applied together, where it takes several."""
    environments: NotRequired[list[str]]
    """Those that it holds in, where it doesn't hold in all."""


class ProblemJson(TypedDict):
    """A file that was not read in full."""

    path: str
    message: str


class CheckJson(TypedDict):
    """The conflicts in a workspace."""

    findings: list[FindingJson]
    problems: list[ProblemJson]
    """Config, docs and code that could not be read in full. They are not findings."""
    known: NotRequired[int]
    """With a baseline: the number of findings that it accepts."""
    expired: NotRequired[int]
    """With a baseline, in a check of everything: the number of its entries that match no finding."""


class SettingJson(TypedDict):
    """All that is known of one key."""

    name: str
    locations: list[LocationJson]
    """Most useful first."""
    findings: list[FindingJson]


class ListedSettingJson(TypedDict):
    name: str
    locations: list[LocationJson]
    """The lines that set it, then those that read or declare it."""


class SettingsJson(TypedDict):
    """A project's keys, by name."""

    only: list[str]
    """What narrows the list: unread, unset, undocumented."""
    settings: list[ListedSettingJson]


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
    """Its first line, which is that of the comment above where there is one."""
    name_line: int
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
    explanation: list[ScorePartJson]
    """Named parts that add up to the score. Empty unless asked for."""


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
    """Among them are the places of the settings that a body reads, with a reason that starts with `reads`."""
    more_files: int
    """How many further files name it."""
    more_files_exact: bool
    """False where they were too many to read, so that some may only hold the same words."""
    more_reads: bool
    """Whether the body may read further settings."""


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


class SurroundingsJson(RelatedJson):
    """What is related to a file, a place, an id or a name."""

    overview: OverviewJson | None
    """For a whole file."""
    graph: GraphJson | None
    """When a depth was asked for."""
    suggestions: list[str]
    """For a name that nothing is related to, those that are spelled nearly so."""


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
    """The `id` of the version that it replaced."""


class HistoryJson(TypedDict):
    """The versions of a context, newest first."""

    versions: list[VersionJson]


class PassageJson(TypedDict):
    """Lines of the context with this id."""

    id: str
    type: str
    name: str
    path: str | None
    line: int
    end_line: int
    reason: str
    text: str


class PackJson(TypedDict):
    """Source passages that answer a question within a budget of tokens."""

    question: str
    budget: int
    tokens: int
    """The estimated size of the pack as Markdown; never above the budget."""
    passages: list[PassageJson]
    """Best first. No two share a line."""
    findings: list[FindingJson]
    """The conflicts that touch a passage."""
    truncated: bool
    """Whether something relevant was left out for lack of room."""
    markdown: NotRequired[str]
    """From the Python API: the pack, ready for a prompt."""


class StatusJson(TypedDict):
    """The state of a workspace's index."""

    root: str
    database: str
    size: int
    """Bytes on disk."""
    files: int
    contexts: dict[str, int]
    """Counts by type."""
    skipped: list[ProblemJson]
    """Files that are not in the index."""
    damaged: list[ProblemJson]
    """Files that are in the index but were not read in full."""
    indexing: bool


class MeasuresJson(TypedDict):
    """Means over the queries, each on its first ten results."""

    ndcg: float
    mrr: float
    recall: float


class QueryScoreJson(TypedDict):
    query: str
    ndcg: float
    recall: float
    rank: int | None
    """Of the first relevant result; null when none is among the first ten."""
    missed: list[str]


class EvaluationJson(MeasuresJson):
    """How well the ranking does on judged queries."""

    queries: list[QueryScoreJson]
    unknown: list[str]
    """Judged places that the index does not have. They count as missed."""


class ComparisonJson(TypedDict):
    queries: int
    before: MeasuresJson
    after: MeasuresJson


class TuningJson(TypedDict):
    """The best ranking found for judged queries."""

    training: ComparisonJson
    held_out: ComparisonJson
    is_better: bool
    """Whether the gain carries over to the held-out queries."""
    ranking: dict[str, float]
    """The numbers that differ from the built-in ones."""
    settings: str
    """The same as a table for `.ctx-lsp.toml`."""
    unknown: list[str]
    """Judged places that the index does not have."""
