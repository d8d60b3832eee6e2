"""What the comment or description at a key says about its default and its unit."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctx_lsp.extract.config.comments import note_of
from ctx_lsp.extract.config.tree import Token
from ctx_lsp.extract.prose.defaults import stated_defaults
from ctx_lsp.model.facts import Claim, Trait
from ctx_lsp.text.positions import LineIndex
from ctx_lsp.text.words import split_identifier

MAX_COMMENT_LENGTH = 8000
_UNITS = r"(?:nano|micro|milli)?seconds|[mµun]?secs?|[mµun]s|millis|minutes|hours|days|(?:kilo|mega)?bytes|[KMG]i?B"
_HAN_UNITS = r"[毫微纳]?秒|分钟|小时|天|字节"
_UNIT = re.compile(
    rf"""(?:\b(?:[Ii]n|[Uu]nits?(?:[ ]is|:)|(?:[Nn]umber|[Aa]mount)[ ]of)[ ]|单位[ ]?[为是:：]?[ ]?|[(（\[]|^(?=\S+$))
        ({_UNITS}|{_HAN_UNITS}|(?<=[(（\[:：])s(?=[)）\]]|$)|(?<=is[ ])(?:byte|second|millisecond))(?![A-Za-z/])""",
    re.VERBOSE,
)


class Passage(NamedTuple):
    text: Token
    key: Claim | None
    """The key that it stands at, if any."""
    position: int
    """How many keys of the file come before it."""


def stated_unit(note: str) -> str:
    """The unit in "in seconds", "(ms)" or `单位：秒`, unless the note names several."""
    units = _UNIT.findall(note)
    return units[0] if len(set(units)) == 1 else ""


def documented_claims(passages: list[Passage], keys: list[Claim], lines: LineIndex) -> Iterator[Claim]:
    for text, key, position in passages:
        for stated in stated_defaults(text.text[:MAX_COMMENT_LENGTH]):
            about = key
            if stated.subject and not (key and _names(stated.subject, key)):
                nearby = keys[position : position + 8] + keys[max(0, position - 8) : position]
                about = next((other for other in nearby if _names(stated.subject, other)), None)
                about = about or _named_in_passage(stated.subject, text, key, lines)
            if about:
                yield about._replace(
                    form=stated.form,
                    value=stated.value,
                    value_span=lines.span(text.start + stated.start, text.start + stated.end),
                    unit=stated.unit or about.unit,
                    note=note_of(stated.sentence),
                    traits=about.traits & Trait.TEST | (Trait.CONDITIONAL if stated.conditional else 0),
                )


def _names(subject: str, key: Claim) -> bool:
    """Whether `heartbeatTimeout` is the end of `transport.heartbeat_timeout`."""
    words = split_identifier(subject)
    return bool(words) and split_identifier(".".join((*key.qualifiers, key.name)))[-len(words) :] == words


def _named_in_passage(subject: str, text: Token, key: Claim | None, lines: LineIndex) -> Claim | None:
    found = text.text.find(subject)
    if found < 0:
        return None
    span = lines.span(text.start + found, text.start + found + len(subject))
    return Claim(subject, "", span, qualifiers=key.qualifiers if key else (), traits=key.traits if key else 0)
