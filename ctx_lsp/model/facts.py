"""What one file says, independent of where it is and of every other file.

Facts are named tuples because a cold build makes, pickles and stores millions of them.
"""

from enum import IntEnum, StrEnum
from typing import NamedTuple


class Span(NamedTuple):
    """Lines and columns start at 1. Columns count code points, and the end column is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int

    def holds(self, line: int, column: int) -> bool:
        """Whether a cursor is inside the span or touches its end."""
        return (self.line, self.column) <= (line, column) <= (self.end_line, self.end_column)


class ContextType(StrEnum):
    SOURCE_CODE = "source_code"
    CONFIG = "config_schema"
    DOCUMENTATION = "documentation"
    TEST = "test_case"
    BUILD_LOG = "build_log"
    COMMIT = "commit"


class Kind(StrEnum):
    FILE = "file"
    CHUNK = "chunk"
    MODULE = "module"
    TYPE = "type"
    FUNCTION = "function"
    METHOD = "method"
    FIELD = "field"
    VARIABLE = "variable"
    CONSTANT = "constant"
    MACRO = "macro"
    ENUM_MEMBER = "enum_member"
    TABLE = "table"
    KEY = "key"
    DEPENDENCY = "dependency"
    SECTION = "section"
    FAILURE = "failure"
    COMMIT = "commit"
    DESCRIBED = "described"


class Region(NamedTuple):
    """A named run of lines. It becomes a context; a line belongs to the innermost region around it."""

    kind: str
    name: str
    qualified_name: str
    line: int
    """The first line, which is that of the comment above where there is one."""
    end_line: int
    name_line: int
    name_column: int
    type: str = ""
    """A `ContextType` where it is not the file's, as for a test inside a source file."""
    tags: tuple[str, ...] = ()
    """Tags beyond those that follow from the name and the claims."""


class Form(StrEnum):
    """How a claim is written. Its role also depends on the file, and is decided by the analysis."""

    CONSTANT = "constant"
    """A named constant or macro."""
    READ = "read"
    """Code reads or declares a key; the value is its fallback."""
    INITIAL = "initial"
    """A field, property or parameter starts with this value."""
    ARGUMENT = "argument"
    """A literal goes to a setter or a named parameter."""
    ENTRY = "entry"
    """A config file sets a key."""
    DECLARED = "declared"
    """A config file declares a default: Kconfig, a schema, a `default` attribute, a seed row."""
    COMMENTED = "commented"
    """A commented-out setting."""
    DOCUMENTED = "documented"
    """A doc or comment describes a key; the value is the default that it states, if any."""
    EXAMPLE = "example"
    BOUND = "bound"
    LISTED = "listed"
    """A number beside a name in a doc's table, which does not say what its numbers are."""
    ROW = "row"
    """The key of a row of a table in code. Its cells are read when a doc shares the table's keys."""
    PARAMETER = "parameter"
    """A function takes a quantity, which a call may give by position. The last qualifier is the function."""


class Trait(IntEnum):
    """The bits of `Claim.traits`. As an `IntFlag`, each `&` would cost as much as ten calls."""

    CONDITIONAL = 1
    """One of several alternatives, or valid only under a condition."""
    INDIRECT = 2
    """The name is a constant that holds the key, not the key."""
    LOOSE = 4
    """The name was inferred from prose, so a wrong pairing is more likely."""
    GUARDED = 8
    """Code uses the value only when nothing else was set: `if x == 0`, `x or 30`, `#ifndef`."""
    PARTIAL = 16
    """The key is completed at run time, as in `prefix + ".timeout"`."""
    TEST = 32
    """It stands in a test section of a file that is not a test."""
    STARTING = 64
    """An object starts with it: a field's initialiser, a constructor's assignment, a table of defaults."""
    PARAMETER = 128
    """The default of a function's parameter, or what the function's own comment says of it."""
    FLAG = 256
    """The place declares the key, as a command-line flag or a schema does, and doesn't only read it."""
    SECONDARY = 512
    """A fallback for a setting that was already read, as in `settings.LIMIT or 100`; or a declared default that holds
    only in some builds, with no other beside it."""
    PREFIXED = 1024
    """Most names around it start with the same word, which then says nothing about the setting."""
    SUFFIXED = 2048
    """Several names around it end with the same word, such as `PIN`, which a doc's table gives once, in its header."""
    OPTIONAL = 4096
    """It is undefined in some builds: an option that depends on others, or a macro under `#if`."""


class Claim(NamedTuple):
    """What one place says about a setting."""

    name: str
    """The key or identifier as written, without quotes or markup. In nested config, the last step."""
    form: str
    name_span: Span
    value: str | None = None
    """The value as written: with its quotes and its unit, without markup. None where the place gives none."""
    value_span: Span | None = None
    qualifiers: tuple[str, ...] = ()
    """Enclosing keys, elements, headings or types, outermost first."""
    unit: str = ""
    """A unit stated apart from the value and the name: `unit="ms"`, "in seconds", `单位为秒`."""
    note: str = ""
    """The doc's own sentence, or the comment at the key."""
    aliases: tuple[str, ...] = ()
    """Other names that the same place gives the setting: a short flag, an environment variable, a field."""
    traits: int = 0


class ReferenceKind(StrEnum):
    IMPORT = "import"
    """An import or include; the target is the module or path as written."""
    MENTION = "mention"
    """An identifier or key that prose names."""
    PATH = "path"
    """A file that a doc, log or commit names."""
    DECLARED = "declared"
    """A link that a descriptor states."""


class Reference(NamedTuple):
    kind: str
    target: str
    line: int
    detail: str = ""
    """For an import, the imported names with spaces between; for a path, the line in it; else the link's type."""


class Facts(NamedTuple):
    regions: tuple[Region, ...] = ()
    claims: tuple[Claim, ...] = ()
    references: tuple[Reference, ...] = ()
    problems: tuple[str, ...] = ()
    """Why the file was not read in full, as in "line 7: a tab indents this line; the rest was not read"."""
