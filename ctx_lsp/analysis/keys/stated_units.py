"""The unit that is stated for the setting behind a read or a name in code."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from ctx_lsp.analysis.keys.conversions import variable_of
from ctx_lsp.analysis.keys.declared import Member, member_at
from ctx_lsp.analysis.keys.entries import entries_named
from ctx_lsp.analysis.keys.readers import mentions
from ctx_lsp.analysis.keys.reports import where
from ctx_lsp.analysis.keys.units import unit_in_name
from ctx_lsp.analysis.keys.uses import Binding, Use, bound_uses, entries_of, uses_in, uses_like, uses_named
from ctx_lsp.analysis.settings.constants import constant_named, is_code
from ctx_lsp.extract.code.claims.vocabulary import is_constant_name, speaks_of_settings
from ctx_lsp.extract.prose.units import stated_unit, unit_alone
from ctx_lsp.model.facts import Form
from ctx_lsp.model.files import FileInfo, PlacedClaim, Purpose
from ctx_lsp.store.claim_lookup import claims_named
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import setting_name
from ctx_lsp.text.values.units import Unit, unit_named
from ctx_lsp.text.words import compact

_BY_ITS_NAME = "its name says so"
_COMMENT_BESIDE = re.compile(r"(?://[/!<]*|/\*[*!<]*|\s#) ?(.*?) ?(?:\*/)?$")
_COMMENT_ABOVE = re.compile(r"\s*(?://+|/?\*+/?|#(?![a-z])|(?=@)) ?(.*?) ?(?:\*/)?$")
_GETS_A_SETTING = re.compile(
    r"""(?:[^\n=]{0,40}=|[ \t]+(?=\(?CONFIG_)).{0,200}?(?:["']|env\.|CONFIG_|\([\w.]*[A-Z_]{4})"""
)
_DURATION = r"(?:Duration|TimeSpan|timedelta|chrono::\w++)\b"
_DURATION_BEFORE = re.compile(rf"\b{_DURATION}[?&]? (?:get)?$")
_DURATION_AFTER = re.compile(
    rf"(?::| | ?:?=) ?(?:\w++(?:\.|::))*{_DURATION}(?!.*\.(?:[tT]o|get|as_|count))"
    r"| ?=.*(?:\.(?:(?:milli)?seconds|minutes|hours)|\.toDuration\(.*)$"
)
_DECLARES = re.compile(r" ?(?::|=(?!=))")
_MOST_PLACES = 50
_MOST_LINES_ABOVE = 8


class Stated(NamedTuple):
    unit: Unit
    key: str
    how: str


@remembered
def unit_of_name(snapshot: Snapshot, file: FileInfo, owners: str, name: str) -> Stated | None:
    """For `name`, or for `owners.name`. None where it is no setting, or has no unit, or several."""
    uses, own = _uses_behind(snapshot, file, owners, name), unit_in_name(name)
    if uses and not own:
        found = [unit_of_use(snapshot, use) for use in uses]
        is_one_setting = all(found) or len({use.placed for use in uses}) == 1
        return _agreed([each for each in found if each]) if is_one_setting else None
    constant = (
        constant_named(snapshot, file, owners.replace("::", ".") + name)
        if is_constant_name("", name) or (own and file.format == "go")
        else None
    )
    if own:
        is_a_setting = (
            uses or constant or speaks_of_settings(owners) or (owners and entries_named(snapshot, name, file))
        )
        return Stated(own, name, _BY_ITS_NAME) if is_a_setting else None
    is_a_number = constant and re.fullmatch(r"\(?\d[\d_.]*[uUlLf]*\)?", constant.claim.value or "")
    return next(_by_comment(snapshot, name, constant), None) if constant and is_a_number else None


def _uses_behind(snapshot: Snapshot, file: FileInfo, owners: str, name: str) -> list[Use]:
    """Those whose value the variable or field holds."""
    own = uses_in(snapshot, file) if not owners and _may_get_a_setting(snapshot.text(file.path), name) else []
    lines = snapshot.lines(file.path) if own else []
    near = (use for use in own if name in "".join(lines[use.claim.name_span.line - 1 : use.claim.name_span.line + 2]))
    if found := [use for use in near if variable_of(snapshot, use) == name]:
        return found
    if not (
        name.isupper()
        or speaks_of_settings(owners)
        or unit_in_name(name)
        or (owners and not setting_name(name).is_generic)
    ):
        return []
    others = (*uses_named(snapshot, setting_name(name).core, file), *bound_uses(snapshot).get(compact(name), ()))
    in_code = (use for use in others if is_code(use.file))
    return [use for use in in_code if compact(variable_of(snapshot, use) or "") == compact(name)]


def _may_get_a_setting(text: str, name: str) -> bool:
    """Most names are those of plain variables, and this spares loading their files' claims."""
    if "${" in text or "@Conf" in text or "BaseSettings" in text:
        return True
    places = islice(re.finditer(rf"{re.escape(name)}\b", text), _MOST_PLACES)
    return any(_GETS_A_SETTING.match(text, place.end()) for place in places)


def is_a_duration(snapshot: Snapshot, file: FileInfo, owners: str, name: str) -> bool:
    """Whether code declares it as a value that knows its unit, whatever its name says."""
    alike = [each for each in mentions(snapshot, name, file) if each.file.format == file.format]
    own = [] if owners else [each for each in alike if each.file == file and _DECLARES.match(each.after)]
    return any(_DURATION_BEFORE.search(each.before) or _DURATION_AFTER.match(each.after) for each in own or alike)


@remembered
def unit_of_use(snapshot: Snapshot, use: Use) -> Stated | None:
    if unit := unit_in_name(use.key):
        return Stated(unit, use.key, _BY_ITS_NAME)
    alike = uses_like(snapshot, use.key, use.file) if use.key.startswith("CONFIG_") else ()
    places = [each.placed for each in alike if each.key == use.key and each.binding is Binding.OPTION]
    places += [
        entry.placed for entry in entries_of(snapshot, use, lambda _, entry: bool(entry.claim.note or entry.claim.unit))
    ]
    found = [
        Stated(unit, use.key, f"{where(placed)} says so")
        for placed in (*places, *_docs_of(snapshot, use))
        if (unit := unit_named(placed.claim.unit) or _unit_in(placed.claim.note))
    ]
    return _agreed([*_by_comment(snapshot, use.key, use.placed, member_at(snapshot, use)), *found])


def _docs_of(snapshot: Snapshot, use: Use) -> list[PlacedClaim]:
    """None where another component has the key too, since they may be that one's."""
    key = setting_name(use.key)
    docs = [
        PlacedClaim(file, claim)
        for file, claim in ([] if key.is_generic else claims_named(snapshot, Shelf.STATED, key.core, use.file))
        if claim.form in (Form.DOCUMENTED, Form.COMMENTED)
        and file.purpose != Purpose.HISTORY
        and compact(claim.name) == key.exact
        and (claim.unit or _unit_in(claim.note))
    ]
    others = (each.file for each in mentions(snapshot, use.key, use.file) if is_code(each.file))
    is_shared = any(doc.file.scope != use.file.scope for doc in docs) and any(
        file.scope != use.file.scope for file in others
    )
    return [doc for doc in docs if not is_shared or doc.file.scope == use.file.scope]


def _by_comment(snapshot: Snapshot, key: str, placed: PlacedClaim, member: Member | None = None) -> Iterator[Stated]:
    """In code: at the end of the line, or above it, or as a field's description."""
    lines, number = snapshot.lines(placed.file.path), placed.claim.name_span.line
    above = map(_COMMENT_ABOVE.match, reversed(lines[max(number - 1 - _MOST_LINES_ABOVE, 0) : number - 1]))
    beside = _COMMENT_BESIDE.search(lines[number - 1], placed.claim.name_span.end_column)
    comments = [beside[1]] if beside else [found[1] for found in takewhile(bool, above) if found][::-1]
    described = re.findall(r'"[^"]* [^"]*"', member.text) if member else []
    comment = " ".join((*comments, *described, placed.claim.note)).strip()
    if unit := _unit_in(comment):
        yield Stated(unit, key, f"{where(placed)} says so")


def _unit_in(sentence: str) -> Unit | None:
    """Also one that opens it, as in "Seconds between two polls"."""
    opening = re.match(r"\w{4,}s(?= (?:between|before|after|to|until|of|that|a)\b)", sentence)
    return unit_named(unit_alone(opening[0] if opening else sentence) or stated_unit(sentence))


def _agreed(found: list[Stated]) -> Stated | None:
    return found[0] if len({each.unit for each in found}) == 1 else None
