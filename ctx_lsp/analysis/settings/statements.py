"""Assertions as front ends show them."""

from collections import Counter

from ctx_lsp.analysis.settings.assertions import Assertion, role_of, site_of, value_of
from ctx_lsp.model.facts import ContextType, Form
from ctx_lsp.model.settings import Role, Statement
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.values.display import explain

_MAX_NAME_STEPS = 3


def statement_of(snapshot: Snapshot, assertion: Assertion, reason: str, role: Role | None = None) -> Statement:
    """It stands where the value is written, which for a fallback may be a constant in another file."""
    file, claim = site_of(snapshot, assertion)
    return Statement(
        file.path,
        file.type,
        claim.name,
        claim.name_span,
        role or role_of(snapshot, assertion),
        claim.value,
        claim.value_span,
        _meaning(snapshot, assertion),
        claim.note or assertion.claim.note,
        reason,
    )


@remembered
def _meaning(snapshot: Snapshot, assertion: Assertion) -> str:
    value = value_of(snapshot, assertion)
    return explain(value) if value else ""


def full_key(assertion: Assertion) -> str:
    """A nested config key with the keys around it, as in `uart.timeout`."""
    written = assertion.key.written
    is_nested = assertion.file.type == ContextType.CONFIG and assertion.file.format != "kconfig"
    is_whole = "." in written or written.isupper() or assertion.claim.form == Form.READ
    steps = assertion.claim.qualifiers[1 - _MAX_NAME_STEPS :] if is_nested and not is_whole else ()
    return ".".join((*steps, written))


def setting_key(assertions: list[Assertion]) -> str:
    """The name that a user would look for: a key in config, else in a doc or a read, else a name in code."""
    spellings = Counter(assertion.key.written for assertion in assertions)

    def preference(assertion: Assertion) -> tuple[object, ...]:
        is_config = assertion.file.type == ContextType.CONFIG
        is_key = assertion.claim.form == Form.READ or assertion.file.type == ContextType.DOCUMENTATION
        return not is_config, not is_key, -spellings[assertion.key.written], assertion.order

    return full_key(min(assertions, key=preference))
