"""The defaults and bounds that a comment or description states."""

from collections.abc import Iterator
from typing import NamedTuple

from ctx_lsp.extract.config.tree import Token
from ctx_lsp.extract.prose.defaults import StatedDefault, stated_defaults
from ctx_lsp.extract.prose.names import is_compound, same_key
from ctx_lsp.extract.prose.ownership import own_defaults
from ctx_lsp.model.facts import Claim, Trait
from ctx_lsp.text.positions import LineIndex

MAX_COMMENT_LENGTH = 8000
_NEARBY_KEYS = 8


class Passage(NamedTuple):
    text: Token
    key: Claim | None
    """The key that it stands at, if any."""
    position: int
    """How many keys of the file come before it."""


def documented_claims(passage: Passage, keys: list[Claim], lines: LineIndex) -> Iterator[Claim]:
    """A sentence is about the key at the passage, unless it names another."""
    text, key, position = passage
    # In a doc, an XML comment is hidden text and is skipped. Here it is the text.
    statements = stated_defaults(text.text[:MAX_COMMENT_LENGTH].replace("<!--", "    ").replace("-->", "   "))
    if not statements:
        return
    if key:
        for stated in own_defaults([_full_name(key)], statements):
            # "Defaults to pool.size" names another key, not a value.
            if not (is_compound(stated.value) and any(other.name == stated.value for other in keys)):
                yield _claim(key, stated, text, lines)
    nearby = keys[position : position + _NEARBY_KEYS] + keys[max(0, position - _NEARBY_KEYS) : position]
    for stated in statements:
        if not stated.subject or (key and same_key(stated.subject, _full_name(key))):
            continue
        other = next((other for other in nearby if same_key(stated.subject, _full_name(other))), None)
        if other is None and (found := text.text.find(stated.subject)) >= 0:
            span = lines.span(text.start + found, text.start + found + len(stated.subject))
            other = Claim(stated.subject, "", span, qualifiers=key.qualifiers if key else (), traits=Trait.LOOSE)
        if other:
            yield _claim(other, stated, text, lines)


def _full_name(key: Claim) -> str:
    return ".".join((*key.qualifiers[-1:], key.name))


def _claim(key: Claim, stated: StatedDefault, text: Token, lines: LineIndex) -> Claim:
    return key._replace(
        form=stated.form,
        value=stated.value,
        value_span=lines.span(text.start + stated.start, text.start + stated.end),
        unit=stated.unit or key.unit,
        note=stated.sentence,
        traits=int(key.traits & (Trait.TEST | Trait.LOOSE) | (Trait.CONDITIONAL if stated.conditional else 0)),
    )
