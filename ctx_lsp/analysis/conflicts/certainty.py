"""How surely a place gives the default of its setting."""

import re
from enum import IntEnum

from ctx_lsp.analysis.settings.assertions import Assertion, role_of, value_of
from ctx_lsp.extract.code.claims.vocabulary import speaks_of_settings
from ctx_lsp.model.facts import Form, Trait
from ctx_lsp.model.files import Purpose
from ctx_lsp.model.settings import Role
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.values.compare import is_sentinel
from ctx_lsp.text.values.kinds import Flag, Number

TIE = 0.25
"""Matches whose scores are this close are equally good."""
CLEAR_LEAD = 3.0
"""What one shared qualifier adds to a score."""

COMPARED_PURPOSES = (Purpose.MAIN, Purpose.DEFAULTS, Purpose.DEPLOYMENT)
_NEVER_SUBJECTS = (Form.DOCUMENTED, Form.COMMENTED, Form.EXAMPLE, Form.LISTED, Form.BOUND)
OWN_PROGRAM = re.compile(r"(?:^|/)_?(?:cmd|bin|scripts?|tools?|hack|commands?|migrate)/")
"""The path of a script or a separate program, which may well choose values of its own."""
_TABLE_OF_DEFAULTS = re.compile(r"(?i)defaults$|^_*default_?(?:conf|opt|setting|param|internal)")


class Certainty(IntEnum):
    """How surely a place gives the default."""

    HARDLY = 0
    """A passing or conditional assignment, or a parameter."""
    LIKELY = 1
    """A constant, or a value that an object starts with."""
    SURELY = 2
    """A fallback, or something that calls itself a default."""


def certainty_of(assertion: Assertion) -> Certainty:
    if assertion.claim.form in (Form.READ, Form.ROW) or assertion.has(Trait.GUARDED) or assertion.is_stated:
        return Certainty.LIKELY if assertion.has(Trait.LOOSE) else Certainty.SURELY
    if assertion.claim.form == Form.CONSTANT and not assertion.has(Trait.CONDITIONAL):
        is_declared = assertion.key.says_default or assertion.file.purpose == Purpose.DEFAULTS
        return Certainty.SURELY if is_declared else Certainty.LIKELY
    return Certainty.LIKELY if assertion.has(Trait.STARTING) else Certainty.HARDLY


def is_in_a_table_of_defaults(assertion: Assertion) -> bool:
    return any(map(_TABLE_OF_DEFAULTS.search, assertion.claim.qualifiers))


def can_be_subject(assertion: Assertion) -> bool:
    """A test that needs no lookup."""
    file, claim = assertion.file, assertion.claim
    if claim.value is None or file.purpose not in COMPARED_PURPOSES:
        return False
    if file.path.startswith("contrib/"):
        return False
    if claim.form == Form.ENTRY:
        return file.purpose == Purpose.DEFAULTS or "values." in file.path
    return claim.form not in _NEVER_SUBJECTS and not assertion.has(Trait.TEST)


def is_shipped_default(snapshot: Snapshot, assertion: Assertion) -> bool:
    """Whether it is a line of a defaults file, which always overrides the fallbacks in code."""
    purpose = assertion.file.purpose
    is_shipped = (assertion.is_stated and purpose != Purpose.DEPLOYMENT) or purpose == Purpose.DEFAULTS
    return is_shipped and assertion.claim.form != Form.READ and role_of(snapshot, assertion) is Role.DEFAULT


def is_plain_read(snapshot: Snapshot, read: Assertion) -> bool:
    if read.claim.form != Form.READ or read.is_stated or read.file.purpose != Purpose.MAIN:
        return False
    is_special = read.has(Trait.LOOSE | Trait.PARTIAL | Trait.CONDITIONAL | Trait.FLAG | Trait.SECONDARY)
    is_own_program = read.file.format == "shell" or OWN_PROGRAM.search(read.file.path)
    # Two texts, such as hosts or names, are mostly chosen apart on purpose.
    value = value_of(snapshot, read)
    return not is_special and not is_own_program and isinstance(value, Number | Flag) and not is_sentinel(value)


def declares_settings(assertion: Assertion) -> bool:
    """Whether its file, folder or type is where a project keeps its settings."""
    return any(map(speaks_of_settings, (*assertion.file.path.split("/")[-2:], *assertion.claim.qualifiers[:2])))
