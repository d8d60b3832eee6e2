"""`misread-value`: the code that reads a value takes it for something else."""

import re
from collections.abc import Iterator

from ctx_lsp.analysis.conflicts.fixes import vouched_fix
from ctx_lsp.analysis.keys.conversions import AS_TRUE, Conversion, Taken, conversion_of, read_at
from ctx_lsp.analysis.keys.declared import INTEGER, NUMBER, switch_of
from ctx_lsp.analysis.keys.entries import Entry, Family, text_of
from ctx_lsp.analysis.keys.readers import mentions
from ctx_lsp.analysis.keys.reports import Fault, KeyRule, Remark, quoted_like, text_at, value_fix, where
from ctx_lsp.analysis.keys.requirements import insists_on
from ctx_lsp.analysis.keys.uses import Use, entries_to_judge, sure_uses, uses_in
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.model.languages import LANGUAGES
from ctx_lsp.model.settings import Fix, Rule, Severity
from ctx_lsp.store.key_names import live_code_matching, unsaved_files
from ctx_lsp.store.snapshot import Snapshot

_MANUAL = """
```python
SIGNUP = bool(os.getenv("SIGNUP"))         # with SIGNUP=False, this is True
```

It also reports `1` or `True` where code compares with `"true"`, `30s` where it parses a number, and a bare number where
Go parses a duration. A switch is reported only if every read of it goes wrong.
"""
_FALSE_AS_A_FALLBACK = " OR ".join(
    f"NEAR({each} false, 10)" for each in ('"bool os"', '"if os"', '"boolean process"', '"bool getenv"')
)
_EMPTY_IS_FALSE = ("python", "javascript", "typescript", "tsx", "php", "go")
_READY_FOR_A_WORD = re.compile(r"\btry\b|\brescue\b|\bis_?(?:digit|numeric|decimal|NaN)\(|TryParse|\berr == nil")
_LINES_AROUND = 3
_PARSERS = {
    Taken.INTEGER: (INTEGER, "a whole number"),
    Taken.NUMBER: (NUMBER, "a number"),
    Taken.DURATION: (re.compile(r"0|[-+]?(?:[\d.]+(?:[nuµm]?s|[mh]))+"), "a duration with its unit"),
}


def _faults(snapshot: Snapshot, file: FileInfo | None) -> Iterator[Fault]:
    for entry in entries_to_judge(snapshot, file, conversion_of):
        if entry.family is not Family.OPTION and (text := text_of(entry)):
            uses = sure_uses(snapshot, entry)
            found = [(use, taken) for use in uses if (taken := _taken_for(snapshot, use, entry, text))]
            if found and (
                switch_of(text) is None or _has_no_other_reader(snapshot, entry, [use for use, _ in found], uses)
            ):
                yield _fault(snapshot, entry, text, *found[0])

    for each in (
        [file] if file else live_code_matching(snapshot, _FALSE_AS_A_FALLBACK, LANGUAGES) + unsaved_files(snapshot)
    ):
        yield from _misread_fallbacks(snapshot, each)


def _misread_fallbacks(snapshot: Snapshot, file: FileInfo) -> Iterator[Fault]:
    for use in uses_in(snapshot, file):
        if (use.claim.value or "").lower() in ('"false"', "'false'") and conversion_of(snapshot, use) == Conversion(
            Taken.TRUTH
        ):
            remark = Remark(use.placed, f"{use.key} falls back on {use.claim.value}, but any text is true here", True)
            yield Fault(
                use.key,
                [remark],
                "the fallback is a text",
                [value_fix(snapshot, use.placed, (use.claim.value or "")[0] * 2)],
            )


def _taken_for(snapshot: Snapshot, use: Use, entry: Entry, text: str) -> str | None:
    """What the read makes of the text, where that is not what was meant."""
    if (conversion := conversion_of(snapshot, use)) is None:
        return None
    if conversion.taken in _PARSERS:
        pattern, wanted = _PARSERS[conversion.taken]
        is_to_be_filled_in = entry.file.purpose == Purpose.EXAMPLE and not text[0].isdigit()
        is_fine = pattern.fullmatch(text) or is_to_be_filled_in or _expects_a_word(snapshot, use, text)
        return None if is_fine else f"parses it as {wanted}"
    if (meant := switch_of(text)) is None or not _arrives_as_text(snapshot, use, entry):
        return None
    if conversion.taken in AS_TRUE:
        is_false_here = text == "0" and use.file.format == "php"
        return None if meant or is_false_here or insists_on(snapshot, use) else "takes any text as true"
    is_yaml_word = (
        entry.file.format == "yaml"
        and entry.claim.value == text
        and entry.claim.value_span
        and entry.claim.value_span.column > entry.claim.name_span.end_column + 1
    )
    words = [word.lower() for word in conversion.words] if conversion.ignores_case else conversion.words
    is_listed = (text.lower() if conversion.ignores_case or is_yaml_word else text) in words
    is_missed = {switch_of(word) for word in words} == {meant} and not is_listed
    return f"takes only {' or '.join(conversion.words)} as {str(meant).lower()}" if is_missed else None


def _expects_a_word(snapshot: Snapshot, use: Use, text: str) -> bool:
    """`auto` for a number, where the code around the read names that word or is ready for one."""
    number = use.claim.name_span.line
    around = "\n".join(snapshot.lines(use.file.path)[max(number - 1 - _LINES_AROUND, 0) : number + _LINES_AROUND])
    return text.isalpha() and bool(_READY_FOR_A_WORD.search(around) or re.search(rf"""(?i)["']{text}["']""", around))


def _arrives_as_text(snapshot: Snapshot, use: Use, entry: Entry) -> bool:
    """A helper around the environment may well convert it, and so does YAML."""
    if entry.family is Family.VARIABLE:
        return (read := read_at(snapshot, use)) is None or read.is_of_the_environment
    is_untyped = entry.file.format in ("ini", "properties") and use.file.format != "php"
    read = read_at(snapshot, use)
    is_plain = read is None or re.search(r"(?i)(?:\bget|getProperty|getString|\]|conf\w*|cfg|settings)$", read.getter)
    if not is_plain or not (is_untyped or (entry.claim.value or "")[0] in "\"'"):
        return False
    is_given_a_type = read and re.search(r"\bbool(?:ean)?\b", read.arguments, re.IGNORECASE)
    return not is_given_a_type and not (entry.file.format == "ini" and _has_its_own_getter(snapshot, use.file))


def _has_its_own_getter(snapshot: Snapshot, file: FileInfo) -> bool:
    """Whether the project wraps configparser, so that `get` may be its own and know `no` and `off`."""
    files = {*live_code_matching(snapshot, "configparser", [file.format]), *unsaved_files(snapshot)}
    texts = (snapshot.text(each.path) for each in files)
    return any("configparser" in text and re.search(r"\bdef (?:get|__getitem__)\(", text) for text in texts)


def _has_no_other_reader(snapshot: Snapshot, entry: Entry, wrong: list[Use], uses: list[Use]) -> bool:
    """One read may only test whether it is set, and leave the rest to another."""
    lines = {(use.file, use.claim.name_span.line) for use in wrong}
    others = (each for each in mentions(snapshot, entry.key, entry.file) if (each.file, each.line) not in lines)
    in_code = [use for use in uses if use.file.type == wrong[0].file.type]
    return len(wrong) == len(in_code) and not any(
        each.is_a_key and each.file.type == "source_code" and "settings." not in each.before[-9:] for each in others
    )


def _fault(snapshot: Snapshot, entry: Entry, text: str, use: Use, taken: str) -> Fault:
    remarks = [
        Remark(entry.placed, f"{entry.key} is {text} here, but {where(use.placed)} {taken}", is_about_the_value=True),
        Remark(use.placed, f"{where(entry.placed)} sets {entry.key} to {text}, but this {taken}"),
    ]
    return Fault(entry.key, remarks, "the code gets the value as text", [_fix(snapshot, entry, use)])


def _fix(snapshot: Snapshot, entry: Entry, use: Use) -> Fix | None:
    conversion, (file, claim) = conversion_of(snapshot, use), entry.placed
    if conversion and conversion.taken is Taken.WORD:
        return value_fix(snapshot, entry.placed, quoted_like(claim.value or "", conversion.words[0]))
    if conversion != Conversion(Taken.TRUTH):
        return None
    if entry.family is not Family.VARIABLE and file.format in ("yaml", "json", "toml"):
        return value_fix(snapshot, entry.placed, "false")
    is_plain = (
        file.format == "dotenv" and claim.value_span and text_at(snapshot, file.path, claim.value_span) == claim.value
    )
    if is_plain and claim.value_span and use.file.format in _EMPTY_IS_FALSE:
        return vouched_fix(f"Leave {entry.key} empty in {where(entry.placed)}", file.path, claim.value_span, "")
    return None


MISREAD_VALUE = KeyRule(
    name=Rule.MISREAD_VALUE,
    severity=Severity.WARNING,
    summary="The code that reads a value takes it for something else",
    manual=_MANUAL,
    faults=_faults,
)
