"""The user's settings, from `.ctx-lsp.toml` or `[tool.ctx-lsp]` in `pyproject.toml`."""

import difflib
import math
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from ctx_lsp.model.errors import UserError
from ctx_lsp.model.ranking import IDLE_KEYS, Ranking
from ctx_lsp.model.settings import Rule, Severity
from ctx_lsp.text.decoding import decode_text
from ctx_lsp.text.positions import unify_line_ends

CONFIG_FILES = (".ctx-lsp.toml", "pyproject.toml")
DEFAULT_ENCODING = "utf-8-sig"
RULE_OFF = "off"

T = TypeVar("T")
Globs = tuple[str, ...]
Parser = Callable[[Any, str], T]


@dataclass(frozen=True)
class ConflictConfig:
    severity: Mapping[str, str] = field(default_factory=dict)
    exclude: Globs = ()
    same: tuple[tuple[str, ...], ...] = ()
    different: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class Config:
    namespace: str = "local"
    include: Globs = ()
    exclude: Globs = ()
    logs: Globs = ()
    max_commits: int = 200
    encodings: Mapping[str, str] = field(default_factory=dict)
    scopes: Mapping[str, Globs] = field(default_factory=dict)
    synonyms: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    ranking: Ranking = field(default_factory=Ranking)
    conflicts: ConflictConfig = field(default_factory=ConflictConfig)

    def encoding_of(self, path: str) -> str:
        return next((name for glob, name in self.encodings.items() if matches((glob,), path)), DEFAULT_ENCODING)


def matches(globs: Globs, path: str) -> bool:
    """Whether `path` matches the patterns, which are written as in `.gitignore`."""
    return bool(globs) and _compiled(globs)(path)


@cache
def _compiled(globs: Globs) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec  # Slow to import, and most workspaces set no patterns.

    return GitIgnoreSpec.from_lines(globs).match_file


def load_config(root: Path) -> Config:
    """Raises `UserError`, naming file and key, for settings that cannot be used."""
    own, pyproject = (root / name for name in CONFIG_FILES)
    path = own if own.is_file() else pyproject
    if not path.is_file():
        return Config()
    try:
        text = unify_line_ends(decode_text(path.read_bytes()))
        if path == own:
            return _CONFIG(tomllib.loads(text), "")
        # A broken pyproject.toml that does not configure this tool must not stop it.
        if not re.search(r"""tool\s*\.\s*["']?ctx-lsp""", text):
            return Config()
        return _CONFIG(tomllib.loads(text).get("tool", {}).get("ctx-lsp", {}), "tool.ctx-lsp")
    except (OSError, ValueError) as error:
        raise UserError(f"{path.name}: {error}; correct the file") from error


def _expect(holds: bool, key: str, expected: str, value: Any) -> None:
    if not holds:
        raise ValueError(f"{key} must be {expected}, not {value!r}")


def _text(value: Any, key: str) -> str:
    _expect(isinstance(value, str) and bool(value.strip()), key, "a string that is not empty", value)
    return str(value)


def _namespace(value: Any, key: str) -> str:
    _expect(bool(re.fullmatch(r"[\w.-]+", _text(value, key))), key, "letters, digits, '.', '_' and '-'", value)
    return str(value)


def _count(value: Any, key: str) -> int:
    _expect(type(value) is int and value >= 0, key, "a whole number, 0 or more", value)
    return int(value)


def _weight(value: Any, key: str) -> float:
    _expect(type(value) in (int, float) and 0 <= value < math.inf, key, "a number, 0 or more", value)
    return float(value)


def _share(value: Any, key: str) -> float:
    _expect(_weight(value, key) <= 1, key, "a number from 0 to 1", value)
    return float(value)


def _encoding(value: Any, key: str) -> str:
    try:
        b"\0\0\0\0".decode(_text(value, key), "replace")
    except LookupError:
        _expect(False, key, 'a text encoding such as "gbk"', value)
    return str(value)


def _severity(value: Any, key: str) -> str:
    choices = (*Severity, RULE_OFF)
    _expect(value in choices, key, f"one of {', '.join(choices)}", value)
    return str(value)


def _list_of(item: Parser[T]) -> Parser[tuple[T, ...]]:
    def parse(value: Any, key: str) -> tuple[T, ...]:
        _expect(isinstance(value, list), key, "a list", value)
        return tuple(item(element, f"{key}[{index}]") for index, element in enumerate(value))

    return parse


def _globs(value: Any, key: str) -> Globs:
    globs = _list_of(_text)(value, key)
    try:
        _compiled(globs)
    except (ValueError, re.error):
        _expect(False, key, "patterns as in .gitignore", value)
    return globs


def _names(value: Any, key: str) -> tuple[str, ...]:
    names = _list_of(_text)(value, key)
    _expect(len(names) >= 2, key, "a list of two or more names", value)
    return names


def _table_of(item: Parser[T]) -> Parser[dict[str, T]]:
    def parse(value: Any, key: str) -> dict[str, T]:
        _expect(isinstance(value, dict), key, "a table", value)
        return {name: item(element, f"{key}.{name}") for name, element in value.items()}

    return parse


def _record(build: Callable[..., T], parsers: Mapping[str, Parser[Any]]) -> Parser[T]:
    def parse(value: Any, key: str) -> T:
        _expect(isinstance(value, dict), key, "a table", value)
        prefix = f"{key}." if key else ""
        for name in value:
            if name not in parsers:
                choices = difflib.get_close_matches(name, parsers, 1) or parsers
                raise ValueError(f"unknown key {prefix}{name} (expected {', '.join(choices)})")
        return build(**{name: parsers[name](element, prefix + name) for name, element in value.items()})

    return parse


_CONFIG = _record(
    Config,
    {
        "namespace": _namespace,
        "include": _globs,
        "exclude": _globs,
        "logs": _globs,
        "max_commits": _count,
        "encodings": _table_of(_encoding),
        "scopes": _table_of(_globs),
        "synonyms": _table_of(_list_of(_text)),
        "ranking": _record(
            lambda **weights: Ranking(**{name: value for name, value in weights.items() if name not in IDLE_KEYS}),
            dict.fromkeys([*(weight.name for weight in fields(Ranking)), *IDLE_KEYS], _weight) | {"b": _share},
        ),
        "conflicts": _record(
            ConflictConfig,
            {
                "severity": _record(dict, {rule.value: _severity for rule in Rule}),
                "exclude": _globs,
                "same": _list_of(_names),
                "different": _list_of(_names),
            },
        ),
    },
)
