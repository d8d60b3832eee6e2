"""What a rule consists of."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ctx_lsp.analysis.settings.assertions import Assertion
from ctx_lsp.analysis.settings.matches import Match
from ctx_lsp.config import RULE_OFF, Config
from ctx_lsp.model.settings import Finding, Fix, Rule, Severity
from ctx_lsp.store.snapshot import Snapshot


@dataclass(frozen=True, kw_only=True)
class RuleDefinition:
    name: Rule
    severity: Severity
    summary: str
    manual: str
    """Its entry in docs/rules.md, in Markdown."""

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
class EditRule(RuleDefinition):
    """It looks at what has changed since the snapshot's past."""

    findings: Callable[[Snapshot, str | None], list[Finding]]
    """Those with a place in the file, or all."""
