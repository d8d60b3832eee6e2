"""Settings as the analysis sees them, and the conflicts among their statements."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from ctx_lsp.model.facts import Span


class Role(StrEnum):
    """In the order in which a reader wants to see them."""

    DEFAULT = "default"
    CONFIGURED = "configured"
    FIXED = "fixed"
    DOCUMENTED = "documented"
    READ = "read"
    OVERRIDE = "override"
    BOUND = "bound"
    EXAMPLE = "example"
    HISTORY = "history"
    TEST = "test"


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFORMATION = "information"
    HINT = "hint"


class Rule(StrEnum):
    LEFT_BEHIND = "left-behind"
    HARDCODED_VALUE = "hardcoded-value"
    DEFAULT_MISMATCH = "default-mismatch"
    STALE_FALLBACK = "stale-fallback"
    MUST_MATCH = "must-match"
    UNREAD_KEY = "unread-key"
    UNDEFINED_SYMBOL = "undefined-symbol"
    INVALID_VALUE = "invalid-value"
    MISREAD_VALUE = "misread-value"
    UNIT_MISMATCH = "unit-mismatch"


class Lack(StrEnum):
    """What narrows the list of a project's keys."""

    UNREAD = "unread"
    UNSET = "unset"
    UNDOCUMENTED = "undocumented"


@dataclass(frozen=True, slots=True)
class Statement:
    """What one place says about a setting."""

    path: str
    type: str
    """The file's `ContextType`."""
    name: str
    name_span: Span
    role: Role
    value: str | None
    """As written."""
    value_span: Span | None
    meaning: str
    """The evaluated value for a reader, such as "1814400 s = 3 weeks". Empty when it cannot be evaluated."""
    note: str
    reason: str
    """Why this place was taken for the setting."""

    @property
    def span(self) -> Span:
        return self.value_span or self.name_span


@dataclass(frozen=True, slots=True)
class Fix:
    title: str
    path: str
    span: Span
    new_text: str


@dataclass(frozen=True, slots=True)
class Finding:
    rule: Rule
    severity: Severity
    setting: str
    locations: tuple[Statement, ...]
    """The statements that were compared. One has no value where the finding is about its key."""
    messages: tuple[str, ...]
    """One for each location, worded from where it stands."""
    reason: str
    """Why the places were taken for one setting."""
    fixes: Sequence[Fix]
    fix_all: Sequence[Fix] = ()
    """Those of the fixes that together resolve it, where it takes several."""
    environments: tuple[str, ...] = ()
    """Those that it holds in, where it doesn't hold in all."""

    @property
    def message(self) -> str:
        return self.messages[0]


@dataclass(frozen=True, slots=True)
class Setting:
    name: str
    statements: tuple[Statement, ...]
    """Most useful first."""
    findings: tuple[Finding, ...]


@dataclass(frozen=True, slots=True)
class ValueHint:
    """The configured value, to show after a read."""

    line: int
    column: int
    label: str
    source: Statement
