"""`must-match`: two values that a platform needs to be equal differ, under different names."""

from dataclasses import replace
from functools import partial

from ctx_lsp.analysis.conflicts.fixes import fix_to, offered
from ctx_lsp.analysis.conflicts.rules.definition import WorkspaceRule
from ctx_lsp.analysis.conflicts.suppression import ignore_fix, is_silenced
from ctx_lsp.analysis.conflicts.wording import listed
from ctx_lsp.analysis.platforms.pairings import PLATFORMS, pairings_at
from ctx_lsp.analysis.platforms.ports import Pairing, is_broken, number_at
from ctx_lsp.analysis.settings.assertions import Assertion
from ctx_lsp.analysis.settings.constants import evaluate, value_site
from ctx_lsp.analysis.settings.statements import statement_of
from ctx_lsp.model.files import PlacedClaim
from ctx_lsp.model.settings import Finding, Rule, Severity
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import setting_name
from ctx_lsp.text.values.display import show

_MANUAL = """
```ini
monitor_speed = 57600     ; platformio.ini
```
```cpp
Serial.begin(19200);      // src/main.cpp
```

| This | Must match |
|---|---|
{}
Each service is compared only with itself. A Service selects pods in its own folder, and Compose services count only if
they are built from a Dockerfile of the workspace. A Kubernetes port that is given by name must be declared under that
name, for a probe by its own container. It stays silent where:

- a value is templated or comes from the shell
- any other code or config has the port's number, and so may listen on it
- a patch declares a port of that name
- a Service already uses every port that its pods declare, since pods need not declare all
- neither `PORT` nor another probe confirms the port that a probed container declares
- another profile has the declared port, or a deployment file or script sets the server's port or has its number
- a proxy leads to a framework's default port, such as 8080
- another `Serial.begin` of the project has the monitor's speed
"""


def _findings(snapshot: Snapshot, path: str | None) -> list[Finding]:
    file = snapshot.file(path) if path else None
    found = [
        _finding(snapshot, reason, pairing)
        for reason, pairing in (pairings_at(snapshot, file) if file or path is None else ())
        if is_broken(snapshot, pairing)
        and not any(is_silenced(snapshot, each, Rule.MUST_MATCH) for each in (pairing.user, *pairing.offered))
    ]
    return list({finding.locations: finding for finding in found}.values())


def _finding(snapshot: Snapshot, reason: str, pairing: Pairing) -> Finding:
    user, others, _ = pairing

    def value(place: PlacedClaim) -> str:
        number = number_at(snapshot, place)
        return f"{place.claim.name} is {show(number) if number else place.claim.value}"

    def there(place: PlacedClaim) -> str:
        return f"{value(place)} in {place.file.path}:{(place.claim.value_span or place.claim.name_span).line}"

    # It stays at the call, where a constant gives the value, so that it is the same from each of its files.
    places = [user, *others]
    statements = [statement_of(snapshot, Assertion(each, (setting_name(each.claim.name),)), reason) for each in places]
    if value_site(snapshot, user) != user:
        own = user.claim
        statements[0] = replace(
            statements[0],
            path=user.file.path,
            name=own.name,
            name_span=own.name_span,
            value=own.value,
            value_span=own.value_span,
        )
    values = filter(None, (evaluate(snapshot, other, other.claim.value) for other in others[:3]))
    fixes = [fix_to(snapshot, user, each, partial(evaluate, snapshot, user)) for each in values]
    return Finding(
        Rule.MUST_MATCH,
        MUST_MATCH.severity_under(snapshot.config) or MUST_MATCH.severity,
        others[0].claim.name,
        tuple(statements),
        (
            f"{value(user)} here, but {listed([there(other) for other in others])}",
            *(f"{value(other)} here, but {there(user)}" for other in others),
        ),
        reason,
        offered(snapshot, filter(None, (*fixes, ignore_fix(snapshot, user, Rule.MUST_MATCH)))),
    )


MUST_MATCH = WorkspaceRule(
    name=Rule.MUST_MATCH,
    severity=Severity.WARNING,
    summary="A port or a speed differs from the one that it must match",
    manual=_MANUAL.format("".join(f"| {each.user} | {each.offerer} |\n" for each in PLATFORMS)),
    findings=_findings,
)
