"""Whether a key or its value is being typed at the cursor."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from ctx_lsp.analysis.graph.cursor import language_of
from ctx_lsp.analysis.keys.nesting import sections_at
from ctx_lsp.analysis.keys.read_sites import REACH, read_site
from ctx_lsp.analysis.platforms.charts import is_named_for_values
from ctx_lsp.config import Idiom
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.text.key_paths import Steps, below_a_node, lists_variables, own_sections, split_key


class Wanted(Enum):
    VARIABLE = auto()
    BUILD_OPTION = auto()
    KCONFIG_SYMBOL = auto()
    """A build option without `CONFIG_`."""
    CHART_VALUE = auto()
    KEY = auto()
    """Any but a variable."""
    ANY = auto()


class Slot(NamedTuple):
    wanted: Wanted
    typed: str
    """From its start to the cursor."""
    sections: Steps = ()
    is_entry: bool = False
    """The file sets the key here."""
    by_step: bool = False
    """The file nests its keys, so one step is typed at a time."""
    value_of: str = ""
    """Where a value is typed, its key."""
    reader: str = ""
    """Of a call or a lookup that reads settings only if the project has reads like it."""
    needs_quotes: bool = False
    """Around a value that is text."""


_NAME = r"[\w.:/-]*+"
_IN_A_STRING = re.compile(rf"""["'`]({_NAME})$""")
_PLACEHOLDER = re.compile(r"\$\{(?:env[:.])?([\w.-]*+)$")
_SHELL_VARIABLE = re.compile(r"(?:\$\{|\$(?=\w)|\bexport\s++)(\w*+)$")
_MEMBER = re.compile(r"\b(?:process|import\.meta|Bun)\.env[?!]?\.(\w*+)$")
_BUILD_OPTION = re.compile(r"(?<![\w.])(CONFIG_\w*+)$")
_CHART_VALUE = re.compile(r"\.Values((?:\.\w++)*)\.(\w*+)$")
_KCONFIG_SYMBOL = re.compile(r"\s*+(?:depends on|select|imply|if|default\b.*\bif)\b.*?(?<![\w$])(\w*+)$")
_KCONFIG_FRAGMENT = re.compile(r"(?:^|/)(?:(?:prj|overlay)[^/]*\.conf|boards/.+\.conf|[^/]*(?:sdk|def)config[^/]*)$")
_FILE_OF_A_PLATFORM = re.compile(r"compose[^/]*$|/templates/|\.(?:tf|service)$")
_LINES_OF_A_HEAD = 40
_VALUE = r"""["']?(?P<value>[\w.+-]*+)"""
_ASSIGNMENT = rf"""\s*+(?:export\s++)?["']?(?P<key>[\w.-]*+)(?:["']?\s*+[=:]\s*+{_VALUE})?$"""
_ENTRIES = {
    format: re.compile(pattern)
    for formats, pattern in {
        ("dotenv", "properties", "ini", "toml", "hcl"): _ASSIGNMENT,
        ("dockerfile",): rf"\s*+(?i:ENV|ARG)\s++(?:\S++\s++)*?(?P<key>\w*+)(?:={_VALUE})?$",
        ("yaml",): rf"""(?:\s*+(?:-\s++(?P<named>name:\s++)?)?|.*[{{,]\s*+(?=.*+(?<!\}}))(?P<flow>))["']?"""
        rf"""(?P<key>[\w.-]*+)(?:(?:["']?:\s++|=){_VALUE})?$""",
        ("json",): rf"""(?:.*[{{,])?\s*+"(?P<key>[\w.:-]*+)(?:"\s*+:\s*+{_VALUE})?$""",
        ("xml",): rf""".*(?:<name>|\b(?:key|name)="|(?P<tag><))(?P<key>[\w.:-]*+)"""
        rf"""(?:(?:>|"\s++value="|</name>\s*+<value>){_VALUE})?$""",
    }.items()
    for format in formats
}
_NESTED = ("yaml", "json", "xml", "toml", "ini", "hcl")


def slot_at(file: FileInfo, lines: Sequence[str], line: int, column: int, idioms: Sequence[Idiom]) -> Slot | None:
    before = lines[line - 1][: column - 1][-REACH:]
    if file.format in ("yaml", "helm") and (found := _CHART_VALUE.search(before)):
        return Slot(Wanted.CHART_VALUE, found[2], split_key(found[1]), by_step=True)
    if file.format == "kconfig":
        found = _KCONFIG_SYMBOL.match(before)
        return Slot(Wanted.KCONFIG_SYMBOL, found[1]) if found else None
    if file.format in ("c", "cpp", "cmake", "make") and (found := _BUILD_OPTION.search(before)):
        return Slot(Wanted.BUILD_OPTION, found[1])
    if file.format == "shell":
        found = _SHELL_VARIABLE.search(before)
        return Slot(Wanted.VARIABLE, found[1]) if found else None
    if language_of(file):
        return _in_code(file, "\n".join([*lines[max(line - 3, 0) : line - 1], before]), idioms)
    if file.format in _ENTRIES and (found := _PLACEHOLDER.search(before)):
        is_shell = file.format in ("dotenv", "dockerfile") or file.purpose in (Purpose.DEPLOYMENT, Purpose.TOOLING)
        return Slot(Wanted.VARIABLE if is_shell else Wanted.ANY, found[1])
    found = _ENTRIES[file.format].match(before) if file.format in _ENTRIES else None
    return _in_config(file, lines, line, column, found) if found else None


def _in_code(file: FileInfo, before: str, idioms: Sequence[Idiom]) -> Slot | None:
    if found := _MEMBER.search(before):
        return Slot(Wanted.VARIABLE, found[1])
    if (found := _PLACEHOLDER.search(before)) and re.search(r'@\w++\([^()]*"[^"\n]*$', before):
        return Slot(Wanted.ANY, found[1])
    found = _IN_A_STRING.search(before)
    if found is None or (site := read_site(before[: found.start()], idioms)) is None:
        return None
    # Spring's `Environment` holds every key.
    is_variable = site.reads_variables and "propert" not in site.reader.lower()
    sections = tuple(step for section in site.sections for step in split_key(section))
    wanted = Wanted.VARIABLE if is_variable else Wanted.KEY if sections else Wanted.ANY
    by_step = before[: found.start()].rstrip().endswith("[") and file.format != "csharp"
    return Slot(wanted, found[1], sections, by_step=by_step, reader="" if site.is_certain else site.reader)


def _in_config(file: FileInfo, lines: Sequence[str], line: int, column: int, found: re.Match[str]) -> Slot | None:
    key, value, marks = found["key"], found["value"], found.groupdict()
    start = column - (found.end() - found.start("key"))
    around = sections_at(lines, line, start, file.format in ("ini", "toml")) if file.format in _NESTED else ()
    is_flat = bool(marks.get("named")) or (file.format == "xml" and not marks["tag"])
    sections = () if is_flat else own_sections(below_a_node(around), "", file.format)
    if _KCONFIG_FRAGMENT.search(file.path) or key.startswith("CONFIG_"):
        wanted, sections = Wanted.BUILD_OPTION, ()
    elif file.format in ("dotenv", "dockerfile") or lists_variables(around) or _is_config_map(file, around):
        wanted, sections = Wanted.VARIABLE, ()
    elif marks.get("named") or (marks.get("flow") is not None and "{" not in found.string):
        return None
    elif is_named_for_values(file.path):
        wanted, sections = Wanted.CHART_VALUE, around
    elif file.purpose in (Purpose.TOOLING, Purpose.DATA) or (sections == around and _is_a_platforms(file, lines)):
        return None
    else:
        wanted = Wanted.KEY
    by_step = wanted is Wanted.CHART_VALUE or (wanted is Wanted.KEY and file.format in _NESTED and not is_flat)
    if value is None:
        return Slot(wanted, key, sections, True, by_step)
    needs_quotes = file.format in ("json", "toml", "hcl") and found.string[found.start("value") - 1] not in "\"'"
    return Slot(wanted, value, sections, True, by_step, value_of=key, needs_quotes=needs_quotes) if key else None


def _is_a_platforms(file: FileInfo, lines: Sequence[str]) -> bool:
    """Among the files of a deployment are also the program's own config files."""
    is_a_manifest = any(line.startswith(("apiVersion:", "kind:", "services:")) for line in lines[:_LINES_OF_A_HEAD])
    return file.purpose == Purpose.DEPLOYMENT and (is_a_manifest or bool(_FILE_OF_A_PLATFORM.search(file.path)))


def _is_config_map(file: FileInfo, around: Steps) -> bool:
    return file.purpose == Purpose.DEPLOYMENT and around in (("data",), ("stringData",))
