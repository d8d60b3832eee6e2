"""The programming languages. Each is a folder of data in `extract/languages/`, and this is its `language.toml`."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ctx_lsp.model.resources import PACKAGE_DIR

LANGUAGES_DIR = PACKAGE_DIR / "extract" / "languages"


class Language(NamedTuple):
    grammar: str
    """`module:function` of its tree-sitter wheel, which is imported when a file first needs it."""
    suffixes: Sequence[str]
    comment: str
    """What starts a comment that runs to the end of the line."""
    queries: Sequence[str]
    """The folders whose `symbols.scm` and `claims.scm` it runs. The first names its family, which shares constants."""
    nodes: Mapping[str, Sequence[str]] = {}
    """Its grammar's names for each kind of node that `extract/code/claims/nodes.py` lists."""
    test_marks: Sequence[str] = ()
    """Text that only a file of tests holds: a framework's syntax, since a service may have a `test_connection`."""
    nests_tests: bool = False
    """Tests are callbacks within callbacks, so a file of them is read at every depth."""
    implicit_this: bool = False
    """A bare name in a method may be a field."""
    has_expressions: bool = True
    """A value is an expression. Otherwise it is a word, as in a shell."""
    fixed_types: bool = False
    """Whole numbers divide to whole numbers and take no fraction, and single quotes hold a character."""
    leading_zero: str = ""
    """`octal` or `decimal`, where `010` is a number."""
    largest_literal: int | None = None
    long_string: str = ""
    """What opens and closes a string of several lines."""
    interpolates: str = ""
    """What starts an expression inside double quotes."""
    lookups: Sequence[str] = ()
    """Patterns whose group `key` is a setting that its frameworks read without a call."""
    embedded: str = ""
    """For code inside markup, a pattern whose first group is the code."""


LANGUAGES = {
    file.parent.name: Language(**tomllib.loads(file.read_text("utf-8")))
    for file in sorted(LANGUAGES_DIR.glob("*/language.toml"))
}


def languages_where(holds: Callable[[Language], object]) -> tuple[str, ...]:
    return tuple(name for name, language in LANGUAGES.items() if holds(language))
