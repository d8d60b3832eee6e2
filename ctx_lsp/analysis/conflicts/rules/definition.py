"""What a rule consists of."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ctx_lsp.analysis.settings.assertions import Assertion, value_of
from ctx_lsp.analysis.settings.evidence import Evidence
from ctx_lsp.analysis.settings.matches import Match
from ctx_lsp.config import RULE_OFF, Config
from ctx_lsp.model.settings import Finding, Fix, Rule, Severity
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.values.kinds import Value


class Pair(NamedTuple):
    """Two places whose values differ, as a rule is about to judge them."""

    snapshot: Snapshot
    subject: Assertion
    other: Assertion
    evidence: Evidence
    stated: list[Match]
    """All of the subject's matches in config and docs."""

    @property
    def own(self) -> Value | None:
        return value_of(self.snapshot, self.subject)

    @property
    def theirs(self) -> Value | None:
        return value_of(self.snapshot, self.other)


class Doubt(NamedTuple):
    """A reason why differing values may be no conflict."""

    sentence: str
    holds: Callable[[Pair], object]
    silences: bool = True
    """Otherwise the finding is information, and says the doubt."""


def judged(pair: Pair, doubts: Iterable[Doubt]) -> Match | None:
    evidence = pair.evidence
    for doubt in doubts:
        if doubt.holds(pair):
            if doubt.silences:
                return None
            evidence = evidence._replace(is_firm=False, reason=f"{evidence.reason}, but {doubt.sentence}")
    return Match(pair.other, evidence)


def listed_doubts(doubts: Iterable[Doubt]) -> str:
    """For the manual."""
    return "".join(f"- {doubt.sentence}{'' if doubt.silences else ' (it is then information)'}\n" for doubt in doubts)


@dataclass(frozen=True, kw_only=True)
class RuleDefinition:
    name: Rule
    severity: Severity
    summary: str
    manual: str
    """What `ctx-lsp explain` prints, in Markdown. Its links start in docs/."""

    def severity_under(self, config: Config) -> Severity | None:
        """None where the settings switch it off."""
        chosen = config.conflicts.severity.get(self.name, self.severity)
        return None if chosen == RULE_OFF else Severity(chosen)


@dataclass(frozen=True, kw_only=True)
class ComparingRule(RuleDefinition):
    """It looks from one place, the subject, for the places that contradict it."""

    contradictions: Callable[[Snapshot, Assertion, list[Match]], Iterable[Match]]
    """Given the subject and its matches in config and docs."""
    message: Callable[[Snapshot, Assertion, list[Assertion]], str]
    fixes: Callable[[Snapshot, Assertion, list[Assertion]], Iterable[Fix]]
    """These two are given a place and those that it contradicts."""


@dataclass(frozen=True, kw_only=True)
class WorkspaceRule(RuleDefinition):
    """It finds its places by itself."""

    findings: Callable[[Snapshot, str | None], list[Finding]]
    """Those with a place in the file, or all."""


class EditRule(WorkspaceRule):
    """It looks at what has changed since the snapshot's past."""
