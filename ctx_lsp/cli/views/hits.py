"""Ranked contexts as text."""

import re
from collections.abc import Iterator, Sequence

from rich.text import Text

from ctx_lsp.cli.views.terminal import FAINT, NAME, PLACE, line, one_line
from ctx_lsp.wire.shapes import ContextJson, HitJson, SearchJson

_TYPE_LABELS = {
    "source_code": "code",
    "config_schema": "config",
    "documentation": "doc",
    "test_case": "test",
    "build_log": "log",
    "commit": "commit",
}
_SNIPPET_WIDTH = 140


def search_lines(result: SearchJson) -> Iterator[Text]:
    for hit in result["results"]:
        yield line(context_line(hit, hit["snippet_line"]), (f"  {hit['score']:.2f}", FAINT))
        yield from _snippet_lines(hit, "    ", result["terms"])
        if hit["explanation"]:
            yield line(("    " + hit["id"], FAINT))
            for part in hit["explanation"]:
                yield line((f"    {part['score']:+8.3f}  ", "green" if part["score"] >= 0 else "red"), part["name"])


def related_hit_lines(hit: HitJson) -> Iterator[Text]:
    yield line("  ", context_line(hit, hit["snippet_line"]), (f"  ({hit['reason']})" if hit["reason"] else "", FAINT))
    yield from _snippet_lines(hit, "      ", ())


def context_line(context: ContextJson, at_line: int = 0) -> Text:
    """`at_line` is a line of the context that is more to the point than its first."""
    if context["path"] is None:
        return line(
            (f"commit {context['source_uri'].removeprefix('git:')[:7]}", PLACE),
            ("  " + one_line(context["name"], 80), NAME),
        )
    # A section's qualified name is an anchor, and `~2` only tells namesakes apart, as the place does here.
    name = context["name"] if context["kind"] == "section" else re.sub(r"~\d+$", "", context["qualified_name"])
    return line(
        (f"{context['path']}:{at_line or context['line']}", PLACE),
        ("" if context["kind"] in ("file", "chunk") else "  " + one_line(name, 80), NAME),
        (f"  {_TYPE_LABELS.get(context['type'], context['type'])}", "magenta"),
    )


def _snippet_lines(hit: HitJson, indent: str, terms: Sequence[str]) -> Iterator[Text]:
    if hit["snippet"].strip() and (hit["kind"] not in ("failure", "commit") or hit["snippet"].strip() != hit["name"]):
        snippet = line(indent, one_line(hit["snippet"], _SNIPPET_WIDTH))
        if terms:
            snippet.highlight_words(sorted(terms, key=len, reverse=True), "bold yellow", case_sensitive=False)
        yield snippet
