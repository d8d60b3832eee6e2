"""What a reference seeks and what a file offers. Each follows from one file alone."""

import posixpath
from enum import IntEnum
from typing import NamedTuple


class Way(IntEnum):
    """How a file points at something. schema/graph.sql knows these numbers."""

    IMPORT = 0
    TEST_NAME = 1
    PATH = 2
    TICKET = 3


class Reach(IntEnum):
    """What must hold of the folder that an offered key leaves out. schema/graph.sql knows these numbers."""

    ANY = 0
    IMPORT_ROOT = 1
    """It is not a Python package."""
    SCRIPT_FOLDER = 2
    """It is not a Python package, and the importing file lies in or below it."""
    MANIFEST = 3
    """The importing file lies in or below it. Of several lines that fit equally well, the first answers."""
    GO_MODULE = 4
    """It is the root or holds a go.mod. Every file of the package answers."""
    PACKAGE = 5
    """Nothing. Every file of the package answers."""


class Seek(NamedTuple):
    way: Way
    line: int
    written: str
    keys: tuple[str, ...]
    """The first that something offers decides."""
    detail: str = ""


class Offer(NamedTuple):
    key: str
    ordinal: int = 0
    """The region that answers."""
    reach: Reach = Reach.ANY
    cut: int = 0
    """The length of the folder that the key leaves out."""


def exact_key(path: str) -> str:
    return f"={path}"


def suffix_key(suffix: str) -> str:
    return f"~{suffix}"


def suffixes(path: str) -> list[str]:
    """The path, then without its first step, and so on."""
    steps = path.split("/")
    return ["/".join(steps[start:]) for start in range(len(steps))]


def beside(path: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(path.rpartition("/")[0], relative))


def without_extension(path: str) -> str:
    return posixpath.splitext(path)[0]
