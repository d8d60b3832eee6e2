"""Keys that a framework takes from the shape of code: Spring's bound classes, and a file that returns a table."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from tree_sitter import Node

from ctx_lsp.extract.code.claims.code_file import CodeFile
from ctx_lsp.extract.code.claims.nodes import PAIRS, name_in, parts
from ctx_lsp.model.facts import Form, Kind, Region

_BINDS = re.compile(rb'@ConfigurationProperties\(\s*+(?:\w++\s*+=\s*+\w++,\s*+)*+(?:\w++\s*+=\s*+)?"([\w.-]++)"')
_TYPE_BEFORE = re.compile(r"(?:(?:List|Set)<|(?<![\w<]))(\w+)(?:>|\[\])?\s+$")
_TYPE_AFTER = re.compile(r"\s*[:=]\s*(?:\w*(?:List|Set)<)?(\w+)")
_MAX_DEPTH = 6
_MAX_BOUND_KEYS = 2000


def read_bound_classes(code: CodeFile) -> None:
    """Each member of a `@ConfigurationProperties` class reads a key, and so do the members of its type."""
    prefixes = list(_BINDS.finditer(code.source)) if code.language in ("java", "kotlin") else []
    if not prefixes:
        return
    types = [region for region in code.regions if region.kind == Kind.TYPE]
    fields: dict[str, list[Region]] = defaultdict(list)
    for region in code.regions:
        if region.kind == Kind.FIELD:
            fields[region.qualified_name.rpartition(".")[0]].append(region)
    members = {type.name: fields[type.qualified_name] for type in types}
    keys: dict[Region, list[str]] = defaultdict(list)
    for prefix in prefixes:
        line = code.span(prefix.span()).line
        owner = code.owner(line)
        bound = next((type for type in types if type.name_line >= line), None)
        if bound and (owner is None or owner.kind == Kind.TYPE):  # On a method, it binds a library's type.
            for field, key in islice(_bound(code, members, (bound.name,), prefix[1].decode()), _MAX_BOUND_KEYS):
                keys[field].append(key)
    starting = {claim.name_span[:2]: slot for slot, claim in code.claims.items() if claim.form == Form.INITIAL}
    for field, names in keys.items():
        if slot := starting.get((field.name_line, field.name_column)):
            code.claims[slot] = code.claims[slot]._replace(aliases=(*code.claims[slot].aliases, *names))
        else:
            before = code.parsed.lines[field.name_line - 1][: field.name_column - 1]
            start = code.line_start(field.name_line) + len(before.encode())
            code.add(Form.READ, (start, start + len(field.name.encode())), None, written=names[0], aliases=names[1:])


def _bound(
    code: CodeFile, members: dict[str, list[Region]], types: tuple[str, ...], prefix: str
) -> Iterator[tuple[Region, str]]:
    for field in members[types[-1]]:
        line, start = code.parsed.lines[field.name_line - 1], field.name_column - 1
        if code.language == "kotlin":
            type = _TYPE_AFTER.match(line, start + len(field.name))
        else:
            type = _TYPE_BEFORE.search(line, max(start - 100, 0), start)
        yield field, f"{prefix}.{field.name}"
        if type and type[1] in members and type[1] not in types and len(types) < _MAX_DEPTH:
            yield from _bound(code, members, (*types, type[1]), f"{prefix}.{field.name}")


def read_returned_tables(code: CodeFile) -> None:
    """Laravel's `config/*.php`: the file returns its settings."""
    for table in code.nodes("claim.returned"):
        reads = sorted((claim for claim in code.claims.values() if claim.form == Form.READ), key=lambda c: c.name_span)
        _entries(code, table, (), {read.name_span.line: read.name for read in reversed(reads)})


def _entries(code: CodeFile, table: Node, steps: tuple[str, ...], read_on: dict[int, str]) -> None:
    """A key that takes its value from a variable is that variable."""
    for key, value in filter(None, (parts(child) for child in table.named_children if child.type in PAIRS)):
        if code.source[key.start_byte] not in b"\"'" or (name := name_in(code, key)) is None:
            continue
        if value.type == table.type and "=>" in code.text(value):
            if len(steps) < _MAX_DEPTH:
                _entries(code, value, (*steps, code.text(name)), read_on)
        elif code.is_static(value):
            code.add(Form.ENTRY, name, value, qualifiers=steps)
        else:
            variable = read_on.get(value.start_point[0] + 1, "")
            is_read = variable and variable in code.text(value)
            code.add(Form.ENTRY, name, None, qualifiers=steps, aliases=[variable] if is_read else [])
