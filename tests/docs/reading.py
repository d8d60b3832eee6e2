"""Short forms of what a doc reader finds."""

import textwrap

from ctx_lsp.extract.dispatch import extract
from ctx_lsp.model.facts import Form, Trait
from ctx_lsp.text.positions import LineIndex


def read(format, text):
    text = textwrap.dedent(text).lstrip("\n")
    facts = extract(format, text)
    assert not facts.problems
    lines = LineIndex(text)

    def source(span):
        return text[lines.offset(*span[:2]) : lines.offset(*span[2:])].replace("\\-", "-").replace("\\_", "_")

    for claim in facts.claims:
        assert source(claim.name_span) == claim.name
        assert claim.value is None or source(claim.value_span) == claim.value
    return facts


def documented(format, text):
    """`name|alias=value unit`, with `?` if conditional and `~` if loose."""
    return [
        "|".join((claim.name, *claim.aliases))
        + ("" if claim.value is None else f"={claim.value} {claim.unit}".rstrip())
        + "?" * bool(claim.traits & Trait.CONDITIONAL)
        + "~" * bool(claim.traits & Trait.LOOSE)
        for claim in read(format, text).claims
        if claim.form == Form.DOCUMENTED
    ]


def sections(format, text):
    return [(region.name, region.line, region.end_line) for region in read(format, text).regions[1:]]
