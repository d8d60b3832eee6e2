"""Defaults in running text, where no term says which key is meant."""

import re
from collections.abc import Iterator, Sequence

from ctx_lsp.extract.docs.entries import with_statement
from ctx_lsp.extract.docs.outline import Block, Outline
from ctx_lsp.extract.prose.defaults import StatedDefault
from ctx_lsp.extract.prose.markup import without_markup
from ctx_lsp.extract.prose.names import keys_in
from ctx_lsp.extract.prose.ownership import is_about
from ctx_lsp.extract.prose.sentences import sentence_starts
from ctx_lsp.extract.prose.wordings import Directness
from ctx_lsp.model.facts import Claim, Form, Trait

_REACH = 700
_SETS_IT = re.compile(r"\b(?:chang|configur|overrid|adjust|control|tun|increas|customi)\w*+\s|通过|修改")
_IS_CONDITION = re.compile(
    r"(?:\b(?:[Ii]f|[Ww]hen|[Uu]nless|[Ss]ee|[Ll]ike|than|as|[Uu]nlike)\s+(?:the\s+)?|如果|当)\W*+\Z"
)


def keys_before(text: str, block: Block, statement: StatedDefault, sentences: int) -> list[tuple[str, int]]:
    """The keys that the last few sentences name before the value, with their offsets in `text`."""
    start = max(block.start, statement.start - _REACH)
    prose = without_markup(text[start : statement.start])
    first = sentence_starts(prose.text)[:-1][-sentences:][0]
    return [
        (name, start + prose.source_range(first + offset, first + offset + 1)[0])
        for name, offset in keys_in(prose.text[first:])
    ]


def loose_claims(
    outline: Outline, block: Block, statements: Sequence[StatedDefault], qualifiers: tuple[str, ...]
) -> Iterator[Claim]:
    for statement in statements:
        key = _key_of(outline.text, block, statement) if statement.form == Form.DOCUMENTED else None
        if key and key[0] != statement.value and is_about([key[0]], statement):
            span = outline.span(key[1], key[1] + len(key[0]))
            claim = Claim(key[0], Form.DOCUMENTED, span, qualifiers=qualifiers, traits=Trait.LOOSE)
            yield with_statement(claim, statement, outline)


def _key_of(text: str, block: Block, statement: StatedDefault) -> tuple[str, int] | None:
    """The key that the statement names, or else the only one that is near."""
    if statement.subject:
        offset = text.rfind(statement.subject, block.start, statement.start)
        return (statement.subject, offset) if offset >= 0 else None
    if statement.conditional:
        return None
    keys = keys_before(text, block, statement, 1)
    if not keys and statement.directness != Directness.ASIDE:
        keys = keys_before(text, block, statement, 2)
    keys = keys or _keys_that_change(text, block, statement)
    if len({name for name, _ in keys}) != 1 or _IS_CONDITION.search(text[max(0, keys[0][1] - 20) : keys[0][1]]):
        return None
    return keys[-1]


def _keys_that_change(text: str, block: Block, statement: StatedDefault) -> list[tuple[str, int]]:
    """ "The default is 5, which you can change with `retry_limit`"."""
    start = statement.end + text.count("`", statement.end, statement.end + 2)
    prose = without_markup(text[start : min(block.end, start + _REACH)])
    sentence = prose.text[: sentence_starts(prose.text)[1]]
    verb = _SETS_IT.search(sentence)
    return [
        (name, start + prose.source_range(offset, offset + 1)[0])
        for name, offset in keys_in(sentence)
        if verb and offset >= verb.end()
    ]
