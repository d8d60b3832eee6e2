"""What environments mean for the rules. The platforms are loaded only for a pair that stands in their files."""

from dataclasses import replace

from ctx_lsp.analysis.conflicts.wording import listed
from ctx_lsp.analysis.environments.signs import may_hold_an_override
from ctx_lsp.analysis.settings.assertions import Assertion
from ctx_lsp.model.settings import Finding, Role
from ctx_lsp.store.snapshot import Snapshot


def is_override(snapshot: Snapshot, place: Assertion) -> bool:
    if not may_hold_an_override(snapshot.config, place.file.path):
        return False
    from ctx_lsp.analysis.environments import places

    return places.is_override(snapshot, place.file.path, place.claim.name_span.line)


def with_environments(snapshot: Snapshot, finding: Finding) -> Finding:
    """It names those in which its configured values are in force, unless that is all of them."""
    configured = [each for each in finding.locations if each.role in (Role.CONFIGURED, Role.OVERRIDE)]
    if not configured or not all(may_hold_an_override(snapshot.config, each.path) for each in configured):
        return finding
    from ctx_lsp.analysis.environments.places import confined_to

    if not (names := confined_to(snapshot, [(each.path, each.name_span.line) for each in configured])):
        return finding
    messages = tuple(f"{message} (in {listed(names)})" for message in finding.messages)
    return replace(finding, messages=messages, environments=tuple(names))
