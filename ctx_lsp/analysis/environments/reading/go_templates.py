"""Works out the text of Helm's templates, as far as it follows from the workspace.

Characters of two private-use planes travel with the text. A mark stands before a piece and names the lines that gave
it. A hole stands for a piece that is unknown, and names the place that makes it so.
"""

import json
import re
from collections import ChainMap
from collections.abc import Iterator
from typing import Any

from ctx_lsp.analysis.environments.reading import go_functions as functions
from ctx_lsp.analysis.environments.reading.go_functions import Traced, bare, printed
from ctx_lsp.analysis.environments.reading.go_syntax import Access, Action, Literal, Node, Operand, Pipeline, Text
from ctx_lsp.analysis.environments.reading.go_syntax import parse_template as parse
from ctx_lsp.analysis.environments.reading.trees import Scalar, Unreadable
from ctx_lsp.model.environments import Source

RELEASE = "\ue003"
"""The release's name. Unlike a hole it passes through functions, since manifests refer to each other by it."""
MARK = re.compile("[\U000f0000-\U000ffffd]")
HOLE = re.compile("[\U00100000-\U0010fffd]")
_FIRST_MARK, _FIRST_HOLE, _MAX_CHARACTERS = 0xF0000, 0x100000, 0xFFFD
_LINE_START = re.compile(r"(?m)^[ \t]*+(?=\S)")
_PLAIN = re.compile(r"[^\W_][\w./-]*")
_MAX_STEPS, _MAX_DEPTH, _MAX_LENGTH = 50_000, 40, 500_000
_FAULTS = (TypeError, ValueError, KeyError, IndexError, AttributeError, ArithmeticError)
Variables = ChainMap[str, Any]


class Renderer:
    def __init__(self) -> None:
        self.defines: dict[str, tuple[str, list[Node]]] = {}
        self.chains: dict[str, tuple[Source, ...]] = {}
        """What each mark and hole names. A line of a template has no name, and one of a values file has."""
        self._characters: dict[tuple[int, tuple[Source, ...]], str] = {}
        self._path, self._line = "", 1
        self._doubt = ""
        """The hole that decides whether the current branch is taken."""
        self._steps = self._depth = 0

    def render(self, path: str, nodes: list[Node], dot: Any) -> str:
        """Raises `Unreadable`."""
        self._steps, self._depth, self._doubt = 0, 0, ""
        try:
            return self._called(path, nodes, dot)
        except RecursionError as error:
            raise Unreadable(1, "it nests too deep") from error

    def hole(self, doubt: str) -> str:
        return self._character(_FIRST_HOLE, (Source("", None, self._path, self._line, doubt),))

    def _character(self, first: int, chain: tuple[Source, ...]) -> str:
        if (character := self._characters.get((first, chain))) is None:
            if len(self._characters) >= _MAX_CHARACTERS:
                raise Unreadable(1, "the chart is too large to work out")
            character = self._characters[first, chain] = chr(first + len(self._characters))
            self.chains[character] = chain
        return character

    def _called(self, path: str, nodes: list[Node], dot: Any) -> str:
        """Without a path, its lines are those of the caller."""
        outer = self._path, self._line, self._depth
        self._path, self._depth = path or self._path, self._depth + 1
        try:
            if self._depth > _MAX_DEPTH:
                raise Unreadable(1, "a template includes itself")
            return self._nodes(nodes, dot, ChainMap({"$": dot}), bool(path))
        finally:
            self._path, self._line, self._depth = outer

    def _nodes(self, nodes: list[Node], dot: Any, variables: Variables, has_lines: bool) -> str:
        pieces = []
        for node in nodes:
            self._steps += 1
            self._line = node.line if has_lines else self._line
            if isinstance(node, Text):
                pieces.append(self._marked_lines(node) if has_lines else node.text)
            else:
                pieces.append(self._action(node, dot, variables, has_lines))
            if self._steps > _MAX_STEPS or len(pieces[-1]) > _MAX_LENGTH:
                raise Unreadable(1, "the template is too large to work out")
        return "".join(pieces)

    def _marked_lines(self, node: Text) -> str:
        lines = node.text.split("\n")
        for offset, line in enumerate(lines):
            if code := line.lstrip():
                mark = self._character(_FIRST_MARK, (Source("", None, self._path, node.line + offset),))
                lines[offset] = line[: -len(code)] + mark + code
        return "\n".join(lines)

    def _action(self, action: Action, dot: Any, variables: Variables, has_lines: bool) -> str:
        if action.keyword in ("break", "continue"):
            raise Unreadable(action.line, f"{action.keyword} is not followed")
        value = self._pipeline(action.pipeline, dot, variables)
        if action.keyword in ("", "block"):
            if not action.variables:
                return self._shown(value)
            name = action.variables[0]
            owner = (
                variables.maps[0] if action.declares else next((each for each in variables.maps if name in each), {})
            )
            owner[name] = value if action.declares else self._doubt or value
            return ""

        def branch(nodes: list[Node], inner: Any, *bound: Any) -> str:
            own = dict(zip(action.variables[::-1], bound, strict=False))
            return self._nodes(nodes, inner, variables.new_child(own), has_lines)

        if hole := self._hole_in(value):
            outer, self._doubt = self._doubt, hole
            text = branch(action.body, dot if action.keyword == "if" else hole, hole, hole)
            other = branch(action.otherwise, dot, hole)
            self._doubt = outer
            if "\n" not in text + other:
                return hole if text + other else ""
            mark = self._character(_FIRST_MARK, self.chains[hole])
            return _LINE_START.sub(lambda start: start[0] + mark, text + other)
        if not self._plain(value):
            return branch(action.otherwise, dot, value)
        if action.keyword != "range":
            return branch(action.body, dot if action.keyword == "if" else value, value)
        if not isinstance(value, dict | list):
            return self.hole("this loop is not understood")
        self._steps += len(value)
        pairs = sorted(value.items()) if isinstance(value, dict) else enumerate(value)
        return "".join(branch(action.body, item, item, key) for key, item in pairs)

    def _shown(self, value: Any) -> str:
        mark = self._character(_FIRST_MARK, value.chain) if isinstance(value, Traced) else ""
        if bare(value) is None or not (text := printed(value)).strip():
            return "" if bare(value) is None else text
        return text if not mark else _LINE_START.sub(lambda start: start[0] + mark, text)

    def _hole_in(self, value: Any) -> str:
        """Also a line that may not be there."""
        if not isinstance(text := bare(value), str) or text.isascii():
            return ""
        if hole := HOLE.search(text):
            return hole[0]
        doubted = (chain for mark in MARK.findall(text) if (chain := self.chains.get(mark)) and chain[-1].doubt)
        return next((self._character(_FIRST_HOLE, chain) for chain in doubted), "")

    def _plain(self, value: Any) -> Any:
        value = bare(value)
        return MARK.sub("", value) if isinstance(value, str) and not value.isascii() else value

    def _chain_of(self, value: Any) -> tuple[Source, ...]:
        if isinstance(value, Traced):
            return value.chain
        if isinstance(value, list):
            return next(filter(None, map(self._chain_of, value)), ())
        chains = (self.chains.get(mark, ()) for mark in MARK.findall(value)) if isinstance(value, str) else ()
        return next((chain for chain in chains if chain and chain[-1].name), ())

    def _pipeline(self, pipeline: Pipeline, dot: Any, variables: Variables) -> Any:
        piped: list[Any] = []
        for head, *operands in pipeline:
            arguments = [self._operand(each, dot, variables) for each in operands] + piped
            if isinstance(head, str):
                piped = [self._call(head, arguments)]
            else:
                value = self._operand(head, dot, variables)
                piped = [self._hole_in(value) or self.hole("this method is not followed") if arguments else value]
        return piped[0] if piped else None

    def _operand(self, operand: Operand, dot: Any, variables: Variables) -> Any:
        if isinstance(operand, Literal):
            return operand.value
        if not isinstance(operand, Access):
            return self._call(operand, [])
        base = operand.base
        value = self._pipeline(base, dot, variables) if isinstance(base, list) else variables.get(base) if base else dot
        for name in operand.fields:
            if not isinstance(value, dict):
                return self._hole_in(value) or None
            if name not in value and (hole := next((key for key in value if HOLE.match(key)), "")):
                return hole
            value = value.get(name)
            if isinstance(value, Source):
                value = self.hole(value.doubt)
        return value

    def _call(self, name: str, arguments: list[Any]) -> Any:
        name = name[4].lower() + name[5:] if re.match("must[A-Z]", name) else name
        try:
            result = self._applied(name, arguments)
        except _FAULTS:
            return self._first_hole(arguments) or self.hole(f"what {name} makes of this is not followed")
        if isinstance(bare(result), str | list) and len(bare(result)) > _MAX_LENGTH:
            raise Unreadable(self._line, "the template is too large to work out")
        return result

    def _first_hole(self, values: list[Any]) -> str:
        return next(filter(None, map(self._hole_in, values)), "")

    def _applied(self, name: str, arguments: list[Any]) -> Any:
        if name in ("default", "coalesce", "or", "and", "required", "ternary"):
            return self._chosen(name, arguments)
        if name in ("include", "tpl"):
            return self._included(name, *arguments)
        if name == "toYaml":
            return "\n".join(self._yaml(*arguments))
        if name in functions.KEEP_LINES:
            *widths, text = arguments
            return functions.KEEP_LINES[name](*map(bare, widths), self._shown(text) if str.__len__(bare(text)) else "")
        hole = self._first_hole(arguments)
        if name in functions.ON_COLLECTIONS:
            doubt = self._doubt or (hole if name != "set" else self._hole_in(arguments[1]))
            if name in functions.CHANGE_THEIR_ARGUMENT and doubt:
                return self._changed_unseen(name, arguments, doubt)
            takes_holes = name in ("list", "append", "set") or (name == "dict" and not self._first_hole(arguments[::2]))
            return hole if hole and not takes_holes else functions.ON_COLLECTIONS[name](*arguments)
        plain = [self._plain(each) for each in arguments]
        is_layout = any(isinstance(each, str) and "\n" in each and MARK.search(each) for each in arguments)
        if name in functions.KEEP_UNKNOWN and not is_layout and (not hole or any(hole in str(each) for each in plain)):
            result = functions.KEEP_UNKNOWN[name](*plain)
        elif hole or is_layout:
            raise ValueError(name)
        elif name == "toJson" and not isinstance(plain[0], dict | list) and not re.search("[<>&]", str(plain[0])):
            result = json.dumps(_whole(plain[0]), ensure_ascii=False)
        else:
            result = functions.ON_SCALARS[name](*plain)
            inner = [bare(item) for each in plain if isinstance(each, list) for item in each]
            # A chart's usual name asks whether the release's contains it, and has the release's in either case.
            is_usual = name == "contains" and bool(self._chain_of(arguments[0]))
            if not isinstance(result, str) and not is_usual:
                if any(isinstance(each, str) and RELEASE in each for each in plain) and name not in (
                    "kindIs",
                    "typeIs",
                ):
                    return self.hole("it depends on the name of the release")
                if hidden := self._first_hole(inner) or self._first_hole(
                    [*plain[0]] if name == "hasKey" and plain[0] else []
                ):
                    return hidden
        chain = self._chain_of(arguments[::-1])
        return Traced(result, chain) if chain and not isinstance(result, list) else result

    def _changed_unseen(self, name: str, arguments: list[Any], hole: str) -> Any:
        target = arguments[0]
        if name in ("set", "unset") and not self._hole_in(arguments[1]):
            target[bare(arguments[1])] = hole
        else:
            target.update(dict.fromkeys([*target, hole], hole))
        return target

    def _chosen(self, name: str, arguments: list[Any]) -> Any:
        if name == "ternary":
            return self._hole_in(arguments[2]) or arguments[0 if self._plain(arguments[2]) else 1]
        if name == "required":
            return self.hole("it must be given at install") if self._plain(arguments[1]) in (None, "") else arguments[1]
        candidates = arguments[::-1] if name == "default" else arguments
        for each in candidates[:-1]:
            if hole := self._hole_in(each):
                return hole
            if bool(self._plain(each)) != (name == "and"):
                return each
        return None if name == "coalesce" and not self._plain(candidates[-1]) else candidates[-1]

    def _included(self, function: str, given: Any, dot: Any) -> Any:
        if function == "include":
            found = self.defines.get(self._plain(given))
            return (
                self._called(*found, dot)
                if found
                else self.hole("the template that this names is not in the workspace")
            )
        try:
            nodes = parse(bare(given)).body
        except Unreadable as fault:
            raise ValueError(given) from fault
        text = self._called("", nodes, dot)
        return Traced(text, given.chain) if isinstance(given, Traced) else text

    def _yaml(self, value: Any) -> Iterator[str]:
        if isinstance(value, dict | list) and value:
            self._steps += len(value)
            if self._steps > _MAX_STEPS:
                raise Unreadable(1, "the template is too large to work out")
            for key, item in sorted(value.items()) if isinstance(value, dict) else (("", item) for item in value):
                first, *rest = self._yaml(item)
                if isinstance(value, list):
                    yield f"- {first}"
                elif isinstance(item, dict | list) and item:
                    yield f"{_scalar(key)}:"
                    rest.insert(0, first)
                else:
                    yield f"{_scalar(key)}: {first}"
                yield from (
                    ("" if isinstance(value, dict) and isinstance(item, list) else "  ") + line for line in rest
                )
        else:
            chain = self._chain_of(value)
            yield (self._character(_FIRST_MARK, chain) if chain else "") + (
                self._hole_in(value) or _scalar(self._plain(value))
            )


def _whole(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value


def _scalar(value: Any) -> str:
    if not isinstance(value, str) or "\n" in value:
        return json.dumps(_whole(value), ensure_ascii=False)
    if not isinstance(Scalar(value, True, ()).typed(), str):
        return f'"{value}"'
    return value if _PLAIN.fullmatch(value) else "'" + value.replace("'", "''") + "'"
