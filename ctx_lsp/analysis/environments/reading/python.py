"""What the statements of a Python settings file assign, without running them."""

import ast
import re
import warnings
from collections.abc import Callable, Iterator
from functools import lru_cache

from ctx_lsp.analysis.environments.layers import IS_A_TABLE, unknown_at
from ctx_lsp.model.environments import Parts, Placeholder, Source
from ctx_lsp.text.secrets import MASK

Namespace = dict[str, list[Source]]
"""The lines that have set each name so far. The items of a dictionary are `NAME.key`."""
_READS = re.compile(r"(?:os\.)?(?:getenv|environ\.get)|(?:decouple\.)?config|env(?:\.(?:str|int|float|bool))?")
_DECLARES = re.compile(r"(?:values\.)?\w*Value")
_SETS_ANY_NAME = re.compile(r"(?:globals|locals|vars)\(\)\.update|exec|include")
_KEEPS_THE_VALUE = ("int", "float", "str")
_CHANGES_IN_PLACE = ("append", "extend", "insert", "remove", "pop", "update", "setdefault", "clear", "add", "discard")
_MAX_LENGTH = 2000


@lru_cache(maxsize=16)
def parsed(text: str) -> ast.Module | int:
    """The tree, or the line at which the text stops being Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(re.sub(rf"(?<=[=:(,] ){MASK}+(?=[,)\n])|(?<==){MASK}+(?=[,)\n])", f'"{MASK}"', text))
    except SyntaxError as error:
        return error.lineno or 1
    except (ValueError, RecursionError, MemoryError):
        return 1


def doubt_about_items(whole: Source) -> str:
    """Empty where an item that a new value doesn't list is surely gone."""
    is_plain = whole.doubt == IS_A_TABLE or not (whole.doubt or whole.parts or ":" in (whole.value or ""))
    return "" if is_plain else whole.doubt or "its dictionary is replaced here"


def open_all(names: Namespace, gap: Source) -> None:
    """What is set so far may have been replaced."""
    for name in (*names, ""):
        names[name] = [*names.get(name, ()), gap]


class Assigner:
    def __init__(self, path: str, names: Namespace, outer: Namespace, star: Callable[[ast.ImportFrom, str], None]):
        self._path = path
        self._names = names
        self._outer = outer
        self._star = star
        """Takes in `from MODULE import *`, with the doubt that it stands under."""
        self._starred: set[tuple[str | None, int]] = set()
        self._aliases: dict[str, str] = {}
        """For `db = DATABASES["default"]`, what a change through the new name changes too."""

    def run(self, statements: list[ast.stmt], doubt: str = "") -> None:
        for statement in statements:
            match statement:
                case ast.Assign(targets, value):
                    for target in targets:
                        self._assign(target, value, doubt)
                case ast.AnnAssign(target, _, ast.expr() as value):
                    self._assign(target, value, doubt)
                case ast.AugAssign(target) | ast.Delete([target]):
                    self._change_target(target)
                case ast.Expr(ast.Call(callee)) if _SETS_ANY_NAME.fullmatch(ast.unparse(callee)):
                    open_all(self._names, unknown_at(self._path, statement.lineno, "Python may set it here"))
                case ast.Expr(ast.Call(ast.Attribute(target, method))) if method in _CHANGES_IN_PLACE:
                    self._change_target(target)
                case ast.ImportFrom(module, [ast.alias("*")], level):
                    self._starred.add((module, level))
                    self._star(statement, doubt)
                case ast.ImportFrom(module, aliases, level):
                    for alias in aliases:
                        name = alias.asname or alias.name
                        # Linters ask to name what a star has already brought.
                        is_there = (module, level) in self._starred and name == alias.name and name in self._names
                        if name.isupper() and not is_there:
                            self._forget(name, statement.lineno, "it is imported", set())
                            self._set(unknown_at(self._path, statement.lineno, "it is imported", name))
                case ast.Try([ast.ImportFrom(_, [ast.alias("*")]) as optional]):
                    self._star(optional, doubt or "optional")
                case ast.FunctionDef(name) if name.isupper():
                    self._set(unknown_at(self._path, statement.lineno, "Python works it out", name))
                case ast.ClassDef():
                    pass
                case _:
                    self.run(list(_inner(statement)), "Python decides whether this line counts")

    def _assign(self, target: ast.expr, value: ast.expr, doubt: str) -> None:
        if isinstance(target, ast.Tuple | ast.List):
            for each in target.elts:
                self._change_target(each)
        elif name := _name_of(target):
            self._aliases[name] = _name_of(value)
            self._change_original(name.rpartition(".")[0], target.lineno)
            sources = list(self._sources(name, value, target.lineno))
            self._forget(name, target.lineno, doubt or doubt_about_items(sources[0]), {each.name for each in sources})
            for source in sources:
                self._set(source.doubted(doubt) if doubt else source)
        elif isinstance(target, ast.Subscript):
            self._change_target(target.value)

    def _forget(self, name: str, line: int, doubt: str, kept: set[str]) -> None:
        """A new value takes the old one's items away, and a changed item outdates the dictionaries around it."""
        if name in self._names:
            for item in [each for each in self._names if each.startswith(f"{name}.") and each not in kept]:
                self._set(Source(item, None, self._path, line, doubt))
        while "." in name:
            name = name.rpartition(".")[0]
            self._set(unknown_at(self._path, line, IS_A_TABLE, name))

    def _change_target(self, target: ast.expr) -> None:
        if name := _name_of(target):
            self.change(name, target.lineno)
            self._change_original(name, target.lineno)

    def _change_original(self, name: str, line: int) -> None:
        original = self._aliases.get(name.partition(".")[0])
        if original and any(each.startswith(f"{original}.") for each in self._names):
            self.change(original, line)

    def change(self, name: str, line: int) -> None:
        self._forget(name, line, "Python changes it", set())
        self._set(unknown_at(self._path, line, "Python changes it", name))

    def _set(self, source: Source) -> None:
        self._names[source.name] = [*self._names.get(source.name, ()), source]

    def _sources(self, name: str, value: ast.expr, line: int) -> Iterator[Source]:
        source = Source(name, None, self._path, line)
        if isinstance(value, ast.Dict) and value.keys:
            # What is unpacked, or has a computed key, may replace any item before it.
            computed = [index + 1 for index, key in enumerate(value.keys) if not isinstance(key, ast.Constant)]
            yield source.doubted("Python works it out" if computed else IS_A_TABLE)
            for key, item in [*zip(value.keys, value.values, strict=True)][max(computed, default=0) :]:
                if isinstance(key, ast.Constant):
                    yield from self._sources(f"{name}.{key.value!s}", item, key.lineno)
        elif (parts := self._parts(value, name.rpartition(".")[2])) is None:
            yield source.doubted("Python works it out")
        elif all(isinstance(part, str) for part in parts):
            yield source._replace(value="".join(map(str, parts)))
        else:
            yield source._replace(value=ast.unparse(value), parts=parts)

    def _parts(self, value: ast.expr, name: str) -> Parts | None:
        match value:
            case ast.Constant(str(text)):
                return (text,)
            case ast.Name(other):
                chain = self._names.get(other) or self._outer.get(other)
                return None if not chain or chain[-1].value is None else chain[-1].parts or (chain[-1].value,)
            case ast.Subscript(owner, ast.Constant(str(variable))) if ast.unparse(owner) in ("os.environ", "environ"):
                return (Placeholder(variable),)
            case ast.BoolOp(ast.Or(), [first, second]):
                match self._parts(first, name), self._parts(second, name):
                    case (Placeholder(variable, _, () | ("None",) | ("",)),), tuple(word) if "int(" not in ast.unparse(
                        first
                    ):
                        return (Placeholder(variable, ":-", word),)
                return None
            case ast.Call(ast.Name(callee), [inner], []) if callee in _KEEPS_THE_VALUE:
                parts = self._parts(inner, name)
                return (
                    None
                    if callee == "int" and parts and re.search(r"[./]", str(parts[0]) * isinstance(parts[0], str))
                    else parts
                )
            case ast.Call(callee, arguments, keywords) if not ast.unparse(callee).endswith("timedelta"):
                return self._read(ast.unparse(callee), arguments, {each.arg: each.value for each in keywords}, name)
        written = self._constant(value)
        return (written,) if written is not None and len(written) <= _MAX_LENGTH else None

    def _read(self, callee: str, given: list[ast.expr], named: dict[str | None, ast.expr], name: str) -> Parts | None:
        options = {key: value.value for key, value in named.items() if isinstance(value, ast.Constant)}
        if _READS.fullmatch(callee) and given and isinstance(given[0], ast.Constant):
            # The second argument of django-environ's `env()` is a type.
            variable, default = (
                str(given[0].value),
                named.get("default", given[1] if given[1:] and callee != "env" else None),
            )
            if "cast" in named and ast.unparse(named["cast"]) not in (*_KEEPS_THE_VALUE, "bool"):
                return None
        elif _DECLARES.fullmatch(callee) and all(key in options for key in named if str(key).startswith("environ")):
            prefix = options.get("environ_prefix", "DJANGO")
            variable = (
                f"{str(prefix).removesuffix('_')}_" * bool(prefix) + str(options.get("environ_name") or name).upper()
            )
            default = named.get("default", given[0] if given else None)
            if options.get("environ") is False:
                return self._parts(default, name) if default else None
            if not callee.startswith("values.") or "URL" in callee.removeprefix("values.URL"):
                return None
        else:
            return None
        if default is None:
            return (Placeholder(variable),)
        word = self._parts(default, name)
        return word and (Placeholder(variable, "-", word),)

    def _constant(self, value: ast.expr) -> str | None:
        """An expression of literals as written, with the numbers that its names stand for."""
        numbers = {}
        for node in ast.walk(value):
            if isinstance(node, ast.Name) and node.id not in ("timedelta", "datetime"):
                parts = self._parts(node, "")
                if not parts or not isinstance(parts[0], str) or not re.fullmatch(r"[\d_.*+() -]+", parts[0]):
                    return None
                numbers[node.id] = f"({parts[0]})" if re.search("[+-]", parts[0]) else parts[0]
            elif not isinstance(node, _PLAIN) or (
                isinstance(node, ast.Call) and "timedelta" not in ast.unparse(node.func)
            ):
                return None
        if numbers and any(isinstance(node, ast.Div | ast.FloorDiv | ast.Pow | ast.Mod) for node in ast.walk(value)):
            numbers = {name: f"({text})" if " " in text else text for name, text in numbers.items()}
        return re.sub(r"""'[^']*'|"[^"]*"|\w+""", lambda word: numbers.get(word[0], word[0]), ast.unparse(value))


_PLAIN = (
    *(ast.Constant, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.BinOp, ast.UnaryOp, ast.Call, ast.keyword),
    *(ast.Name, ast.Attribute, ast.operator, ast.unaryop, ast.expr_context),
)


def _inner(node: ast.AST) -> Iterator[ast.stmt]:
    """Inside a function, only what it does to `self` or `cls` is a setting."""
    for child in ast.iter_child_nodes(node):
        if isinstance(node, ast.FunctionDef):
            statements = (each for each in ast.walk(child) if isinstance(each, ast.Assign | ast.AugAssign | ast.Expr))
            yield from (each for each in statements if ast.unparse(each).startswith(("self.", "cls.")))
        elif isinstance(child, ast.stmt):
            yield child
        elif not isinstance(child, ast.expr):
            yield from _inner(child)


def _name_of(target: ast.expr) -> str:
    match target:
        case ast.Name(name) | ast.Attribute(ast.Name("self" | "cls"), name):
            return name
        case ast.Subscript(owner, ast.Constant(key)) if _name_of(owner):
            return f"{_name_of(owner)}.{key!s}"
    return ""
