"""The places in code that take a quantity in a certain unit."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ctx_lsp.analysis.keys.declared import up_to_its_end
from ctx_lsp.analysis.keys.known import known
from ctx_lsp.config import Idiom
from ctx_lsp.extract.code.rows import is_commented_out
from ctx_lsp.model.files import FileInfo
from ctx_lsp.model.languages import LANGUAGES
from ctx_lsp.store.key_names import live_code_matching, unsaved_files
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import setting_name
from ctx_lsp.text.tokens import words
from ctx_lsp.text.values.units import TIME, UNITS, Unit, unit_named, unit_of_suffix
from ctx_lsp.text.words import split_identifier

TICKS = Unit("ticks", TIME, (0,))
_SHARES_THE_CALLS_OF = {"typescript": "javascript", "tsx": "javascript", "vue": "javascript", "cpp": "c"}
_SHARES_THE_CALLS_OF |= {"kotlin": "java", "scala": "java"}
_CALLS = ""
_ENDINGS = {
    # How a name ends in a unit, in lower case; and the words by which the full-text index finds it.
    r"sec(?:ond)?s?\b": "second OR sec OR secs OR millisecond OR msec OR microsecond OR usec OR nanosecond",
    r"millis?\b": "milli",
    r"ms\b": "ms",
    r"_us\b": '"delay us" OR "sleep us" OR "wait us" OR "timeout us" OR "interval us" OR "period us"',
    r"micros\b": "micros",
    r"minutes?\b": "minute",
    r"hours?\b": "hour",
    r"bytes\b": '"max bytes" OR "size bytes" OR "limit bytes" OR "of bytes" OR megabytes OR kilobytes',
    r"kb\b": "kb",
    r"mb\b": "mb",
}
ALL_SINKS = frozenset((*_ENDINGS, _CALLS))
_AFTER_A_NAME = re.compile(r"""(?P<call> ?[({])|(?P<set>["']?(?:: \w+)? ?(?::=|=(?!=)|(?<! ):(?!:)) ?)|""")
_NAME_BEFORE = re.compile(r"\b\w++\Z")
_OPERAND = r"(?:time\.Duration\((?:[^()]|\([^()]*\))*\)|(?<![\w.])[A-Za-z_][\w.]*(?:\(\))?)"
_OPERAND_BEFORE = re.compile(rf"(?:[(,=:]|\breturn) *({_OPERAND})(?: ?\* ?time\.|\.)\Z")
_ARGUMENT_BEFORE = re.compile(rf"[(,]\s*({_OPERAND}),\s*(?:\w+Unit\.)?\Z")
_OPERAND_AFTER = re.compile(rf" ?\* ?({_OPERAND})(?=[,)\n])")
_GIVES_A_DURATION = frozenset("of from set with plus minus add delay sleep wait k timeout".split())
_LABEL = re.compile(r"\s*+(?:(\w+) ?(?:=(?![=>])|:(?!:)) ?)?(?=[^)])")
_LONGEST_CALLBACK, _MOST_ARGUMENTS = 3000, 12
_IN_ORDER = [UNITS[symbol] for symbol in ("ns", "µs", "ms", "s", "min", "h")]


class Sink(NamedTuple):
    start: int
    end: int
    """Of the argument."""
    unit: Unit
    taker: str
    named_at: int | None = None
    """Where `taker` starts, if its name says the unit."""


@lru_cache(maxsize=16)
def sinks_in(text: str, language: str, kinds: frozenset[str], idioms: tuple[Idiom, ...]) -> list[Sink]:
    by_call = _by_call(text, language, idioms) if _CALLS in kinds else ()
    found = {sink[:2]: sink for sink in (*_by_name(text, kinds - {_CALLS}), *by_call)}
    return sorted(sink for sink in found.values() if not is_commented_out(text, sink.start))


def files_with_sinks(snapshot: Snapshot) -> dict[FileInfo, set[str]]:
    """And some without. Each has the kinds of sink that it may hold."""
    asked: list[tuple[str, str, Collection[str]]] = [(ending, signs, LANGUAGES) for ending, signs in _ENDINGS.items()]
    for name, rows in known()["units"].items():
        signs = {_sign_of(*row.split()[:2]) for row in rows}
        asked.append(
            (
                _CALLS,
                " OR ".join(sorted(signs)),
                [name, *(each for each, other in _SHARES_THE_CALLS_OF.items() if other == name)],
            )
        )
    if taught := {_sign_of(call, label) for call, label, _ in _taught_rows(snapshot.config.idioms)}:
        asked.append((_CALLS, " OR ".join(sorted(taught)), LANGUAGES))
    found = defaultdict(set, {file: set(ALL_SINKS) for file in unsaved_files(snapshot)})
    for kind, expression, languages in asked:
        for file in live_code_matching(snapshot, expression, languages):
            found[file].add(kind)
    return found


def _taught_rows(idioms: tuple[Idiom, ...]) -> list[list[str]]:
    return [[call, idiom.argument, idiom.unit] for idiom in idioms if idiom.unit for call in idiom.callees]


def _sign_of(call: str, label: str) -> str:
    phrase = f'"{" ".join(words(call))}"'
    return phrase if label.isdigit() else f'NEAR({phrase} "{" ".join(words(label))}", 30)'


def taker_for(taker: str, unit: Unit) -> str | None:
    """`ofMillis` for `ofSeconds`."""
    row = next((row.split() for row in known()["unit_names"]["rows"] if taker in row.split()), None)
    name = row[_IN_ORDER.index(unit)] if row and unit in _IN_ORDER else "-"
    return None if name == "-" else name


def unit_in_name(name: str) -> Unit | None:
    """None where it has two, as `MILLIS_IN_HOUR` does."""
    return setting_name(name).unit if sum(map(bool, map(unit_of_suffix, split_identifier(name)))) == 1 else None


def _by_call(text: str, language: str, idioms: tuple[Idiom, ...]) -> Iterator[Sink]:
    for name, pattern, label, unit in _calls(language, idioms):
        for call in pattern.finditer(text) if name in text else ():
            if re.search(r"\w\Z|\b(?:def|fun|function|void|int) \Z", text[max(call.start() - 10, 0) : call.start()]):
                continue
            if text[call.start() - 1 : call.start()] != "." and _is_redefined(text, name, unit):
                continue
            arguments = _arguments(text, call.end())
            if label not in arguments or "timeUnit" in arguments:
                continue
            start, end = arguments[label]
            if call[0].endswith(" "):  # Without brackets, the line ends it.
                end = start + len(text[start:end].partition("\n")[0].partition(" #")[0])
            if ticks := re.search(r" ?/ ?portTICK_\w+_MS$", text[start:end]):
                yield Sink(start, start + ticks.start(), UNITS["ms"], "a division by the tick's period")
            elif (language, unit.symbol) != ("go", "ns") or text.startswith("time.Duration(", start):
                # Anything else that Go takes as nanoseconds is a duration already.
                yield Sink(start, end, unit, call[0].rstrip("( "))


@lru_cache(maxsize=16)
def _is_redefined(text: str, name: str, unit: Unit) -> bool:
    """The file has its own function of that name, whose first parameter is named after another unit."""
    if not name.isidentifier():
        return False
    own = re.search(rf"\b(?:(?:def|fun|function) {name} ?\(|(?:const|let) {name} = (?:async )?\(?)(\w+)", text)
    taken = own and unit_of_suffix("".join(split_identifier(own[1])[-1:]))
    return bool(taken) and taken != unit


def _arguments(text: str, start: int) -> dict[str, tuple[int, int]]:
    """Of the bracket that opens just before `start`, by name or by position from 1."""
    found: dict[str, tuple[int, int]] = {}
    while head := _LABEL.match(text, start):
        argument = up_to_its_end(text[head.end() : head.end() + _LONGEST_CALLBACK], ",")
        found[head[1] or str(len(found) + 1)] = head.end(), head.end() + len(argument.rstrip())
        start = head.end() + len(argument) + 1
        if text[start - 1 : start] != "," or len(found) > _MOST_ARGUMENTS:
            break
    return found


@lru_cache(maxsize=64)
def _calls(language: str, idioms: tuple[Idiom, ...]) -> list[tuple[str, re.Pattern[str], str, Unit]]:
    """The user's come last, and so win."""
    rows = [
        row.split() for each in {language, _SHARES_THE_CALLS_OF.get(language)} for row in known()["units"].get(each, ())
    ]
    return [
        (
            call.rstrip("*"),
            re.compile(re.escape(call).replace(r"\*", r"\w+") + (r"(?: ?\(| )" if language == "ruby" else r" ?\(")),
            label,
            unit_named(unit) or TICKS,
        )
        for call, label, unit in sorted(rows) + _taught_rows(idioms)
    ]


def _by_name(text: str, endings: Iterable[str]) -> Iterator[Sink]:
    lower = text.encode("ascii", "replace").lower()  # One byte for each character keeps the offsets.
    for found in (each for ending in sorted(endings) for each in re.finditer(ending.encode(), lower)):
        start, end = found.span()
        if end - start == 2 and text[start].islower() and text[start - 1] != "_":
            continue  # `items`
        name, after = _NAME_BEFORE.search(text, max(end - 60, 0), end), _AFTER_A_NAME.match(text, end)
        yield from _at_name(text, name.start(), end, after) if name and after else ()


def _at_name(text: str, start: int, end: int, after: re.Match[str]) -> Iterator[Sink]:
    name = text[start:end]
    parts = split_identifier(name)
    if not parts or (unit := unit_of_suffix(parts[-1])) is None:
        return
    before = text[max(start - 120, 0) : start].rpartition("\n")[2]
    if after["call"]:
        is_taker = len(parts) == 1 or (_GIVES_A_DURATION.intersection(parts[:-1]) and "to" not in parts)
        if is_taker and len(arguments := _arguments(text, after.end())) == 1:
            yield from (Sink(*each, unit, name, start) for each in arguments.values())
    elif after["set"]:
        if unit_in_name(name) or (len(parts) == 1 and before.rstrip()[-1:] in ("(", ",")):
            value = up_to_its_end(text[after.end() : after.end() + 200], ",;\n").partition(" #")[0].partition(" //")[0]
            yield Sink(after.end(), after.end() + len(value.rstrip()), unit, name, start)
    elif name.isupper() and len(parts) == 1:
        if call := re.compile(r"\.(?:sleep|to[A-Z]\w+)\(").match(text, end):
            yield from (Sink(*each, unit, name, start) for each in _arguments(text, call.end()).values())
        elif found := _ARGUMENT_BEFORE.search(text, max(start - 160, 0), start):
            yield Sink(*found.span(1), unit, name, start)
    elif len(parts) == 1 and not text[end : end + 1].strip(" ,;)}\n"):
        if re.search(r"[(,=:] *time\.\Z", before):
            found = _OPERAND_AFTER.match(text, end)
        else:
            found = (
                None
                if re.match(r" ?[*/]", text[end : end + 2])
                else _OPERAND_BEFORE.search(text, start - len(before), start)
            )
        yield from [Sink(*found.span(1), unit, name, start)] if found else ()
