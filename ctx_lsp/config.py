"""The user's settings, from `.ctx-lsp.toml` or `[tool.ctx-lsp]` in `pyproject.toml`."""

import math
import os
import re
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Annotated

from ctx_lsp.model.constraints import Must, Table
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.files import CHOOSABLE_FORMATS
from ctx_lsp.model.ranking import IDLE_KEYS, Ranking
from ctx_lsp.model.settings import Rule, Severity
from ctx_lsp.text.decoding import decode_text
from ctx_lsp.text.positions import unify_line_ends

CONFIG_FILES = (".ctx-lsp.toml", "pyproject.toml")
DEFAULT_ENCODING = "utf-8-sig"
RULE_OFF = "off"
KEY_IN_CHAIN, KEY_ASSIGNED = ".", "="
"""An idiom's key where it is no argument: `read("port").otherwise(80)`, and `port = Field(80)`."""
_LIKE_OWN_FILE = re.compile(r"\.?ctx[_-]?lsp\.toml(?:\.txt)?", re.IGNORECASE)


def _are_patterns(globs: list[str]) -> bool:
    try:
        _compiled(tuple(globs))
    except (ValueError, re.error):
        return False
    return True


def _is_encoding(name: str) -> bool:
    try:
        b"\0\0\0\0".decode(name, "replace")
    except LookupError:
        return False
    return True


def _is_argument(value: object) -> bool:
    return value >= 1 if type(value) is int else isinstance(value, str) and value.isidentifier()


def _is_unit(name: str) -> bool:
    from ctx_lsp.text.values.units import unit_named  # Slow to import, and most workspaces name no unit.

    return unit_named(name) is not None


def _ranking(weights: dict[str, float]) -> Ranking:
    return Ranking(**{name: weight for name, weight in weights.items() if name not in IDLE_KEYS})


_SEVERITIES = (*Severity, RULE_OFF)
Filled = Annotated[str, Must("a string that is not empty", lambda value: isinstance(value, str) and value.strip())]
Namespace = Annotated[Filled, Must("letters, digits, '.', '_' and '-'", re.compile(r"[\w.-]+").fullmatch)]
Encoding = Annotated[Filled, Must('a text encoding such as "gbk"', _is_encoding)]
Format = Annotated[str, Must(f"one of {', '.join(CHOOSABLE_FORMATS)}", CHOOSABLE_FORMATS.__contains__)]
Level = Annotated[str, Must(f"one of {', '.join(_SEVERITIES)}", _SEVERITIES.__contains__)]
Count = Annotated[int, Must("a whole number, 0 or more", lambda value: type(value) is int and value >= 0)]
Weight = Annotated[
    float, Must("a number, 0 or more", lambda value: type(value) in (int, float) and 0 <= value < math.inf)
]
Share = Annotated[Weight, Must("a number from 0 to 1", lambda value: value <= 1)]
Globs = Annotated[tuple[Filled, ...], Must("patterns as in .gitignore", _are_patterns)]
Names = Annotated[tuple[Filled, ...], Must("a list of two or more names", lambda names: len(names) >= 2)]
_CALLEE = r"(?!\d)\w+(?:(?:\.|::|->)\w+)*"
Callee = Annotated[
    Filled, Must("the name of a function or macro", re.compile(rf"{_CALLEE}(?:\s*\|\s*{_CALLEE})*").fullmatch)
]
Argument = Annotated[str, Must("a position from 1, or the name of an argument", _is_argument)]
UnitName = Annotated[Filled, Must('a unit such as "ms", "s" or "bytes"', _is_unit)]
KeyPlace = Annotated[
    str,
    Must(
        f'a position from 1, the name of an argument, "{KEY_IN_CHAIN}" or "{KEY_ASSIGNED}"',
        lambda value: value in (KEY_IN_CHAIN, KEY_ASSIGNED) or _is_argument(value),
    ),
]
_WEIGHTS = dict.fromkeys([*(weight.name for weight in fields(Ranking)), *IDLE_KEYS], Weight)
Weights = Annotated[Ranking, Table({**_WEIGHTS, "b": Share}, _ranking)]
Levels = Annotated[Mapping[str, str], Table({rule.value: Level for rule in Rule})]


@dataclass(frozen=True)
class ConflictConfig:
    severity: Levels = field(default_factory=dict)
    exclude: Globs = ()
    same: tuple[Names, ...] = ()
    different: tuple[Names, ...] = ()


@dataclass(frozen=True)
class Idiom:
    """A call that reads or declares a setting; or, with `unit`, one whose `argument` is a quantity in that unit."""

    call: Callee
    key: KeyPlace = "1"
    default: Argument = "2"
    unit: UnitName = ""
    argument: Argument = "1"

    @property
    def callees(self) -> list[str]:
        return self.call.replace("|", " ").split()


@dataclass(frozen=True)
class ListedEnvironment:
    files: Annotated[tuple[Filled, ...], Must("a list of one or more files", bool)]
    """A later one overrides an earlier one."""


@dataclass(frozen=True)
class Config:
    namespace: Namespace = "local"
    include: Globs = ()
    exclude: Globs = ()
    logs: Globs = ()
    max_commits: Count = 200
    encodings: Mapping[str, Encoding] = field(default_factory=dict)
    formats: Mapping[str, Format] = field(default_factory=dict)
    scopes: Mapping[str, Globs] = field(default_factory=dict)
    synonyms: Mapping[str, tuple[Filled, ...]] = field(default_factory=dict)
    ranking: Weights = field(default_factory=Ranking)
    conflicts: ConflictConfig = field(default_factory=ConflictConfig)
    idioms: tuple[Idiom, ...] = ()
    environments: Mapping[str, ListedEnvironment] = field(default_factory=dict)

    @property
    def reading_idioms(self) -> tuple[Idiom, ...]:
        return tuple(idiom for idiom in self.idioms if not idiom.unit)

    def encoding_of(self, path: str) -> str:
        return next((name for glob, name in self.encodings.items() if matches((glob,), path)), DEFAULT_ENCODING)

    def format_of(self, path: str) -> str:
        """Empty where the file's name and text decide."""
        return next((name for glob, name in self.formats.items() if matches((glob,), path)), "")


def matches(globs: Globs, path: str) -> bool:
    """Whether `path` matches the patterns, which are written as in `.gitignore`."""
    return bool(globs) and _compiled(globs)(path)


@cache
def _compiled(globs: Globs) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec  # Slow to import, and most workspaces set no patterns.

    return GitIgnoreSpec.from_lines(map(_as_pattern, globs)).match_file


def _as_pattern(glob: str) -> str:
    """Git would match nothing with a path as a shell or Windows writes it."""
    return re.sub(r"^(!?)\./", r"\1/", re.sub(r"\\(?=[\w.*]|$)", "/", glob))


def load_config(root: Path) -> Config:
    """Raises `UserError`, naming file and key, for settings that cannot be used."""
    own, pyproject = (root / name for name in CONFIG_FILES)
    path = own if own.is_file() else pyproject
    if path != own and (misnamed := _misnamed_settings(root)):
        raise UserError(f"{misnamed} is not read under that name; rename it to {own.name}")
    if not path.is_file():
        return Config()
    text = ""
    try:
        text = unify_line_ends(decode_text(path.read_bytes()))
        if path == own:
            return _structured(tomllib.loads(text), "")
        # A broken pyproject.toml that does not configure this tool must not stop it.
        if not re.search(r"""tool\s*\.\s*["']?ctx-lsp""", text):
            if table := re.search(r"(?im)^\s*\[+\s*(tool\.ctx[_-]?lsp)\s*[.\]]", text):
                raise ValueError(f"[{table[1]}] is not read; its name must be [tool.ctx-lsp]")
            return Config()
        return _structured(tomllib.loads(text).get("tool", {}).get("ctx-lsp", {}), "tool.ctx-lsp")
    except (OSError, ValueError) as error:
        raise UserError(f"{path.name}{_line_of_idiom(text, str(error))}: {error}; correct the file") from error


def _misnamed_settings(root: Path) -> str | None:
    with suppress(OSError):
        return min(filter(_LIKE_OWN_FILE.fullmatch, os.listdir(root)), default=None)
    return None


def _line_of_idiom(text: str, message: str) -> str:
    """Rows look alike, so a row's number alone is hard to find."""
    row = re.search(r"\bidioms\[(\d+)\]", message)
    starts = [found.start() for found in re.finditer(r"(?m)^[ \t]*\[\[.*\bidioms\W*\]\]|\{(?=[^{}]*\bcall\b)", text)]
    return f":{text.count(chr(10), 0, starts[int(row[1])]) + 1}" if row and int(row[1]) < len(starts) else ""


def _structured(table: object, key: str) -> Config:
    from ctx_lsp.text.structuring import structure  # Slow to import, and most workspaces have no settings.

    return structure(table, Config, key)
