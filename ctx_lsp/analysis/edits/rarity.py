"""What an edit's old value is worth as evidence, and where it is enough without a name."""

import re

from ctx_lsp.analysis.edits.owners import Tie
from ctx_lsp.analysis.edits.sightings import Sighting
from ctx_lsp.analysis.edits.value_edits import ValueEdit
from ctx_lsp.analysis.settings.components import home_of
from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.settings import Role
from ctx_lsp.store.claim_lookup import holds_code
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import (
    GENERIC_WORDS,
    context_words,
    setting_name,
)
from ctx_lsp.text.tokens import words
from ctx_lsp.text.values.kinds import Flag, Member, Number, Text, Value
from ctx_lsp.text.words import compact

TRIVIAL, COMMON, TELLING = 0.0, 0.5, 1.0
_WORDS_OF_A_COPY, _SHARE_OF_A_COPY = 6, 0.6
_DIGITS_OF_AN_ID = 6
_WELL_KNOWN = {1440, 1500, 3600, 7200, 1800, 10800, 43200, 86400, 604800, 9600, 115200, 44100, 1080, 1920, 1280}
_LOCATION = re.compile(
    r"/\w|\w+://(?!localhost|127\.)|[a-z\d-]+\.[a-z\d.-]+\.(?:com|org|net|io|cn|dev|local|internal|test)$"
)
_LISTENS = re.compile(r"""(?i)0\.0\.0\.0|["']:\d|listen|bind""")
_ADDRESS_BEFORE = re.compile(r"(?i)(?:[\w\]}]:|\b(?:expose|listen)\b[\d ]*|port\W{0,6}|端口\D{0,4}|-p )$")


def value_points(value: Value | None) -> float:
    """How unlikely it is that two settings hold the value by chance."""
    match value:
        case Flag() | Number(amount=-1 | 0 | 1):
            return TRIVIAL
        case Number(amount):
            digits = str(amount.numerator).lstrip("-").rstrip("0")
            is_round = len(digits) == 1 or amount in (12, 15, 16, 24, 25, 32, 64) or amount.denominator in (2, 10)
            return COMMON if is_round else TELLING
        case Text(text):
            return COMMON if len(compact(text)) < 8 and not re.search(r"[\d/]", text) else TELLING
    return COMMON


def is_telling_in_passing(value: Value | None) -> bool:
    """An entry mentions 0, 1, a switch and each of its choices whatever the default is."""
    is_choice = isinstance(value, Member) or (isinstance(value, Text) and not re.search(r"[/.:]", value.text))
    return value_points(value) > TRIVIAL and not is_choice


def _is_port(edit: ValueEdit) -> bool:
    is_named = any(setting_name(name).words[-1:] == ("port",) for name in edit.place.names)
    return (
        isinstance(edit.old, Number) and 1024 <= edit.old.amount < 65535 and (is_named or edit.place.is_in_an_address)
    )


def _stands_alone(edit: ValueEdit) -> bool:
    """Whether the old value is rare enough to be followed without its name."""
    if edit.place.sentence or not (edit.place.is_declared or _is_port(edit)):
        return False
    match edit.old:
        case Number(amount) if amount == int(amount) and amount > 1000:
            whole = int(amount)
            is_binary = any((each & -each) * 16 > each for each in (whole, whole + 1))
            is_rare = len(str(whole).rstrip("0")) > 2 and not is_binary and whole not in _WELL_KNOWN
            return _is_port(edit) or (is_rare and not 1970 <= whole <= 2100)
        case Text(text):
            return len(text) >= 10 and " " not in text and bool(_LOCATION.match(text))
    return False


def _takes_a_lone_value(snapshot: Snapshot, edit: ValueEdit, other: Sighting) -> bool:
    """An equal number under another name is a coincidence, unless both are ports."""
    if other.written.lower().replace("_", "") != edit.old_written.lower().replace("_", ""):
        return False
    line = snapshot.lines(other.file.path)[other.span.line - 1]
    if _is_port(edit):
        home = home_of(snapshot, other.file)
        if not edit.place.file.path.startswith(home) and holds_code(snapshot, home.rstrip("/")):
            return False  # Each service has a port of its own.
        is_address = _ADDRESS_BEFORE.search(line[: other.span.column - 1]) or re.match(
            r":\d", line[other.span.end_column - 1 :]
        )
        is_named = any(setting_name(name).words[-1:] == ("port",) for name in other.names)
        # A client may turn to another server, so only the port that it called must follow.
        is_a_client = edit.place.is_in_an_address and not _LISTENS.search(
            snapshot.lines(edit.place.file.path)[edit.place.span.line - 1]
        )
        return bool(is_named or (is_address and not is_a_client)) and not (other.is_code and other.claim)
    if isinstance(edit.old, Text):
        return (
            not other.is_code
            and other.role is not Role.EXAMPLE
            and (other.tie is not Tie.PASSING or not edit.old.text.startswith("/"))
        )
    if len(edit.old_written.strip("0")) > _DIGITS_OF_AN_ID:
        return True
    if other.is_code and edit.place.is_code and not (other.is_a_constant and edit.place.is_a_constant):
        return False
    own_words = frozenset().union(*map(context_words, edit.place.names))
    return other.tie is not Tie.DIRECT or not own_words.isdisjoint(other.words - GENERIC_WORDS)


def may_be_copied(edit: ValueEdit) -> bool:
    is_stated = edit.place.tie is not Tie.PASSING or edit.place.file.type == ContextType.SOURCE_CODE
    return (
        bool(edit.place.sentence) and is_stated and isinstance(edit.old, Number) and value_points(edit.old) == TELLING
    )


def _is_the_same_sentence(one: str, other: str) -> bool:
    """As a help text, a man page and a README often have it."""
    first, second = (
        {word for word in words(sentence) if len(word) > 1 and not word.isdigit()} for sentence in (one, other)
    )
    shared = first & second
    return len(shared) >= _WORDS_OF_A_COPY and len(shared) >= _SHARE_OF_A_COPY * len(first | second)


def needs_no_name(edit: ValueEdit) -> bool:
    return _stands_alone(edit) or may_be_copied(edit)


def is_followed_without_a_name(snapshot: Snapshot, edit: ValueEdit, other: Sighting) -> bool:
    if may_be_copied(edit):
        is_doc = other.file.type == ContextType.DOCUMENTATION
        return is_doc and _is_the_same_sentence(edit.place.sentence, other.sentence)
    return _stands_alone(edit) and _takes_a_lone_value(snapshot, edit, other)
