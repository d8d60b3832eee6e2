"""`invalid-value`: a value is outside what the project declares for its key."""

import json
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from ctx_lsp.analysis.conflicts.wording import shortened
from ctx_lsp.analysis.keys.declared import INTEGER, NUMBER, Bound, Declaration, Type, declared_by, switch_of
from ctx_lsp.analysis.keys.entries import Entry, Family, config_files, sets_keys, text_of
from ctx_lsp.analysis.keys.kconfig import kconfig_files, options_in
from ctx_lsp.analysis.keys.moves import renaming
from ctx_lsp.analysis.keys.nearness import gap_between
from ctx_lsp.analysis.keys.reports import Fault, KeyRule, Remark, quoted_like, value_fix, where
from ctx_lsp.analysis.keys.schemas import breaches_in, schema_of
from ctx_lsp.analysis.keys.uses import Binding, Use, entries_to_judge, sure_uses, uses_in
from ctx_lsp.model.facts import Trait
from ctx_lsp.model.files import FileInfo, PlacedClaim, Purpose
from ctx_lsp.model.settings import Rule, Severity
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.paths import shared_folders
from ctx_lsp.text.values.display import show_amount
from ctx_lsp.text.words import compact

_MANUAL = """
```ini
CONFIG_FAN_DUTY=255       # Kconfig has `range 10 100`
```

| Declared by | Checked |
|---|---|
| Kconfig | type, range, one member of a choice |
| pydantic, zod, Joi, class-validator, Bean Validation, .NET's options, Go's tags | type, bounds, choices, enums |
| a JSON Schema that the file names, or `NAME.schema.json` beside it or in `schema/` | all but missing keys |

A schema is never fetched. Placeholders and fields with a validator that sees the raw text are not judged.
"""
_MOST_FIXES = 3
_HEX = re.compile(r"(?i)(?:0x)?[\da-f]+")
_NAMES = {
    Type.INTEGER: "a whole number",
    Type.NUMBER: "a number",
    Type.HEX: "a hexadecimal number",
    Type.BOOLEAN: "true or false",
}


def _faults(snapshot: Snapshot, file: FileInfo | None) -> Iterator[Fault]:
    chosen: dict[tuple[FileInfo, FileInfo, int], Entry] = {}
    for entry in entries_to_judge(snapshot, file, declared_by):
        uses = _nearest_declarations(snapshot, entry) if (text := text_of(entry)) else []
        breaches = [_breach(declared, entry, text or "") for use in uses if (declared := declared_by(snapshot, use))]
        if breaches and all(breaches) and breaches[0]:
            yield _fault(snapshot, entry, uses[0], *breaches[0])
        elif uses and text == "y" and (choice := _choice_of(snapshot, uses[0])):
            first = chosen.setdefault((entry.file, uses[0].file, choice), entry)
            yield from [_second_choice(first, entry)] if first.key != entry.key else ()
    for each in [file] if file else kconfig_files(snapshot):
        yield from _defaults_out_of_range(snapshot, each) if each.format == "kconfig" else ()
    for each in [file] if file else config_files(snapshot):
        yield from _against_a_schema(snapshot, each) if sets_keys(snapshot, each) else ()


def _nearest_declarations(snapshot: Snapshot, entry: Entry) -> list[Use]:
    """Two programs of one workspace may each declare the key."""
    uses = [use for use in sure_uses(snapshot, entry) if declared_by(snapshot, use)]
    nearest = max((shared_folders(use.file.path, entry.file.path) for use in uses), default=0)
    return [use for use in uses if shared_folders(use.file.path, entry.file.path) == nearest]


def _breach(declared: Declaration, entry: Entry, text: str) -> tuple[str, list[str]] | None:
    """What the value must be, and the nearest ones that are."""
    is_option, written = entry.family is Family.OPTION, entry.claim.value or ""
    if text == declared.for_none:
        return None
    if is_option and declared.type is Type.TEXT:
        return None if written[0] == '"' else ("a text in double quotes", [] if '"' in text else [f'"{text}"'])
    if declared.choices:
        spelling = compact if declared.ignores_case else str
        if spelling(written if is_option else text) in map(spelling, declared.choices) or (
            declared.ignores_case and text.isdigit()
        ):
            return None
        return f"one of {_listed(declared.choices)}", _likeliest(declared.choices, text)
    if declared.type in (None, Type.TEXT) or (entry.file.purpose == Purpose.EXAMPLE and not text[0].isdigit()):
        return None
    if declared.type is Type.BOOLEAN:
        return None if switch_of(text) is not None else (_NAMES[Type.BOOLEAN], _likeliest(("true", "false"), text))
    pattern = {Type.INTEGER: re.compile(r"-?\d+") if is_option else INTEGER, Type.HEX: _HEX}.get(declared.type, NUMBER)
    if not pattern.fullmatch(written if is_option else text):
        return _NAMES[declared.type], []
    return _out_of_range(declared, text)


def _out_of_range(declared: Declaration, text: str) -> tuple[str, list[str]] | None:
    is_hex = declared.type is Type.HEX or "x" in text.lower()
    if len(text) > 40 or not (is_hex or re.fullmatch(r"[-+]?[\d_]*\.?\d+", text)):
        return None
    amount, least, most = int(text, 16) if is_hex else Fraction(text.replace("_", "")), declared.least, declared.most

    def shown(bound: Bound, step: int = 0) -> str:
        return hex(int(bound.amount) + step) if declared.type is Type.HEX else show_amount(bound.amount + step)

    for bound, sign, words in ((least, 1, ("more than", "at least")), (most, -1, ("less than", "at most"))):
        if bound and (sign * (amount - bound.amount) < 0 or (amount == bound.amount and not bound.is_included)):
            nearest = (
                [shown(bound, sign * (not bound.is_included))]
                if bound.is_included or declared.type is Type.INTEGER
                else []
            )
            return f"{words[bound.is_included]} {shown(bound)}", nearest
    return None


def _listed(choices: Sequence[object]) -> str:
    return shortened(", ".join(map(str, choices)))


def _likeliest(choices: Sequence[str], text: str) -> list[str]:
    """The one that was meant where that shows, and else all of a few."""
    from difflib import get_close_matches

    alike = [each for each in choices if switch_of(text) is not None and switch_of(each) == switch_of(text)]
    by_letters = {each.lower(): each for each in choices}
    close = [by_letters[each] for each in get_close_matches(text.lower(), by_letters, 1)]
    return alike[:1] or close or list(choices if len(choices) <= _MOST_FIXES else ())


def _fault(snapshot: Snapshot, entry: Entry, use: Use, must_be: str, nearest: list[str]) -> Fault:
    value = shortened(entry.claim.value or "")
    remarks = [
        Remark(entry.placed, f"{entry.key} is {value}, but must be {must_be}", is_about_the_value=True),
        Remark(use.placed, f"{entry.key} must be {must_be}, but {where(entry.placed)} sets {value}"),
    ]
    del remarks[1 : 2 * (use.binding is Binding.MEMBER)]  # The check of that file could not find this.
    values = nearest if entry.family is Family.OPTION else [quoted_like(value, each) for each in nearest]
    fixes = [value_fix(snapshot, entry.placed, each) for each in values]
    return Fault(entry.key, remarks, f"{where(use.placed)} declares it", fixes)


def _choice_of(snapshot: Snapshot, use: Use) -> int:
    options = options_in(snapshot, use.file) if use.binding is Binding.OPTION else []
    return next((option.choice for option in options if option.name == use.claim.name), 0)


def _second_choice(first: Entry, second: Entry) -> Fault:
    remarks = [
        Remark(here.placed, f"{here.key} and {there.key} are both y, but only one can be", is_about_the_value=True)
        for here, there in ((first, second), (second, first))
    ]
    return Fault(first.key, remarks, "they are members of one Kconfig choice")


def _defaults_out_of_range(snapshot: Snapshot, file: FileInfo) -> Iterator[Fault]:
    for use in uses_in(snapshot, file):
        value = use.claim.value or ""
        is_a_number = re.fullmatch(r"-?\d+|0x[\da-fA-F]+", value) and not use.claim.traits & Trait.SECONDARY
        if is_a_number and (declared := declared_by(snapshot, use)) and (breach := _out_of_range(declared, value)):
            remark = Remark(use.placed, f"{use.claim.name} defaults to {value}, but must be {breach[0]}", True)
            yield Fault(
                use.key,
                [remark],
                "its own range says so",
                [value_fix(snapshot, use.placed, each) for each in breach[1]],
            )


def _against_a_schema(snapshot: Snapshot, file: FileInfo) -> Iterator[Fault]:
    for claim, key, message, is_about_the_value, allowed in breaches_in(snapshot, file):
        placed, names = PlacedClaim(file, claim), [each for each in allowed if isinstance(each, str)]
        if is_about_the_value:
            old = claim.value or ""
            values = [quoted_like(old, each) for each in _likeliest(names, old.strip("\"'"))]
            values += [json.dumps(each) for each in allowed[:_MOST_FIXES] if isinstance(each, int | float)]
            fixes = [value_fix(snapshot, placed, each) for each in values]
        else:
            fixes = [renaming(snapshot, placed, name) for name in names if gap_between(claim.name, name)]
        remark = Remark(placed, f"{key} breaks its schema: {shortened(message)}", is_about_the_value)
        yield Fault(key, [remark], f"{schema_of(snapshot, file)} describes the file", fixes)


INVALID_VALUE = KeyRule(
    name=Rule.INVALID_VALUE,
    severity=Severity.WARNING,
    summary="A value is outside the type, range or choices that are declared for it",
    manual=_MANUAL,
    faults=_faults,
)
