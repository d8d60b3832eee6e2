"""Environments, and the value that a setting has in each."""

from typing import NamedTuple

from ctx_lsp.model.files import Problem

DEFAULT = "default"
"""The environment of the base files, when none is chosen."""


class Placeholder(NamedTuple):
    name: str
    operator: str = ""
    """As in a shell: `-`, `:-`, `+`, `:+`, or empty where the name must be set."""
    word: tuple["str | Placeholder", ...] = ()


Parts = tuple[str | Placeholder, ...]


class Source(NamedTuple):
    """A line that gives a setting a value, takes it away, or makes it unknown."""

    name: str
    """Empty where it may set any name, as a file that is missing may."""
    value: str | None
    """Unquoted. None where the setting is unknown or left without a value."""
    path: str
    line: int
    doubt: str = ""
    """Why the value is unknown."""
    layer: str = ""
    via: tuple[tuple[str, int], ...] = ()
    """The other lines that the value passes through or is made of."""
    parts: Parts = ()
    """Where the value has placeholders that are still to be filled."""

    def doubted(self, doubt: str) -> "Source":
        return self._replace(value=None, doubt=doubt, parts=())


class InForce(NamedTuple):
    """What a setting is in one environment, for one of its services, containers or applications."""

    environment: str
    target: str
    winner: Source
    overridden: tuple[Source, ...]
    """The strongest first."""


class Environment(NamedTuple):
    name: str
    platforms: tuple[str, ...]
    files: tuple[str, ...]
    """Those that make it differ from the others."""


class Values(NamedTuple):
    name: str
    in_force: tuple[InForce, ...]
    problems: tuple[Problem, ...] = ()
