"""Python settings: modules that import a base with `*`, and subclasses of a settings class."""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ctx_lsp.analysis.environments.files import SAMPLE, Files, folder_of, folders_above, joined, name_of
from ctx_lsp.analysis.environments.layers import Layer, Stack, Unit, placeholders_in, unknown_at
from ctx_lsp.analysis.environments.platforms import DJANGO
from ctx_lsp.analysis.environments.reading.python import Assigner, Namespace, doubt_about_items, open_all, parsed
from ctx_lsp.model.environments import DEFAULT, Source

_FILE = r"(?:settings|config|conf)/\w+\.py|(?:\w+_)?settings(?:_\w+)?\.py|config\.py"
_STAR = re.compile(r"(?m)^\s*from\s+([\w.]+)\s+import\s+\*")
_CLASS = re.compile(r"(?m)^class\s+(\w+)(?:\(([^)]*)\))?:")
_HAS_SETTINGS = re.compile(r"(?m)^[ \t]+([A-Z][A-Z\d_]+)\s*(?::[^=\n]+)?=")
_SETTINGS_CLASS = re.compile(r"Config|Settings|^(?:Base|Common)$")
_SETS_A_VARIABLE = re.compile(r"""environ(?:\.setdefault\(\s*["'](\w+)|\[["'](\w+)["']\]\s*=(?!=))""")
_BASES = ("base", "common", "default", "defaults", "settings", "__init__")
_MAX_IMPORTS = 16


def find(files: Files) -> list[Unit]:
    paths = files.live(_FILE)
    units = [Classes(files, path) for path in paths if "class " in files.text(path)]
    units = [unit for unit in units if unit.has_variants()]
    folders: dict[str, list[str]] = {}
    for path in paths:
        if not any(path in unit.environments[DEFAULT] for unit in units):
            folders.setdefault(folder_of(path), []).append(path)
    return [*units, *(unit for paths in folders.values() if (unit := Modules(files, paths)).environments)]


def _project_of(files: Files, path: str) -> str:
    markers = ("manage.py", "pyproject.toml", "setup.py", "requirements.txt")
    return next((folder for folder in folders_above(path) if files.first(folder, *markers)), "")


def _imported(files: Files, path: str, module: str) -> str | None:
    dots, steps = len(module) - len(module.lstrip(".")), module.lstrip(".").replace(".", "/")
    for folder in [folder_of(path) + "../" * (dots - 1)] if dots else folders_above(path):
        stem = joined(folder, steps or ".")
        if found := files.first("", f"{stem}.py", f"{stem}/__init__.py"):
            return found
    return None


def _layer(kind: str, names: Namespace) -> Layer:
    settings = {name: chain for name, chain in names.items() if name.partition(".")[0].isupper()}
    return Layer(kind, settings, names[""][-1] if "" in names else None)


def _run(
    files: Files, path: str, names: Namespace, done: dict[str, Namespace], importers: tuple[str, ...] = ()
) -> None:
    """`done` has the modules that were imported before."""
    tree = parsed(files.text(path))
    if isinstance(tree, int):
        open_all(names, files.report(path, tree, "this is not valid Python"))
        return

    def star(statement: ast.ImportFrom, doubt: str) -> None:
        module = "." * statement.level + (statement.module or "")
        other, line = _imported(files, path, module), statement.lineno
        if other in (*importers, path) or len(importers) > _MAX_IMPORTS:
            files.report(path, line, f"{other} imports itself")
        elif other:
            if other not in done:
                _run(files, other, done.setdefault(other, {}), done, (*importers, path))
            theirs = dict(done[other])
            if "" in theirs:
                open_all(names, theirs.pop("")[-1])
            for name, chain in theirs.items():
                doubted = [unknown_at(path, line, doubt, name)] if doubt not in ("", "optional") else []
                names[name] = [*(each for each in names.get(name, ()) if each not in chain), *chain, *doubted]
        elif doubt != "optional":
            open_all(names, files.missing(path, line, module))

    Assigner(path, names, {}, star).run(tree.body)


def _doubt_readers(names: Namespace, path: str, text: str) -> None:
    """Of the variables that a module sets itself."""
    for found in _SETS_A_VARIABLE.finditer(text):
        line, variable = text.count("\n", 0, found.start()) + 1, found[1] or found[2]
        for name, chain in names.items():
            if any(each.name == variable for each in placeholders_in(chain[-1].parts)):
                names[name] = [*chain, unknown_at(path, line, f"Python may set {variable} here", name)]


class Modules(Unit):
    role = "program"

    def __init__(self, files: Files, paths: list[str]) -> None:
        super().__init__(files, DJANGO, _project_of(files, paths[0]))
        stems = {path: name_of(path).removesuffix(".py") for path in paths}
        imports = {path: {_imported(files, path, each) for each in _STAR.findall(files.text(path))} for path in paths}
        imported = {other for others in imports.values() for other in others}
        for path, stem in stems.items():
            if stem not in _BASES and imports[path] - {None} and not SAMPLE.search(stem):
                self.add(re.sub("^settings_|_settings$", "", stem), path)
        bases = [path for name in _BASES for path, stem in stems.items() if stem == name]
        bases = [path for path in bases if path in imported or "INSTALLED_APPS" in files.text(path)]
        if bases:
            self.add(DEFAULT, bases[0])

    def spelling(self, environment: str) -> str | None:
        """Also by the module's dotted name."""
        ending = "/" + environment.replace(".", "/") + ".py"
        named = (name for name, paths in self.environments.items() if f"/{paths[0]}".endswith(ending))
        return super().spelling(environment) or next(named, None)

    def lay_out(self, environment: str) -> Sequence[Stack]:
        names: Namespace = {}
        imported: dict[str, Namespace] = {}
        for path in self.environments.get(environment, ())[:1]:
            _run(self.files, path, names, imported)
            for each in (path, *imported):
                _doubt_readers(names, each, self.files.text(each))
        return [Stack(DJANGO, self.label, [_layer("settings module", names)])] if names else []


class Classes(Unit):
    role = "program"

    def __init__(self, files: Files, path: str) -> None:
        super().__init__(files, DJANGO, _project_of(files, path))
        self._path = path
        self._classes: dict[str, str] = {}
        text = files.text(path)
        bases = {name: re.findall(r"[\w.]+", listed) for name, listed in _CLASS.findall(text)}
        for name in bases if _HAS_SETTINGS.search(text) else ():
            parents = [each for each in bases[name] if each in self._classes.values()]
            is_root = not self._classes and any(map(_SETTINGS_CLASS.search, (name, *bases[name])))
            if parents or (is_root and any(name in others for others in bases.values())):
                environment = DEFAULT if is_root else re.sub("(?<=.)(?:Config(?:uration)?|Settings)$", "", name)
                self._classes[environment] = name
                self.add(environment, path)

    def has_variants(self) -> bool:
        """A lone subclass that only adds settings is how one program's settings are split, and no environment."""
        _, *parts = _CLASS.split(self.files.text(self._path))
        sets = {name: set(_HAS_SETTINGS.findall(body)) for name, body in zip(parts[::3], parts[2::3], strict=True)}
        base, *others = [sets[name] for name in self._classes.values()] or [set()]
        return (len(others) > 1 and any([base, *others])) or any(base & each for each in others)

    def spelling(self, environment: str) -> str | None:
        named = (name for name, own in self._classes.items() if own == environment)
        return super().spelling(environment) or next(named, None)

    def owners(self, path: str, line: int) -> list[str]:
        above = _CLASS.findall("\n".join(self.files.text(path).split("\n")[:line])) if path == self._path else ()
        return [name for name, own in self._classes.items() if above and own == above[-1][0]]

    def lay_out(self, environment: str) -> Sequence[Stack]:
        if environment not in self._classes:
            return []
        text = self.files.text(self._path)
        if isinstance(line := parsed(text), int):
            layer = Layer("settings class", {}, self.files.report(self._path, line, "this is not valid Python"))
        else:
            layer = _class_layer(self._path, text, self._classes[environment])
        return [Stack(DJANGO, self.label, [layer])]


@lru_cache(maxsize=64)
def _class_layer(path: str, text: str, name: str) -> Layer:
    bodies = _class_bodies(path, text)
    names: Namespace = {}
    for each in reversed(list(_lineage(name, {name: bases for name, (bases, _) in bodies.items()}))):
        own = bodies[each][1] if each in bodies else {}
        for key in [key for key in names if "." in key and key not in own and key.partition(".")[0] in own]:
            whole = own[key.partition(".")[0]][-1]
            names[key] = [*names[key], Source(key, None, path, whole.line, doubt_about_items(whole))]
        for key, chain in own.items():
            names[key] = [*names.get(key, ()), *chain]
    return _layer("settings class", names)


@lru_cache(maxsize=8)
def _class_bodies(path: str, text: str) -> dict[str, tuple[list[str], Namespace]]:
    tree, bodies = parsed(text), {}
    statements = [] if isinstance(tree, int) else tree.body
    module: Namespace = {}
    Assigner(path, module, {}, lambda *_: None).run(statements)
    for node in statements:
        if isinstance(node, ast.ClassDef):
            own: Namespace = {}
            Assigner(path, own, module, lambda *_: None).run(node.body)
            bodies[node.name] = ([ast.unparse(base) for base in node.bases], own)
        else:
            for owner, name in _attributes_set(node):
                if owner in bodies:
                    Assigner(path, bodies[owner][1], module, lambda *_: None).change(name, node.lineno)
    return bodies


def _attributes_set(statement: ast.stmt) -> Iterator[tuple[str, str]]:
    """As `Config.LIMIT = 5` and `Config.LIMITS["a"] = 5` do, each with its owner."""
    for target in (each for each in ast.walk(statement) if isinstance(getattr(each, "ctx", None), ast.Store)):
        for node in ast.walk(target):
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                yield node.value.id, node.attr


def _lineage(name: str, bases: dict[str, list[str]]) -> Iterator[str]:
    """Python's order of lookup, which Python works out for empty stand-ins."""
    made: dict[str, type] = {}
    for each, parents in bases.items():
        try:
            made[each] = type(each, tuple(made[parent] for parent in parents if parent in made), {})
        except TypeError:
            made[each] = type(each, (), {})
    return (each.__name__ for each in made[name].__mro__[:-1]) if name in made else iter(())
