"""The message of a finding."""

from ctx_lsp.analysis.conflicts.verdicts import MANY_PLACES
from ctx_lsp.analysis.settings.assertions import Assertion, role_of, site_of, value_of
from ctx_lsp.model.facts import Form
from ctx_lsp.model.settings import Role
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.values.display import in_one_unit, show

_MAX_VALUE_LENGTH = 80
_MAX_NAMED_PLACES = 3


def contradiction_message(snapshot: Snapshot, here: Assertion, others: list[Assertion]) -> str:
    """As in "TIMEOUT_MS is 500 ms here, but config/uart_config.xml:3 sets 300 ms"."""
    shown = [_shown(snapshot, here, other) for other in others[:_MAX_NAMED_PLACES]]
    theirs = [
        f"{_place(snapshot, other)} {_verbs(snapshot, other)[1]} {value}"
        for other, (_, value) in zip(others, shown, strict=False)
    ]
    if len(others) > len(theirs):
        theirs.append(f"{'many' if len(others) >= MANY_PLACES else len(others) - len(theirs)} more differ")
    name = here.key.written if site_of(snapshot, here) == here.placed else site_of(snapshot, here).claim.name
    return f"{name} {_verbs(snapshot, here)[0]} {shown[0][0]} here, but {_joined(theirs)}"


def listed(parts: list[str]) -> str:
    """The first few, and how many more there are."""
    more = len(parts) - _MAX_NAMED_PLACES
    return _joined(parts if more < 2 else [*parts[:_MAX_NAMED_PLACES], f"{more} more"])


def _joined(parts: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))


def _shown(snapshot: Snapshot, here: Assertion, other: Assertion) -> tuple[str, str]:
    first, second = value_of(snapshot, here), value_of(snapshot, other)
    assert first and second, "only values that could be evaluated are compared"
    own, theirs = (show(value) for value in in_one_unit(first, second))
    return shortened(own), shortened(theirs)


def shortened(text: str) -> str:
    return text if len(text) <= _MAX_VALUE_LENGTH else text[: _MAX_VALUE_LENGTH - 1] + "…"


def _place(snapshot: Snapshot, assertion: Assertion) -> str:
    file, claim = site_of(snapshot, assertion)
    return f"{file.path}:{(claim.value_span or claim.name_span).line}"


def _verbs(snapshot: Snapshot, assertion: Assertion) -> tuple[str, str]:
    """What the place does, said of its name and of its file."""
    if assertion.claim.form in (Form.DOCUMENTED, Form.COMMENTED, Form.LISTED, Form.EXAMPLE):
        return "is documented as", "documents"
    role = role_of(snapshot, assertion)
    if role is Role.FIXED:
        return "is", "hardcodes"
    if role is Role.DEFAULT and not assertion.is_stated:
        is_constant = site_of(snapshot, assertion).claim.form == Form.CONSTANT
        return "is" if is_constant else "defaults to", "defaults to"
    return "is", "sets"
