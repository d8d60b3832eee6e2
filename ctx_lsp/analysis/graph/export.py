"""A graph as Mermaid, as DOT, and as a descriptor that can be indexed again."""

import json
import re
from typing import Any

from ctx_lsp.extract.links.declared import DESCRIPTOR_VERSION
from ctx_lsp.model.contexts import Context, Graph
from ctx_lsp.model.facts import Kind
from ctx_lsp.text.decoding import decode_text

MAX_LABEL_CHARS = 60
CONFLICT_COLOUR = "#d1242f"
_MERMAID_SPECIAL = re.compile(r"[^\w ./,:-]|:(?!\d+$)|__+|(?<![^\W_])_|_(?![^\W_])")


def mermaid(graph: Graph) -> str:
    nodes = _node_names(graph)
    lines = ["flowchart LR"]
    for context in graph.contexts:
        lines.append(f'  {nodes[context.id]}["{"<br/>".join(map(_mermaid_text, _label(context)))}"]')
    lines += [f"  {nodes[link.source]} -->|{link.type}| {nodes[link.target]}" for link in graph.links]
    lines += [f"  linkStyle {at} stroke:{CONFLICT_COLOUR}" for at, link in enumerate(graph.links) if link.conflicting]
    if graph.root:
        lines.append(f"  style {nodes[graph.root]} stroke-width:3px")
    return "\n".join(lines) + "\n"


def dot(graph: Graph) -> str:
    nodes = _node_names(graph)
    lines = ["digraph contexts {", "  rankdir=LR;", "  node [shape=box];"]
    for context in graph.contexts:
        label = "\\n".join(map(_dot_text, _label(context)))
        lines.append(f'  {nodes[context.id]} [label="{label}"{", penwidth=3" * (context.id == graph.root)}];')
    for link in graph.links:
        colour = f', color="{CONFLICT_COLOUR}"' * link.conflicting
        attributes = f'label="{link.type}", tooltip="{_dot_text(_printable(link.reason))}"{colour}'
        lines.append(f"  {nodes[link.source]} -> {nodes[link.target]} [{attributes}];")
    return "\n".join([*lines, "}"]) + "\n"


def descriptor(graph: Graph) -> dict[str, Any]:
    """As schema/descriptor.schema.json describes it."""
    contexts = [
        {
            "id": context.id,
            "name": context.name,
            "type": str(context.type),
            "version": context.version,
            "source_uri": context.path or f"git:{context.id.rpartition('/')[2]}",
            "scope": context.scope,
            "tags": list(context.tags),
        }
        for context in graph.contexts
    ]
    links = [
        {"source": link.source, "target": link.target, "type": str(link.type), "reason": link.reason}
        for link in graph.links
    ]
    return {"version": DESCRIPTOR_VERSION, "contexts": contexts, "links": links}


def is_exported(content: bytes) -> bool:
    """A descriptor that people wrote has the same format, but not every field in every entry."""
    try:
        document = json.loads(decode_text(content))
        return (
            document.keys() == {"version", "contexts", "links"}
            and document["version"] == DESCRIPTOR_VERSION
            and all(each.keys() >= {"id", "version", "source_uri", "scope", "tags"} for each in document["contexts"])
            and bool(document["contexts"] or not document["links"])
        )
    except (ValueError, RecursionError, AttributeError, TypeError):
        return False


def _node_names(graph: Graph) -> dict[str, str]:
    return {context.id: f"n{index}" for index, context in enumerate(graph.contexts)}


def _label(context: Context) -> list[str]:
    if context.kind == Kind.FILE and context.path:
        return [_printable(context.path)]
    name = context.name if len(context.name) <= MAX_LABEL_CHARS else context.name[: MAX_LABEL_CHARS - 1] + "…"
    return [_printable(name), _printable(f"{context.path}:{context.line}" if context.path else "commit")]


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _mermaid_text(text: str) -> str:
    """Mermaid reads HTML, Markdown and icon names in a label, but none of them in a character code."""
    return _MERMAID_SPECIAL.sub(lambda match: "".join(f"#{ord(character)};" for character in match[0]), text)


def _dot_text(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
