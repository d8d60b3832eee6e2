"""The value of a Kconfig symbol: what the user assigned, as far as dependencies, selects, choices and ranges allow."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ctx_lsp.analysis.environments.layers import Chain, Stack, chain_in, unknown_at
from ctx_lsp.analysis.environments.platforms import SDK
from ctx_lsp.analysis.platforms.conditions import (
    Condition,
    Truth,
    all_of,
    any_of,
    number_in,
    parse_condition,
    truth,
)
from ctx_lsp.analysis.platforms.kconfig import Clause, Entry
from ctx_lsp.model.environments import Source

_MAX_DEPTH = 40


class Definition(NamedTuple):
    entry: Entry
    around: tuple[Entry, ...]
    """The menus, choices and conditions that it stands in, also in the files that source its own."""
    order: float
    """Its place among the others. The SDK's own definitions stand at 0."""

    @property
    def choice(self) -> Entry | None:
        around = () if self.entry.is_suboption else self.around
        return next((each for each in around if each.keyword == "choice"), None)


@dataclass
class Menu:
    """The definitions of some Kconfig files."""

    definitions: dict[str, list[Definition]] = field(default_factory=dict)
    """By symbol; those of a choice by `choice_key`."""
    selectors: dict[str, list[tuple[str, Definition, Clause]]] = field(default_factory=dict)
    members: dict[str, list[str]] = field(default_factory=dict)
    sdk: tuple[str, int] = ("", 1)
    """The line that brings in the SDK's own files."""

    def add(self, definition: Definition) -> None:
        entry = definition.entry
        self.definitions.setdefault(choice_key(entry) if entry.keyword == "choice" else entry.name, []).append(
            definition
        )
        if definition.choice and entry.keyword != "choice":
            self.members.setdefault(choice_key(definition.choice), []).append(entry.name)
        for keyword in ("select", "imply"):
            for clause in entry[keyword]:
                self.selectors.setdefault(clause.argument, []).append((keyword, definition, clause))


def choice_key(choice: Entry) -> str:
    return f"choice {choice.name or (choice.path, choice.line)}"


Option = tuple[Truth, Callable[[], Source]]
"""A value, and whether it applies."""


@dataclass(eq=False)
class Configuration(Stack):
    menus: Sequence[Menu] = ()
    given: Callable[[str], Source | None] = lambda symbol: None
    """What follows from the board or target itself."""

    def names(self) -> Iterable[str]:
        own = (f"CONFIG_{name}" for menu in self.menus for name in menu.definitions if " " not in name)
        return (*own, *super().names())

    def chain(self, name: str) -> Chain:
        return self.settled(name, set())

    def settled(self, name: str, asked: set[str]) -> Chain:
        """`asked` collects the symbols that the answer rests on."""
        asked.add(symbol := self.platform.key(name))
        if symbol == name and not any(symbol in menu.definitions for menu in self.menus):
            return ()
        evaluation = _Evaluation(self, asked)
        winner = evaluation.value(symbol)
        name = f"CONFIG_{symbol}"
        if winner is None:
            doubt = f"{symbol} is neither defined nor assigned in the workspace; the SDK may give it a value"
            return [Source(name, None, *self.menus[0].sdk, doubt, SDK)]
        defaults = [
            Source(name, _unquoted(clause.argument), clause.path, clause.line, layer="default")
            for definition in evaluation.definitions(symbol)[::-1]
            for clause in definition.entry["default"][::-1]
        ]
        beaten = [each for each in (*defaults, *chain_in(self.layers, symbol)) if each[2:4] != winner[2:4]]
        return [*beaten, winner._replace(name=name)]


class _Evaluation:
    def __init__(self, configuration: Configuration, asked: set[str]) -> None:
        self._configuration = configuration
        self._asked = asked
        self._values: dict[str, Source | None] = {}
        self._open: list[str] = []

    def definitions(self, symbol: str) -> list[Definition]:
        self._asked.add(symbol)
        found = [each for menu in self._configuration.menus for each in menu.definitions.get(symbol, ())]
        return sorted(found, key=lambda each: each.order)

    def _assigned(self, symbol: str) -> Source | None:
        self._asked.add(symbol)
        chain = chain_in(self._configuration.layers, symbol)
        return chain[-1] if chain else None

    def value(self, symbol: str) -> Source | None:
        """None for a symbol of which the workspace says nothing."""
        if symbol not in self._values:
            definitions = self.definitions(symbol)
            if symbol in self._open or len(self._open) > _MAX_DEPTH:
                entry = definitions[0].entry if definitions else None
                cause = f"{symbol} depends on itself" if symbol in self._open else "its dependencies go too deep"
                return unknown_at(entry.path, entry.line, cause) if entry else None
            self._open.append(symbol)
            self._values[symbol] = self._configuration.given(symbol) or self._worked_out(symbol, definitions)
            self._open.pop()
        return self._values[symbol]

    def _worked_out(self, symbol: str, definitions: list[Definition]) -> Source | None:
        if symbol.startswith("choice "):
            return self._selection(symbol, definitions)
        type = next((each.entry.type for each in definitions if each.entry.type), "")
        choice = next((each.choice for each in definitions if each.choice), None)
        if choice and (type or choice.type):
            return self._member(symbol, definitions, choice)
        assigned = self._assigned(symbol)
        if not type:
            return self._of_the_sdk(symbol, definitions, assigned)
        is_bool = type in ("bool", "tristate")
        options = list(self._selects(symbol, "select")) if is_bool else []
        bounds = self._bounds(definitions, type)
        if isinstance(bounds, Source):
            options.append((self._is_available(definitions), lambda: bounds))
        elif assigned and (assigned.doubt or _is_valid(assigned.value or "", type, bounds)):
            options.append((self._is_visible(definitions), lambda: assigned))
        if is_bool:
            is_available = self._is_available(definitions)
            options += [(all_of((holds, is_available)), source) for holds, source in self._selects(symbol, "imply")]
        options += self._defaults(definitions, is_bool)
        source = _first(options, lambda: self._without_value(definitions, is_bool))
        if source.value == "m":
            return source.doubted("modules are not followed")
        return (
            _clamped(source, type, bounds) if isinstance(bounds, tuple) and not isinstance(bounds, Source) else source
        )

    def _of_the_sdk(self, symbol: str, definitions: list[Definition], assigned: Source | None) -> Source | None:
        """Its type, prompt and dependencies are not here. An assignment that they refuse draws the build's warning."""
        options = list(self._selects(symbol, "select"))
        if assigned:
            return _first(options, lambda: assigned)
        places: list[Entry | Source] = [*(each.entry for each in definitions), *(each() for _, each in options)]
        if not places:
            return None
        doubt = unknown_at(places[0].path, places[0].line, f"{symbol} is defined by the SDK, outside the workspace")
        before = [each for each in definitions if each.order <= 0 and each.entry.keyword != "configdefault"]
        source = _first([*options, *self._defaults(before, False)], lambda: doubt)
        return doubt if source.value == "n" else source  # The SDK may select it.

    def _selects(self, symbol: str, wanted: str) -> Iterator[Option]:
        for menu in self._configuration.menus:
            for keyword, definition, clause in menu.selectors.get(symbol, ()):
                if keyword == wanted:
                    is_on = self._holds(clause._replace(condition=definition.entry.name))
                    holds = is_on and all_of((is_on, self._applies(definition, clause)))
                    yield holds, _always(Source("", "y", clause.path, clause.line, layer=keyword))

    def _defaults(self, definitions: list[Definition], is_bool: bool) -> Iterator[Option]:
        for definition in definitions:
            for clause in definition.entry["default"]:

                def source(clause: Clause = clause) -> Source:
                    if is_bool:
                        holds = self._holds(clause._replace(condition=parse_condition(clause.argument)))
                        value = holds if isinstance(holds, Source) else "y" if holds else "n"
                    else:
                        value = self._text(clause.argument, clause)
                    return (
                        value
                        if isinstance(value, Source)
                        else Source("", value, clause.path, clause.line, layer="default")
                    )

                holds = self._applies(definition, clause)
                yield holds, source
                if holds is True:
                    return

    def _without_value(self, definitions: list[Definition], is_bool: bool) -> Source:
        first = definitions[0]
        unmet = (each for each in self._dependencies(first) if self._holds(each) is False)
        place, layer = (clause, "depends on") if (clause := next(unmet, None)) else (first.entry, "no default")
        return Source("", "n" if is_bool else None, place.path, place.line, layer=layer)

    def _bounds(self, definitions: list[Definition], type: str) -> tuple[int, int, Clause] | Source | None:
        for definition in definitions if type in ("int", "hex") else ():
            for clause in definition.entry["range"]:
                if (holds := self._applies(definition, clause)) is False:
                    continue
                ends = [holds] * isinstance(holds, Source) + [
                    self._text(each, clause) for each in clause.argument.split()
                ]
                if doubt := next((each for each in ends if isinstance(each, Source)), None):
                    return doubt
                low, high, *_ = (*(_number(str(each), type) or 0 for each in ends), 0, 0)
                return low, high, clause
        return None

    def _member(self, symbol: str, definitions: list[Definition], choice: Entry) -> Source:
        if self._is_visible(definitions) is False:
            return self._without_value(definitions, True)
        chosen = self.value(choice_key(choice)) or unknown_at(choice.path, choice.line, "its choice is not understood")
        return chosen if chosen.doubt else chosen._replace(value="y" if chosen.value == symbol else "n")

    def _selection(self, key: str, definitions: list[Definition]) -> Source:
        """Its value is the chosen symbol."""
        entry = definitions[0].entry
        members = [name for menu in self._configuration.menus for name in menu.members.get(key, ())]
        nothing = Source("", "", entry.path, entry.line, layer="choice")
        files = [
            source.path
            for layer in self._configuration.layers
            for chain in [*layer.sets.values()][:1]
            for source in chain[:1]
        ]
        self._asked.update(members)
        picks = [
            each
            for name in members
            for each in chain_in(self._configuration.layers, name)
            if each.value == "y" or each.doubt
        ]
        picks.sort(key=lambda each: (files.index(each.path) if each.path in files else len(files), each.line))
        if picks and picks[-1].doubt:
            return picks[-1]
        if not picks and any(each.entry["optional"] for each in definitions):
            return nothing
        candidates: list[tuple[Truth, Source]] = [(True, each._replace(value=each.name[7:])) for each in picks[-1:]]
        candidates += [
            (self._applies(definition, clause), Source("", clause.argument, clause.path, clause.line, layer="default"))
            for definition in definitions
            for clause in definition.entry["default"]
        ]
        candidates += [(True, nothing._replace(value=name)) for name in members]
        options = (
            (all_of((holds, self._is_visible(self.definitions(source.value or "")))), _always(source))
            for holds, source in candidates
        )
        return _first([(self._is_visible(definitions), lambda: _first(options, _always(nothing)))], _always(nothing))

    def _dependencies(self, definition: Definition) -> Iterator[Clause]:
        return (clause for entry in (*definition.around, definition.entry) for clause in entry["depends"])

    def _applies(self, definition: Definition, clause: Clause) -> Truth:
        return all_of(map(self._holds, (*self._dependencies(definition), clause)))

    def _is_available(self, definitions: list[Definition]) -> Truth:
        return any_of(all_of(map(self._holds, self._dependencies(each))) for each in definitions)

    def _is_visible(self, definitions: list[Definition]) -> Truth:
        return any_of(
            all_of(
                (
                    self._applies(each, prompt),
                    *(self._holds(shown) for menu in each.around for shown in menu["visible"]),
                )
            )
            for each in definitions
            for prompt in each.entry["prompt"]
        )

    def _holds(self, clause: Clause) -> Truth:
        def of_word(word: str) -> Truth:
            value = self._text(word, clause)
            return value if isinstance(value, Source) else value == "y"

        condition: Condition = clause.condition
        return truth(condition, of_word, lambda word: self._text(word, clause))

    def _text(self, word: str, clause: Clause) -> str | Source:
        if "$" in word or word in ("?", "m"):
            return unknown_at(clause.path, clause.line, "the build works this out")
        if word in ("y", "n") or word[:1] in "\"'" or re.fullmatch(r"-?(?:0[xX][\da-fA-F]+|[\d.]+)", word):
            return _unquoted(word)
        source = self.value(word)
        if source is None:
            return unknown_at(clause.path, clause.line, f"{word} is defined by the SDK, outside the workspace")
        return source if source.doubt else source.value or ""


def _always(source: Source) -> Callable[[], Source]:
    return lambda: source


def _first(options: Iterable[Option], otherwise: Callable[[], Source]) -> Source:
    """The first that applies. One that may apply does no harm where its value is the same."""
    possible: list[tuple[Source, Source]] = []
    for holds, source in options:
        if holds is True:
            otherwise = source
            break
        if isinstance(holds, Source):
            possible.append((holds, source()))
    winner = otherwise()
    return next(
        (doubt for doubt, other in possible if other.doubt or winner.doubt or other.value != winner.value), winner
    )


def _unquoted(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word[1:-1]) if word[:1] in ('"', "'") else word


def _number(text: str, type: str) -> int | None:
    if type == "hex":
        return number_in("0x" + text.lower().removeprefix("0x"))
    return number_in(text) if re.fullmatch(r"-?\d+", text) else None


def _is_valid(value: str, type: str, bounds: tuple[int, int, Clause] | None) -> bool:
    if type not in ("int", "hex"):
        return type == "string" or value in ("y", "n", "m")
    number = _number(value, type)
    return number is not None and (not bounds or bounds[0] <= number <= bounds[1])


def _clamped(source: Source, type: str, bounds: tuple[int, int, Clause]) -> Source:
    low, high, clause = bounds
    number = _number(source.value or "", type) or 0
    if source.doubt or low <= number <= high:
        return source
    nearest = low if number < low else high
    return Source("", hex(nearest) if type == "hex" else str(nearest), clause.path, clause.line, layer="range")
