"""The choices that an editor's user makes, as opposed to the project's settings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ctx_lsp.config import RULE_OFF
from ctx_lsp.model.contexts import FileOverview, Related
from ctx_lsp.model.settings import Finding, Rule, Setting, Severity

SECTION = "ctxLsp"
PROJECT_SEVERITY = "default"
SWITCHES = {
    "codeLens": "code_lens",
    "completion": "completion",
    "hoverLinks": "hover_links",
    "inlayHints": "inlay_hints",
    "navigation": "navigation",
    "notifications": "notifications",
    "showDocument": "show_document",
}
_SEVERITIES = (*Severity, RULE_OFF, PROJECT_SEVERITY)


@dataclass(frozen=True, slots=True)
class Options:
    code_lens: bool = True
    completion: bool = True
    hover_links: bool = True
    inlay_hints: bool = True
    navigation: bool = True
    notifications: bool = False
    show_document: bool = False
    environment: str = ""
    """The current one, if any."""
    severity: Mapping[str, str] = field(default_factory=dict)

    def updated(self, given: object) -> tuple["Options", list[str]]:
        """With the values of a client's message, and a complaint for each one that was passed over."""
        if not isinstance(given, dict):
            return self, [f"the options must be an object, not {given!r}"] if given else []
        changes: dict[str, Any] = {}
        complaints = []
        for key, value in given.items():
            if key == "severity":
                changes[key], more = _read_severities(value)
                complaints += more
            elif key == "environment":
                if isinstance(value, str | None):
                    changes[key] = (value or "").strip()
                else:
                    complaints.append(f"the option environment must be a name, not {value!r}")
            elif key not in SWITCHES:
                complaints.append(f"unknown option {key} (expected {', '.join(SWITCHES)}, environment, severity)")
            elif isinstance(value, bool):
                changes[SWITCHES[key]] = value
            else:
                complaints.append(f"the option {key} must be true or false, not {value!r}")
        return replace(self, **changes), complaints

    def severity_of(self, rule: str, severity: str) -> Severity | None:
        """None when the user has turned the rule off."""
        chosen = self.severity.get(rule, PROJECT_SEVERITY)
        return None if chosen == RULE_OFF else Severity(severity if chosen == PROJECT_SEVERITY else chosen)

    def shown(self, findings: Iterable[Finding]) -> tuple[Finding, ...]:
        rated = ((finding, self.severity_of(finding.rule, finding.severity)) for finding in findings)
        return tuple(replace(finding, severity=severity) for finding, severity in rated if severity)

    def shown_in_related(self, related: Related) -> Related:
        return replace(related, setting=self._shown_in(related.setting)) if related.setting else related

    def shown_in_overview(self, overview: FileOverview) -> FileOverview:
        settings = tuple(replace(used, setting=self._shown_in(used.setting)) for used in overview.settings)
        return replace(overview, settings=settings, findings=self.shown(overview.findings))

    def _shown_in(self, setting: Setting) -> Setting:
        return replace(setting, findings=self.shown(setting.findings))


def _read_severities(given: object) -> tuple[dict[str, str], list[str]]:
    if not isinstance(given, dict):
        # Lua and Emacs Lisp send an empty table as a list or as null.
        return {}, [f"the option severity must be an object, not {given!r}"] if given else []
    severities, complaints = {}, []
    for rule, value in given.items():
        if rule not in tuple(Rule):
            complaints.append(f"unknown rule {rule} in the option severity (expected {', '.join(Rule)})")
        elif value not in _SEVERITIES:
            complaints.append(f"the option severity.{rule} must be one of {', '.join(_SEVERITIES)}, not {value!r}")
        else:
            severities[rule] = value
    return severities, complaints
