"""Tells a reference file, whose commented-out lines show the defaults, from a sample, whose lines show ideas."""

import re

from ctx_lsp.analysis.conflicts.verdicts import agrees
from ctx_lsp.analysis.settings.assertions import Assertion, assertions_in, role_of
from ctx_lsp.analysis.settings.matches import best_of, matches_in_code
from ctx_lsp.model.facts import Form
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.model.settings import Role
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot

_HEADER_LINES = 40
_SHOWS_DEFAULTS = re.compile(
    r"(?i)defaults?(?: \w+){0,2} (?:are|is) (?:shown|given|listed|indicated|commented|provided)"
    r"|(?:are|show|shows|showing|represents?|reflects?|lists?|contains?|with|to)"
    r" (?:all )?(?:the|their|its) (?:[\w-]+ )?default"
    r" ?(?:s\b|value|setting|config)|(?:均为|都是|即为|即是|是)默认(?:值|配置)"
)
_DISCLAIMS = re.compile(
    r"(?i)not (?:\w+ ){0,3}defaults?|(?:only|just) (?:an? )?(?:examples?|for reference)"
    r"|for reference only|并非默认|不是默认"
)
_SAMPLE_SIZE = 60


def is_reference_default(snapshot: Snapshot, assertion: Assertion) -> bool:
    """Cheap enough for hover: it goes by the file's header alone."""
    return assertion.claim.form == Form.COMMENTED and header_verdict(snapshot, assertion.file) is True


@remembered
def shows_defaults(snapshot: Snapshot, file: FileInfo) -> bool:
    """As the file's header says; where that is silent, by how often its lines agree with the code.

    This serves keys that are read all over a project, so that no one file has a list of them.
    """
    verdict = header_verdict(snapshot, file)
    if verdict is False or file.purpose in (Purpose.TEST, Purpose.HISTORY, Purpose.TOOLING):
        return False
    if verdict:
        return True
    votes = []
    for line in [each for each in assertions_in(snapshot, file.path) if each.claim.form == Form.COMMENTED][
        : _SAMPLE_SIZE * 3
    ]:
        defaults = [
            match for match in matches_in_code(snapshot, line) if role_of(snapshot, match.other) is Role.DEFAULT
        ]
        verdicts = {agrees(snapshot, line, match.other) for match in best_of(defaults, 6) if match.evidence.is_firm}
        if verdicts - {None}:
            votes.append(True in verdicts)
        if len(votes) == _SAMPLE_SIZE:
            break
    agreeing = sum(votes)
    return agreeing >= 5 and agreeing >= (0.9 if file.purpose == Purpose.EXAMPLE else 0.85) * len(votes)


@remembered
def header_verdict(snapshot: Snapshot, file: FileInfo) -> bool | None:
    """Whether the file says that it shows the defaults, or that it does not."""
    first_claim = min((claim.name_span.line for claim in snapshot.claims(file.path)), default=_HEADER_LINES)
    header = " ".join(
        " ".join(
            line.lstrip("#;/ \t") for line in snapshot.lines(file.path)[: min(first_claim + 12, _HEADER_LINES)]
        ).split()
    )
    return False if _DISCLAIMS.search(header) else True if _SHOWS_DEFAULTS.search(header) else None
