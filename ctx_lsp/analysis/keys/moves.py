"""The edits that give a line of config another key."""

import re

from ctx_lsp.analysis.conflicts.fixes import vouched_fix
from ctx_lsp.analysis.keys.entries import Entry, steps_of, written_steps
from ctx_lsp.analysis.keys.reports import text_at
from ctx_lsp.model.facts import Region, Span
from ctx_lsp.model.files import PlacedClaim
from ctx_lsp.model.settings import Fix
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.secrets import MASK
from ctx_lsp.text.secrets.names import Sensitivity, sensitivity_of
from ctx_lsp.text.words import compact, split_identifier

_PLAIN_NAME = re.compile(r"[\w.:-]+")


def renaming(snapshot: Snapshot, placed: PlacedClaim, name: str) -> Fix | None:
    file, claim = placed
    if text_at(snapshot, file.path, claim.name_span) != claim.name or not _PLAIN_NAME.fullmatch(name):
        return None
    if file.format == "xml" and snapshot.lines(file.path)[claim.name_span.line - 1][claim.name_span.column - 2] == "<":
        return None  # The closing tag would keep the old name.
    return vouched_fix(
        f"Rename {claim.name} to {name} in {file.path}:{claim.name_span.line}", file.path, claim.name_span, name
    )


def rekeying(snapshot: Snapshot, entry: Entry, steps: list[str]) -> Fix | None:
    """`steps` are the whole new key. A step that stays keeps the file's spelling."""
    own = written_steps(entry.key)
    spelled = {compact(step): step for step in own}
    steps = [spelled.get(compact(step), step) for step in steps] if steps_of(".".join(steps)) != entry.steps else steps
    if "-" in entry.key:
        steps = [
            step
            if step in own
            else "-".join(split_identifier(step))
            if entry.claim.name.islower() and step[1:] != step[1:].lower()
            else step
            for step in steps
        ]
    kept = len(own) - len(written_steps(entry.claim.name))
    if steps[:kept] == own[:kept] and (
        len(steps) == kept + 1 or entry.file.format == "properties" or len(own) > kept + 1
    ):
        between = next(iter(re.findall(r"__|[.:/]", entry.claim.name)), ".")
        return renaming(snapshot, entry.placed, between.join(steps[kept:])) if len(steps) > kept else None
    return _yaml_move(snapshot, entry, steps) if entry.file.format == "yaml" and len(own) == kept + 1 else None


def _yaml_move(snapshot: Snapshot, entry: Entry, steps: list[str]) -> Fix | None:
    """One edit, from the first to the last line that changes. Only for a key that has its line to itself."""
    path, line = entry.file.path, entry.claim.name_span.line
    lines, own = snapshot.lines(path), written_steps(entry.key)
    alone = re.fullmatch(rf"( *){re.escape(entry.claim.name)}(: [^&*|>].*)", lines[line - 1])
    if alone is None or (entry.claim.value_span or entry.claim.name_span).end_line != line or "---" in lines[1:]:
        return None
    tables = {region.qualified_name: region for region in snapshot.regions(path) if _opens_a_table(lines, region)}
    if any(".".join(own[:length]) not in tables for length in range(1, len(own))):
        return None
    depth = max(length for length in range(len(steps)) if not length or ".".join(steps[:length]) in tables)
    if any(region.qualified_name == ".".join(steps[: depth + 1]) for region in snapshot.regions(path)):
        return None
    # Its comment goes with it, and a table that would be left empty goes away.
    first = line
    while first > 1 and lines[first - 2].startswith(f"{alone[1]}#"):
        first -= 1
    comments = [each.lstrip() for each in lines[first - 1 : line - 1]]
    for length in range(len(own) - 1, 0, -1):
        table = tables[".".join(own[:length])]
        if own[:length] == steps[:length] or (table.name_line + 1, table.end_line) != (first, line):
            break
        first = table.name_line
    parent = tables[".".join(steps[:depth])] if depth else None
    after = parent.end_line if parent else tables[own[0]].end_line if len(own) > 1 else line
    indent = _indent_inside(lines, parent) if parent else 0
    if indent is None:
        return None
    new = [f"{' ' * (indent + 2 * more)}{step}:" for more, step in enumerate(steps[depth:-1])]
    new += [" " * (indent + 2 * len(new)) + each for each in (*comments, steps[-1] + alone[2])]
    start, end = min(first, after + 1), max(line, after)
    edited = [*new, *lines[after : first - 1]] if after < first else [*lines[line:after], *new]
    if MASK in "".join(lines[start - 1 : end]) or sensitivity_of(steps[-1]) >= Sensitivity.LOGIN:
        return None
    span = Span(start, 1, end, len(lines[end - 1]) + 1)
    return vouched_fix(f"Move {entry.key} to {'.'.join(steps)} in {path}:{line}", path, span, "\n".join(edited))


def _opens_a_table(lines: list[str], region: Region) -> bool:
    is_open = re.fullmatch(r" *[\w-]+: *(?:#.*)?", lines[region.name_line - 1]) and region.end_line > region.name_line
    return bool(region.name and is_open) and _indent_inside(lines, region) is not None


def _indent_inside(lines: list[str], table: Region) -> int | None:
    """None for a list."""
    first = next((each for each in lines[table.name_line : table.end_line] if each.strip()[:1] not in ("", "#")), "-")
    return None if first.lstrip().startswith("-") else len(first) - len(first.lstrip())
