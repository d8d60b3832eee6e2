"""Whether anything reads a key. Where no read is known, the text decides, and in doubt it says that something does."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from ctx_lsp.analysis.keys.entries import Entry, Family, steps_of
from ctx_lsp.analysis.keys.known import is_read_by_a_runtime
from ctx_lsp.analysis.keys.uses import Use, can_reach, uses_in, uses_like
from ctx_lsp.analysis.name_places import nearest_paths
from ctx_lsp.analysis.platforms.charts import chart_of, reads_a_chart
from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.store.name_lookup import paths_by_kind
from ctx_lsp.store.path_lookup import files_like
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.tokens import words
from ctx_lsp.text.words import split_identifier

_MAY_READ = (ContextType.SOURCE_CODE, ContextType.TEST, ContextType.CONFIG)
_FOR_A_FRAMEWORK = re.compile(r"(?:application|bootstrap|appsettings)[^/]*$|\.properties$")
_MAX_FILES = 100
_MAX_IN_A_FILE = 400
_COMMENT = re.compile(r"\s*(?://|/?\*|#(?!\s*(?:if|elif|define|\[))|--\s|;|<!--)")
_STARTS_A_NAME = re.compile(r"(?:(?<![\w-])(?:[Gg]et_?|[Ss]et_?|[Ii]s_?|-{1,2}D?)?|(?<=\W-))\Z", re.ASCII)
_GOES_ON = re.compile(r"\w|-[A-Za-z]", re.ASCII)
_INTERPOLATES = re.compile(r"(?i)(?:[$%@][{(]?[?!]?|\{\{[^{}]*|\benv[.:(\[][\"']?|\bsys:|key: *|\.fetch\(.)[\w.]*\Z")
_AS_A_KEY = re.compile(r"""(?i)(?:["'`$%{]|\benv\.|\bsettings\.)\Z""")
_NEAR_SETTINGS = "env OR environ OR getenv OR property OR config OR conf OR setting OR param OR parameter OR prefix"
_HOLE = r"(?:\$?\{[^{}\n]*\}|#\{[^{}\n]*\}|%[sdv]|\$\w+|\(?[.\[(\\][^\"'`\n]*)"
_TAKES_A_TABLE = re.compile(
    r"\b(?:to[A-Z]\w+|range|include|tpl|template|merge\w*|index|get|dig|pluck|keys|dict|deepCopy)\b"
)


class Mention(NamedTuple):
    file: FileInfo
    line: int
    before: str
    written: str
    after: str

    @property
    def is_a_key(self) -> bool:
        """Whether it is quoted, interpolated or taken from the environment, and no mere identifier."""
        return bool(_AS_A_KEY.search(self.before)) or self.file.type == ContextType.CONFIG

    @property
    def is_a_step(self) -> bool:
        """Whether it is only a part of a quoted dotted key."""
        return bool(
            re.search(r"""["'{][\w.:-]+[.:]\Z""", self.before) or (self.is_a_key and re.match(r"[.:]\w", self.after))
        )


def mentions(snapshot: Snapshot, name: str, near: FileInfo, in_docs: bool = False) -> Iterator[Mention]:
    """Where code, a script or a placeholder has the name's words, in any style. Or else where today's docs do."""
    wanted = split_identifier(name)
    if not wanted:
        return
    types = [ContextType.DOCUMENTATION] if in_docs else _MAY_READ
    for file in _files(snapshot, f'"{" ".join(words(name))}"', near, types):
        text = snapshot.text(file.path)
        for found in islice(_in_any_style(wanted).finditer(text), _MAX_IN_A_FILE):
            start, end = found.span()
            before, after = (
                text[max(start - 200, 0) : start].rpartition("\n")[2],
                text[end : end + 200].partition("\n")[0],
            )
            if _GOES_ON.match(after) or not _STARTS_A_NAME.search(before[-6:]) or split_identifier(found[0]) != wanted:
                continue
            is_only_set = file.type == ContextType.CONFIG and not _INTERPOLATES.search(before)
            if in_docs or not (is_only_set or _COMMENT.match(before)):
                yield Mention(file, text.count("\n", 0, start) + 1, before, found[0], after)


@lru_cache(maxsize=256)
def _in_any_style(wanted: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(r"(?:\\?[-_.:])*".join(map(re.escape, wanted)), re.IGNORECASE)


def _files(snapshot: Snapshot, expression: str, near: FileInfo, types: Collection[str]) -> Iterator[FileInfo]:
    """The nearest first."""
    kinds = paths_by_kind(snapshot, expression).items()
    groups = [paths for kind, paths in kinds if kind.type in types and kind.purpose != Purpose.HISTORY]
    return filter(None, map(snapshot.file, nearest_paths(groups, near.path, _MAX_FILES)))


@remembered
def is_named(snapshot: Snapshot, name: str, near: FileInfo) -> bool:
    """By itself, and not as a step of some other key."""
    return any(not each.is_a_step for each in mentions(snapshot, name, near))


def is_read_outside(snapshot: Snapshot, key: str, file: FileInfo) -> bool:
    """By a runtime or a library. `server.*` is a framework's only where there is one."""
    return is_read_by_a_runtime(key, bool(_FOR_A_FRAMEWORK.search(file.path)) or _has_frameworks(snapshot))


@remembered
def _has_frameworks(snapshot: Snapshot) -> bool:
    return bool(files_like(snapshot, "", "pom.xml", ".gradle", ".gradle.kts", ".sbt", ".csproj"))


def is_built(snapshot: Snapshot, entry: Entry) -> bool:
    """Whether code puts such a key together, as `f"PLUGIN_{name}_URL"` or a prefix before a field's name does."""
    key = entry.key
    for cut in re.finditer(r"_+" if entry.family is Family.VARIABLE else r"[._:]+", key):
        head, tail = key[: cut.start()], key[cut.end() :]
        for rest in _strings_starting(snapshot, head, entry.file):
            if re.fullmatch(r"[._:]*", rest):
                # A bare prefix may be one for fields, which the code then names.
                if is_named(snapshot, tail, entry.file) if entry.family is Family.VARIABLE else rest:
                    return True
            elif (last := re.fullmatch(rf"[._:]+{_HOLE}(.*{_HOLE})?([\w.:-]*)", rest)) and key.lower().endswith(
                last[2].lower()
            ):
                return True
        if _ends_a_built_name(snapshot, cut[0] + tail, entry.file):
            return True
    return False


@remembered
def _strings_starting(snapshot: Snapshot, head: str, near: FileInfo) -> set[str]:
    """What follows `head` in each. One that is added to, or tested as a start, goes on with a hole."""
    pattern = re.compile(
        rf"""(?i)(starts?_?with\W+|prefix\(.*)?(?:["'`]\^?|/\^){re.escape(head)}([^"'`\n/]*)["'`/](\s*[+.]\s)?"""
    )
    texts = _texts_with(snapshot, head, near)
    lines = (
        line for text in texts for line in re.findall(rf"(?im)^.*[\"'`^]{re.escape(head)}.*", text) if len(line) < 500
    )
    found = (each for line in lines for each in pattern.finditer(line))
    return {each[2] + ("{}" if each[2] and (each[1] or each[3]) else "") for each in found}


@remembered
def _ends_a_built_name(snapshot: Snapshot, tail: str, near: FileInfo) -> bool:
    pattern = re.compile(rf"""{re.escape(tail)}["'`]""")
    return any(
        re.search(
            r"""(?:["'`](?:[$#]?\{[^{}]*\}|%s)|[\w)] ?[+.] ?["'`])\Z""",
            text[max(found.start() - 60, 0) : found.start()],
        )
        for text in _texts_with(snapshot, tail, near)
        for found in pattern.finditer(text)
    )


def _texts_with(snapshot: Snapshot, part: str, near: FileInfo) -> Iterator[str]:
    phrase = " ".join(words(part))
    files = _files(snapshot, f'"{phrase}" AND ({_NEAR_SETTINGS})', near, [ContextType.SOURCE_CODE]) if phrase else ()
    return (snapshot.text(file.path) for file in files)


def is_in_a_table_that_is_read(snapshot: Snapshot, entry: Entry) -> bool:
    """Whether something takes a table around the key as a whole."""
    if entry.family is Family.CHART:
        tables = _tables_taken(snapshot, chart_of(snapshot, entry.file.path) or "")
        return any(f"{entry.key}.".startswith(table) for table in tables)
    for cut in re.finditer(r"[.:\[]", entry.key) if entry.family is Family.NESTED else ():
        table = entry.key[: cut.start()]
        uses = [use for use in uses_like(snapshot, table, entry.file) if use.steps == steps_of(table)]
        if any(use.is_whole and can_reach(snapshot, use, entry) for use in uses):
            return True
    return False


@remembered
def chart_uses(snapshot: Snapshot, chart: str) -> list[Use]:
    files = [file for file in files_like(snapshot, f"{chart}templates/", "") if chart_of(snapshot, file.path) == chart]
    return [use for file in files for use in uses_in(snapshot, file) if reads_a_chart(use.claim)]


@remembered
def _tables_taken(snapshot: Snapshot, chart: str) -> set[str]:
    """Each with a closing dot. Subcharts take theirs, and `.Values` itself may be passed on."""
    inner = [file.path[len(chart) :].split("/")[1] for file in files_like(snapshot, f"{chart}charts/", "/Chart.yaml")]
    needs = snapshot.text(f"{chart}Chart.yaml").partition("dependencies:")[2] + snapshot.text(
        f"{chart}requirements.yaml"
    )
    inner += re.findall(r"""\b(?:name|alias|condition):\s*["']?([\w.-]+)""", needs)
    tables = {f"{name}." for name in (*inner, "global", *(["tags"] if inner else []))}
    texts = [snapshot.text(file.path) for file in files_like(snapshot, f"{chart}templates/", "")]
    # A library chart's templates read the values of the chart that includes them.
    defined = {name for text in texts for name in re.findall(r'define "([^"]+)"', text)}
    included = {name for text in texts for name in re.findall(r'(?:include|template) "([^"]+)"', text)}
    if (
        not texts
        or (inner and included - defined)
        or any(re.search(r"(?:Yaml|Json|range.*|index) \$?\.Values(?![.\w])(?! \")", text) for text in texts)
    ):
        return {""}
    tables.update(f"{key}." for text in texts for key in re.findall(r"\.Values\.([\w.]+)\)(?=\.)", text))
    uses = sorted(chart_uses(snapshot, chart), key=lambda use: f"{use.key}.")
    with_reads_inside = {outer.key for outer, use in pairwise(uses) if use.key.startswith(f"{outer.key}.")}
    for use in uses:
        line = snapshot.lines(use.file.path)[use.claim.name_span.line - 1]
        if use.key not in with_reads_inside or _TAKES_A_TABLE.search(line):
            tables.add(f"{use.key}.")
    return tables
