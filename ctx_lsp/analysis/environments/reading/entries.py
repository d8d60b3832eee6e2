"""The keys of a file of any format, by their dotted names."""

import re
from collections.abc import Iterator

from ctx_lsp.analysis.environments.files import Files
from ctx_lsp.analysis.environments.layers import unknown_at
from ctx_lsp.analysis.environments.reading.trees import Tree, Unreadable, documents, flattened
from ctx_lsp.model.environments import Source
from ctx_lsp.model.facts import Form, Trait
from ctx_lsp.text.values.strings import content_of


def trees_of(files: Files, path: str, text: str | None = None) -> list[Tree] | Source:
    """A YAML file's documents, or the gap that it leaves when it is broken."""
    try:
        return documents(path, files.text(path) if text is None else text)
    except Unreadable as fault:
        return files.report(path, fault.line, fault.cause)


def yaml_entries(files: Files, path: str, text: str | None = None) -> list[list[Source]]:
    """Those of each document."""
    trees = trees_of(files, path, text)
    return [[trees]] if isinstance(trees, Source) else [list(flattened(tree, path)) for tree in trees]


def indexed_entries(files: Files, path: str) -> Iterator[Source]:
    """From the claims of the index, for the formats that need no more."""
    file = files.snapshot.file(path)
    format = file.format if file else ""
    for claim in files.snapshot.claims(path):
        if claim.form not in (Form.ENTRY, Form.CONSTANT):
            continue
        name, line, written = ".".join((*claim.qualifiers, claim.name)), claim.name_span.line, claim.value
        if written is None or claim.traits & Trait.CONDITIONAL or "{{" in written:
            yield unknown_at(path, line, "its value is not understood", name)
        elif format == "properties":
            text = re.sub(r"\\u([\da-fA-F]{4})|\\([tn])|\\(.)", _java_escape, written)
            yield Source(name, text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"), path, line)
        else:
            yield Source(name, unquoted(written, format), path, line)


def unquoted(written: str, format: str) -> str:
    """A string whose escapes are not understood keeps them."""
    if not re.fullmatch(r"""(["'`])(?:(?!\1)[^\\]|\\.|'')*\1""", written):
        return written
    return content_of(written, format) or written[1:-1]


def _java_escape(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else {"t": "\t", "n": "\n"}[escape[2]] if escape[2] else escape[3]
