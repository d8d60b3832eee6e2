"""Follows names to the constants that they stand for, also across files, and evaluates claims."""

import re

from ctx_lsp.extract.formats import FORMATS
from ctx_lsp.model.facts import Claim, ContextType, Form, Trait
from ctx_lsp.model.files import FileInfo, PlacedClaim
from ctx_lsp.model.languages import LANGUAGES, languages_where
from ctx_lsp.store.claim_lookup import claims_named, claims_using
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.paths import shared_folders
from ctx_lsp.text.setting_names import setting_name
from ctx_lsp.text.values.expressions import evaluate_expression, sole_constant
from ctx_lsp.text.values.kinds import Member, Number, Text, Value
from ctx_lsp.text.values.literals import read_literal, unquote
from ctx_lsp.text.values.strings import PROSE
from ctx_lsp.text.words import compact

_MAX_STEPS = 32
_MAX_LOOKUPS = 200
_WITH_EXPRESSIONS = languages_where(lambda language: language.has_expressions)
_OWN_FILE = ("", "self", "Self", "cls", "this")
_NUMBERED_PIN = re.compile(r"GPIO_NUM_(\d\d?)")
_ARITHMETIC = re.compile(r"[\w)] ?(?:\*|<<) ?[\w(]|^[\w.:]+\(\d[^()]*\)$|^time\.[A-Z]")


def is_code(file: FileInfo) -> bool:
    return file.format in LANGUAGES


def is_expression(placed: PlacedClaim) -> bool:
    file, claim = placed
    is_placeholder = claim.form == Form.READ and file.format in ("java", "kotlin") and _is_in_a_string(claim)
    return file.format in _WITH_EXPRESSIONS and claim.form != Form.DOCUMENTED and not is_placeholder


def _is_in_a_string(claim: Claim) -> bool:
    """As in `"${key:value}"`, and in YAML's `- KEY=value`."""
    name, value = claim.name_span, claim.value_span
    return value is not None and value[:2] == (name.end_line, name.end_column + 1)


def notation_of(placed: PlacedClaim) -> str:
    """The format whose rules for quotes and numerals hold for a claim's value."""
    file, claim = placed
    is_placeholder = claim.form == Form.READ and not is_expression(placed)
    is_doc = FORMATS[file.format].type == ContextType.DOCUMENTATION or claim.form == Form.DOCUMENTED
    return PROSE if is_placeholder or is_doc or (file.format == "yaml" and _is_in_a_string(claim)) else file.format


def evaluate(snapshot: Snapshot, placed: PlacedClaim, written: str | None) -> Value | None:
    """What `written` would mean as the value of this claim."""
    return _evaluate(snapshot, placed, written, [_MAX_LOOKUPS], _MAX_STEPS)


def _evaluate(
    snapshot: Snapshot, placed: PlacedClaim, written: str | None, budget: list[int], steps: int
) -> Value | None:
    if written is None:
        return None
    if not is_expression(placed):
        value = read_literal(written, notation_of(placed))
        return (
            evaluate_expression(unquote(written))
            if isinstance(value, Text) and _ARITHMETIC.search(value.text)
            else value
        )

    def resolve(name: str) -> Value | None:
        if pin := _NUMBERED_PIN.fullmatch(name):
            return Member(name, Number(int(pin[1])))
        budget[0] -= 1
        constant = constant_named(snapshot, placed.file, name) if steps and budget[0] > 0 else None
        return _evaluate(snapshot, constant, constant.claim.value, budget, steps - 1) if constant else None

    return evaluate_expression(written, resolve, placed.file.format)


def value_site(snapshot: Snapshot, placed: PlacedClaim) -> PlacedClaim:
    """Where a claim's value is written: at the claim, or at the constant that it passes on."""
    for _ in range(_MAX_STEPS):
        name = sole_constant(placed.claim.value) if placed.claim.value and is_expression(placed) else None
        if name is None or (constant := constant_named(snapshot, placed.file, name)) is None:
            break
        placed = constant
    return placed


def key_holder(snapshot: Snapshot, placed: PlacedClaim) -> PlacedClaim | None:
    """The constant that holds the key of an indirect read."""
    return constant_named(snapshot, placed.file, placed.claim.name.replace("::", "."))


def users_of(snapshot: Snapshot, constant: PlacedClaim) -> list[PlacedClaim]:
    """The reads, fields, arguments and constants that take their key or their value from a constant."""
    found, names = [], [constant.claim.name]
    for name in names:
        for user in claims_using(snapshot, name, constant.file):
            gives_value = value_site(snapshot, user) == value_site(snapshot, constant)
            if user.claim.form == Form.CONSTANT:
                if gives_value and user.claim.name not in names and len(names) < _MAX_STEPS:
                    names.append(user.claim.name)
                    found.append(user)
            elif gives_value or (user.claim.traits & Trait.INDIRECT and key_holder(snapshot, user) == constant):
                found.append(user)
    return found


@remembered
def constant_named(snapshot: Snapshot, file: FileInfo, dotted: str) -> PlacedClaim | None:
    """None when there is no such constant, or when the nearest ones of that name differ."""
    *owners, name = dotted.split(".")
    owner = owners[-1] if owners else ""
    candidates = [PlacedClaim(file, claim) for claim in _constants_in(snapshot, file.path).get(name, ())]
    if owner not in _OWN_FILE:
        candidates = [placed for placed in candidates if owner in placed.claim.qualifiers]
    if not candidates:
        core = setting_name(name).core
        candidates = [
            placed
            for shelf in (Shelf.CODE, Shelf.STATED)
            for placed in claims_named(snapshot, shelf, core, file)
            if placed.claim.name == name
            and placed.claim.form == Form.CONSTANT
            and is_code(placed.file)
            and _is_visible(placed, file, owner)
        ]
        # A type of that name goes before a folder of that name.
        candidates = [placed for placed in candidates if owner in placed.claim.qualifiers] or candidates
    if not candidates:
        return None
    nearness = [(placed.file == file, shared_folders(placed.file.path, file.path)) for placed in candidates]
    nearest = [placed for placed, near in zip(candidates, nearness, strict=True) if near == max(nearness)]
    # A macro that takes a build option where there is one has the other branch as its default.
    nearest = [placed for placed in nearest if placed.claim.value not in placed.claim.aliases] or nearest
    return nearest[0] if len({placed.claim.value for placed in nearest}) == 1 else None


def _is_visible(constant: PlacedClaim, file: FileInfo, owner: str) -> bool:
    if LANGUAGES[constant.file.format].queries[0] != LANGUAGES[file.format].queries[0]:
        return False
    if owner in _OWN_FILE:
        is_private = constant.file.path.endswith((".c", ".cc", ".cpp"))
        is_other_package = file.format == "go" and constant.file.path.rpartition("/")[0] != file.path.rpartition("/")[0]
        return not is_private and not is_other_package
    steps = constant.file.path.rpartition(".")[0].split("/")[-2:]
    return compact(owner) in map(compact, (*constant.claim.qualifiers, *steps))


@remembered
def _constants_in(snapshot: Snapshot, path: str) -> dict[str, list[Claim]]:
    constants: dict[str, list[Claim]] = {}
    for claim in snapshot.claims(path):
        if claim.form == Form.CONSTANT:
            constants.setdefault(claim.name, []).append(claim)
    return constants
