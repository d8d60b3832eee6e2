"""The variables and options that a container's command sets by itself, or in a script of the workspace."""

import re
from collections.abc import Iterator, Sequence

from ctx_lsp.analysis.environments.deployments.starting import JAVA_OPTIONS
from ctx_lsp.analysis.environments.files import Files, name_of
from ctx_lsp.analysis.environments.layers import Chain, Container, Layer, Lookup, filled, layer_of
from ctx_lsp.analysis.environments.platforms import ARGUMENT, PROPERTY, SCRIPT
from ctx_lsp.analysis.environments.reading.placeholders import with_shell_placeholders
from ctx_lsp.model.environments import Source

_SCRIPT = r"[^/]+\.sh|[^/.]*entrypoint"
_VALUE = r"""(?P<value>"[^"]*+"|'[^']*+'|[^\s"';]*+)"""
_EXPORT = re.compile(rf"\bexport +(?P<name>\w++)={_VALUE}")
_PREFIX = re.compile(rf"(?P<name>\b[A-Z][A-Z\d_]++)={_VALUE}(?= +[\w./])")
_OPTION = re.compile(rf"""(?<![^\s"'=])(?P<sign>-D|--)(?P<name>\w[\w-]*+(?:[.:][\w\[\]-]++)++)={_VALUE}""")
_BEFORE_A_PREFIX = re.compile(r"(?:sh -c )?\W*+(?:(?:exec|env|\w+=\S*) +)*+")
_MAY_NOT_RUN = re.compile(r"^\s|&&|\|\||;")
_LINE = re.compile(r"(?m)^(?![ \t]*+(?:#|$))(?:\\\n|.)++")
_VARIABLE = SCRIPT.order[0]


def set_by_scripts(files: Files, folder: str, command: Sequence[Source], variable: Lookup) -> Container | None:
    """It lies over the container's own variables. A script is told by its name, among those below the folder."""
    names = {name for part in command for name in re.findall(r"[\w.-]+", part.value or "")}
    paths = [path for path in files.matching(_SCRIPT, folder) if name_of(path) in names] if names else []
    found = [each for part in command for each in _assignments(part.path, part.value or "", part.line)]
    found = [each for each in found if each.layer == _VARIABLE]  # Its options are read with the command.
    for path in paths:
        is_unique = sum(name_of(other) == name_of(path) for other in paths) == 1
        doubt = "it is not known which script of this name runs"
        found += [each if is_unique else each.doubted(doubt) for each in _assignments(path, files.text(path), 1)]
    exported: dict[str, Chain] = {}

    def lookup(name: str) -> Chain:
        return exported.get(name) or variable(name)

    for source in found:
        if source.layer == _VARIABLE and source.name not in JAVA_OPTIONS:  # Those hold the options that are found.
            exported[source.name] = filled([source], lookup)
    options = [
        layer_of(kind, (filled([each], lookup)[-1] for each in found if each.layer == kind))
        for kind in (PROPERTY, ARGUMENT)
    ]
    return Container(SCRIPT, "", [Layer(_VARIABLE, exported)], extras=options) if found else None


def _assignments(path: str, text: str, first_line: int) -> Iterator[Source]:
    """The last line is taken to start the program, so what another passes to its own command may not reach it."""
    lines = list(_LINE.finditer(text))
    for line in lines:
        code, starts = line[0], line is lines[-1]
        found = [(_VARIABLE, each, True) for each in _EXPORT.finditer(code)]
        prefixes = _PREFIX.finditer(code) if starts or re.search(r"\bexec\b", code) else ()
        found += [(_VARIABLE, each, starts) for each in prefixes if _BEFORE_A_PREFIX.fullmatch(code[: each.start()])]
        found += [(PROPERTY if each["sign"] == "-D" else ARGUMENT, each, starts) for each in _OPTION.finditer(code)]
        for layer, each, counts in found:
            written, number = each["value"], first_line + text.count("\n", 0, line.start() + each.start())
            source = Source(each["name"], written.strip("\"'"), path, number, layer=layer)
            if not counts or _MAY_NOT_RUN.search(code) or code[each.end() : each.end() + 1].strip() or "`" in written:
                yield source.doubted("the shell decides whether this line sets it")
            else:
                yield source if written.startswith("'") else with_shell_placeholders(source)
