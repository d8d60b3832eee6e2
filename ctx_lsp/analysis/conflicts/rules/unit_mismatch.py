"""`unit-mismatch`: a setting is stated in one unit, and passed unconverted where another is taken."""

import re
from collections.abc import Iterator
from fractions import Fraction

from ctx_lsp.analysis.conflicts.fixes import vouched_fix
from ctx_lsp.analysis.keys.conversions import variable_of
from ctx_lsp.analysis.keys.entries import entries_named
from ctx_lsp.analysis.keys.quoting import Quotes, Quoting
from ctx_lsp.analysis.keys.reports import Fault, KeyRule, Remark
from ctx_lsp.analysis.keys.stated_units import Stated, is_a_duration, unit_of_name, unit_of_use
from ctx_lsp.analysis.keys.units import ALL_SINKS, TICKS, Sink, files_with_sinks, sinks_in, taker_for, unit_in_name
from ctx_lsp.analysis.keys.uses import uses_in
from ctx_lsp.analysis.settings.constants import is_code
from ctx_lsp.model.facts import Claim, Form, Kind
from ctx_lsp.model.files import FileInfo, PlacedClaim
from ctx_lsp.model.settings import Rule, Severity
from ctx_lsp.store.claim_lookup import claims_named
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.key_names import LIVE_PURPOSES
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.positions import LineIndex
from ctx_lsp.text.secrets import MASK
from ctx_lsp.text.setting_names import setting_name
from ctx_lsp.text.values.units import UNITS, Unit

_MANUAL = """
```python
POLL = int(os.getenv("POLL_MS", "500"))
time.sleep(POLL)                           # takes seconds
```

The setting's name, its comment or its docs state the unit, and they must agree. What takes another is a well-known
call, one of your [idioms](settings.md#idioms), a `TimeUnit`, or a function, parameter or variable whose name ends in a
unit. Any arithmetic counts as a conversion, and a `Duration` needs none.
"""
_WRAPPED = re.compile(
    r"""(?:int|float|long|Number|parse(?:Int|Long|Float)|\w+\.(?:parse\w+|valueOf)|time\.Duration|static_cast<[\w :]+>
    |u?int\d+|)\((?P<inner>.*?)(?:,[ ]10)?\)|\([a-z_ \d]+\)[ ]?(?P<cast>.*)
    |(?P<own>.*?)(?:[ ]as[ ]\w+|\.(?:into|to(?:Long|Int)|longValue|intValue)\(\)|\.to_[if])""",
    re.VERBOSE,
)
_CHAIN = re.compile(
    r"[$@]?(?P<owners>(?:\w+(?:\(\))?(?:\??\.|->|::))*)(?:[gG]et_?(?=\w+\())?(?P<name>[A-Za-z_]\w*)(?:\(\))?"
)
_NOT_ARITHMETIC = re.compile(r""""[^"]*"|'[^']*'|->|(?:::|_cast)<[\w :]+>|<\w+>(?=\(")""")
_MAY_BE_A_SETTING = re.compile(r"""[A-Za-z_($@]|"\\?\$\{""")
_READS = re.compile(r"""(?![\w.]*(?i:duration|convert|_to_))[\w.:]+(?:<\w+>)?[(\[]["']|"\\?\$\{|process\.env""")
_AFTER_ITS_SECTION = re.compile(r"""\.get(?:int|float)?\(["'][^"']+["'], ?["']([a-z][\w-]+)["']""")
_LINES_OF_A_BLOCK = 5
_IN_WORDS = {
    "ns": "nanoseconds",
    "µs": "microseconds",
    "ms": "milliseconds",
    "s": "seconds",
    "min": "minutes",
    "h": "hours",
}
_DIVIDES_EXACTLY = ("python", "javascript", "typescript", "tsx", "vue", "php", "lua")


def _faults(snapshot: Snapshot, file: FileInfo | None) -> Iterator[Fault]:
    for each, kinds in [(file, ALL_SINKS)] if file else files_with_sinks(snapshot).items():
        text = snapshot.text(each.path) if each.purpose in LIVE_PURPOSES and is_code(each) else ""
        wrong: dict[Stated, list[Sink]] = {}
        for sink in sinks_in(text, each.format, frozenset(kinds), snapshot.config.idioms) if text else ():
            if stated := _in_another_unit(snapshot, each, text, sink):
                wrong.setdefault(stated, []).append(sink)
        yield from (_fault(each, text, sinks, stated) for stated, sinks in wrong.items())


def _in_another_unit(snapshot: Snapshot, file: FileInfo, text: str, sink: Sink) -> Stated | None:
    argument = text[sink.start : sink.end]
    if not _MAY_BE_A_SETTING.match(argument) or re.search(r"[-+*/%<\n]", _NOT_ARITHMETIC.sub("", argument)):
        return None
    while wrapped := _WRAPPED.fullmatch(argument):
        argument = wrapped[wrapped.lastgroup or 0]
    chain = _CHAIN.fullmatch(argument)
    if (chain and unit_in_name(chain["name"]) == sink.unit) or not (chain or _READS.match(argument)):
        return None
    is_a_read = chain is None or chain["name"].startswith("CONFIG_") or chain["owners"].endswith("env.")
    keys = re.findall(
        r"""(?<=["'{])[\w.:-]+""", argument.replace(":", "}") if "${" in argument else argument.partition(",")[0]
    )
    names = [chain["name"]] if chain else [*_AFTER_ITS_SECTION.findall(argument), *keys[-1:]]
    reads = (use for name in names for use in uses_in(snapshot, file) if use.claim.name == name)
    read = next(reads, None) if is_a_read else None
    if read:
        stated = unit_of_use(snapshot, read)
    elif chain is None:  # A lookup that the index does not take for a read is one if config sets its key.
        is_set = bool(keys and unit_in_name(keys[-1]) and entries_named(snapshot, keys[-1], file))
        stated = unit_of_name(snapshot, file, "config.", keys[-1]) if is_set else None
    else:
        owners = "" if chain["owners"] in ("self.", "this.", "this->") else chain["owners"]
        stated = unit_of_name(snapshot, file, owners, chain["name"])
    if stated is None or not _differs(snapshot, file, stated.unit, sink.unit):
        return None
    if Quotes(text, file.format).at(sink.start - 1) is not Quoting.CODE:
        return None
    if chain and chain[0] == text[sink.start : sink.end] and is_a_duration(snapshot, file, *chain.groups()):
        return None
    is_another = chain and _holds_something_else(snapshot, file, chain, *LineIndex(text).position(sink.start))
    return None if is_another else stated


def _differs(snapshot: Snapshot, file: FileInfo, stated: Unit, taken: Unit) -> bool:
    if taken is TICKS and stated == UNITS["ms"]:
        cores = [setting_name(name).core for name in ("CONFIG_FREERTOS_HZ", "configTICK_RATE_HZ")]
        rates = (
            each
            for core in cores
            for shelf in (Shelf.STATED, Shelf.CODE)
            for each in claims_named(snapshot, shelf, core, file)
        )
        ticks_each_ms = "Arduino" in snapshot.text(file.path) or any(
            "1000" in (claim.value or "") for _, claim in rates
        )
        return not ticks_each_ms
    return stated.dimension == taken.dimension and not set(stated.factors) & set(taken.factors)


def _holds_something_else(snapshot: Snapshot, file: FileInfo, chain: re.Match[str], line: int, column: int) -> bool:
    """The variable is converted in place, or is a parameter or a loop's that only shares its name with the setting."""
    name = chain["name"]
    if re.search(rf"\b{name}[ \t]*(?:[*/]+=|=(?!=)[^\n;]*\b{name}\b[^\n;]*[*/])", snapshot.text(file.path)):
        return True
    lines = snapshot.lines(file.path)
    above = "\n".join([*lines[max(line - 1 - _LINES_OF_A_BLOCK, 0) : line - 1], lines[line - 1][: column - 1]])
    in_an_arrow = rf"\b{name}\b(?:(?:, ?\w+|: \w+)*\))? ?(?:=>|-> )"
    in_a_loop = rf"\b(?:for|lambda) \(?(?:\w+,? ){{0,2}}{name}(?:, \w+)*(?: in | of | ?:)"
    if not chain["owners"] and re.search(f"{in_an_arrow}|{in_a_loop}", above):
        return True
    functions = [each for each in snapshot.regions(file.path) if each.kind in (Kind.FUNCTION, Kind.METHOD)]
    around = next((each for each in reversed(functions) if each.line <= line <= each.end_line), None)
    if around is None or chain["owners"]:
        return False
    inside = (use for use in uses_in(snapshot, file) if around.line <= use.claim.name_span.line <= line)
    if any(variable_of(snapshot, use) == name for use in inside):
        return False
    body = "\n".join([*lines[around.name_line - 1 : line - 1], lines[line - 1][: column - 1]])
    heading = re.split(r"\{|:\n", f"{body}\n")[0]
    return bool(
        re.search(rf"(?s)\(.*(?<![.\w]){name}\b", heading)
        or re.search(rf"(?<![.\w]){name}[ \t]*:?=(?!=)(?:(?<= =)|(?<=:=)|(?![^()\n]*[,)]))", body)
    )


def _fault(file: FileInfo, text: str, sinks: list[Sink], stated: Stated) -> Fault:
    lines, (unit, key, how) = LineIndex(text), stated
    remarks, fixes = [], []
    for sink in sinks:
        placed = PlacedClaim(file, Claim(key, Form.READ, lines.span(sink.start, sink.end)))
        remarks.append(
            Remark(placed, f"{key} is in {_spelled(unit)}, but is taken as {_spelled(sink.unit)} here ({sink.taker})")
        )
        for start, end, new in _conversions(file, text, sink, unit):
            span = lines.span(start, end)
            fixes.append(
                vouched_fix(f"Change {text[start:end]} to {new} in {file.path}:{span.line}", file.path, span, new)
            )
    return Fault(key, remarks, f"it is in {_spelled(unit)}: {how}", fixes)


def _spelled(unit: Unit) -> str:
    return _IN_WORDS.get(unit.symbol, unit.symbol)


def _conversions(file: FileInfo, text: str, sink: Sink, unit: Unit) -> Iterator[tuple[int, int, str]]:
    argument = text[sink.start : sink.end]
    if sink.named_at is not None and (taker := taker_for(sink.taker, unit)):
        yield sink.named_at, sink.named_at + len(sink.taker), taker
    elif sink.unit is TICKS:
        yield from [(sink.start, sink.end, f"pdMS_TO_TICKS({argument})")] if unit == UNITS["ms"] else ()
    elif argument[0] != '"' and MASK not in argument and text[sink.end : sink.end + 1] != ".":
        factor = Fraction(unit.factor) / sink.unit.factor
        if factor.denominator == 1 or file.format in _DIVIDES_EXACTLY:
            yield sink.start, sink.end, f"{argument} * {factor}" if factor > 1 else f"{argument} / {1 / factor}"


UNIT_MISMATCH = KeyRule(
    name=Rule.UNIT_MISMATCH,
    severity=Severity.WARNING,
    summary="A setting in one unit is passed where another is taken",
    manual=_MANUAL,
    faults=_faults,
)
