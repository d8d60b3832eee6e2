"""`stale-fallback`: a defaults file always overrides a fallback in code with something else."""

from ctx_lsp.analysis.conflicts.certainty import (
    CLEAR_LEAD,
    TIE,
    Certainty,
    certainty_of,
    is_shipped_default,
)
from ctx_lsp.analysis.conflicts.drift import drifted_in
from ctx_lsp.analysis.conflicts.fixes import value_fixes
from ctx_lsp.analysis.conflicts.rules.definition import ComparingRule
from ctx_lsp.analysis.conflicts.verdicts import agrees, all_differ
from ctx_lsp.analysis.conflicts.wording import contradiction_message
from ctx_lsp.analysis.settings.assertions import Assertion, role_of, value_of
from ctx_lsp.analysis.settings.matches import Match, best_of, matches_in_code
from ctx_lsp.model.facts import Form
from ctx_lsp.model.files import Purpose
from ctx_lsp.model.settings import Role, Rule, Severity
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.values.compare import is_sentinel
from ctx_lsp.text.values.kinds import Number

_MANUAL = """
```java
delay = conf.getFloat("fetch.delay", 1.0f);       // conf/app-default.xml says 5.0
```

A defaults file is one named so (`defaults.yaml`, `app-default.xml`, `reference.conf`), Kconfig, a schema's `default`,
or SQL seed rows. The fallback and the key pass through one read, so their numbers are compared as written. It cannot
see that the program sets the key before it reads it.
"""


def _overriding_defaults(snapshot: Snapshot, subject: Assertion, stated: list[Match]) -> list[Match]:
    if subject.is_stated or subject.file.purpose == Purpose.DEFAULTS or role_of(snapshot, subject) is not Role.DEFAULT:
        return []
    certainty = certainty_of(subject)
    is_keyed = subject.claim.form in (Form.READ, Form.ROW) or bool(subject.claim.aliases)
    if certainty + is_keyed < Certainty.SURELY:
        return []
    shipped = [
        Match(other, evidence)
        for other, evidence in best_of([match for match in stated if is_shipped_default(snapshot, match.other)], TIE)
        if evidence.is_firm
        and (evidence.is_backed or evidence.is_same_key or (evidence.weight >= 1 and certainty is Certainty.SURELY))
    ]
    listed = [
        line for line in drifted_in(snapshot, subject.file).get(subject, ()) if is_shipped_default(snapshot, line.other)
    ]
    differing = all_differ(snapshot, subject, shipped) or listed
    value = value_of(snapshot, subject)
    is_switch = value == Number(0) and all(value_of(snapshot, match.other) == Number(1) for match in differing)
    if (is_sentinel(value) and not is_switch) or any(_backs_another(snapshot, subject, match) for match in differing):
        return []
    return differing


def _backs_another(snapshot: Snapshot, subject: Assertion, match: Match) -> bool:
    """Whether the defaults file's line belongs to another branch of this read, or to another place of a like name."""
    line, evidence = match
    for rival, its in matches_in_code(snapshot, line):
        is_branch = rival.file == subject.file and rival.claim.name_span == subject.claim.name_span
        is_as_good = not evidence.is_same_key and its.score >= evidence.score - TIE
        competes = is_branch or (is_as_good and certainty_of(rival) is Certainty.SURELY and value_of(snapshot, rival))
        if competes and (agrees(snapshot, rival, line) or its.score > evidence.score + CLEAR_LEAD):
            return True
    return False


STALE_FALLBACK = ComparingRule(
    name=Rule.STALE_FALLBACK,
    severity=Severity.INFORMATION,
    summary="A fallback in code differs from a defaults file that always overrides it",
    manual=_MANUAL,
    contradictions=_overriding_defaults,
    message=contradiction_message,
    fixes=value_fixes,
)
