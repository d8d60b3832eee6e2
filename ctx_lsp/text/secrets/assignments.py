"""Values that are given to a secret name."""

import re
import string
from collections.abc import Iterator
from itertools import chain

from ctx_lsp.text.secrets.extents import CONFIG
from ctx_lsp.text.secrets.layouts import Layouts
from ctx_lsp.text.secrets.names import CHINESE_WORDS, MAX_NAME_LENGTH, Sensitivity, sensitivity_of
from ctx_lsp.text.secrets.notations import values_after
from ctx_lsp.text.secrets.tables import tabled_secrets
from ctx_lsp.text.secrets.values import secret_part

_NAME_CHARACTERS = (string.ascii_lowercase + string.digits + "_.-").encode()
_MAY_BE_RANDOM = rb"\D{0,100}+(?=\d++[^\d \n]{1,20}+\d)(?:\d++[^\d \n]{1,20}+){0,4}?\d++[a-z]"
_MAY_BE_MADE_UP = rb"\W{1,6}+(?:[a-z]{3,40}+[\d!@#$%^&*+]|\d{4})"
# Each pattern starts with a rare letter of its words and looks behind, since `re` skips quickly only to a literal.
# The group tells whether a random value may follow. Without one, most mentions of a key can be passed over at once.
*_STEMS, _MISSPELT = [
    re.compile(
        stem
        + rb"""[\w.-]{0,80}+(?=[ \t\n:="'`\[\](){>\\<*|?,;]|!=)"""
        + rb"(?:(?=%s|%s)()|(?<![^\w.-]key)(?<![^\w.-]keys))" % (_MAY_BE_RANDOM, _MAY_BE_MADE_UP)
    )
    for stem in (
        rb"k(?:ey|en(?<=token)|(?<=psk))",
        rb"p(?:ass(?!(?:ed|es|ing|ive)\b)|w(?:d|\b)|at\b|in(?=(?:.?code)?\W{1,6}+\d{4}))",
        rb"cre(?:t(?<=secret)|d(?:ential|s))",
        rb"uth(?<=auth)(?:orization|(?![a-z]))",
        # A slip leaves one end of its word. This pattern is slower, so only config is searched with it.
        rb"(?:pas[a-z]{4,6}|ord|se[cr][a-z]{2,4}|ret|t[ok][a-z]{2,4}|ken|kye?)(?![a-z])",
    )
]
_CHINESE = re.compile(rf"(?:{CHINESE_WORDS})\d?(?=\W|.{{0,2}}[为是])")
_NAME_BACKWARDS = re.compile(r"[\w.-]*+")
_ONLY_WORDS_FOLLOW = re.compile(
    rb"""; | \)(?![ ]*+(?:\|\||\?|or)) | [ ,(][a-z_ ,.();]*+(?<![(,])\n
    | (?![\w ,.]{1,80}+\]?[ ]?:?=[ ])[,(][ ]?[a-z_.]++[ ,)]
    | [ ](?!(?:is|was|to|set|defaults|or)\b)[a-z]++[ ,.]++[a-z]""",
    re.VERBOSE,
)


def assigned_secrets(text: str, lowered: bytes, format: str) -> Iterator[tuple[int, int]]:
    """`lowered` is `text` in lower case, with one byte for each character."""
    if not (names := sorted(_names(text, lowered, format))):
        return
    layouts = Layouts(text, format)
    hidden = range(0)
    for start, end in names:
        # In config, and after a flag, even a plain word is a value.
        if start in hidden:
            continue
        is_mentioned = format not in CONFIG and text[start] != "-" and _ONLY_WORDS_FOLLOW.match(lowered, end)
        for value in chain(() if is_mentioned else layouts.values(start, end), values_after(text, format, end)):
            if span := secret_part(text, value, text[start:end]):
                hidden = range(*span)
                yield span
    yield from tabled_secrets(text, lowered, format, range(names[0][0], names[-1][1]))


def _names(text: str, lowered: bytes, format: str) -> Iterator[tuple[int, int]]:
    stems = [_MISSPELT, *_STEMS] if format in CONFIG or format == "xml" else _STEMS
    for end, stem in {found.end(): found for pattern in stems for found in pattern.finditer(lowered)}.items():
        start = end - MAX_NAME_LENGTH if end > MAX_NAME_LENGTH else 0
        start += len(lowered[start:end].rstrip(_NAME_CHARACTERS))
        if sensitivity_of(text[start:end]) > (Sensitivity.NONE if stem.lastindex else Sensitivity.RELATED):
            yield start, end
    if not text.isascii() and any(mark in text for mark in "密令秘授"):
        for found in _CHINESE.finditer(text):
            lead = _NAME_BACKWARDS.match(text[max(0, found.start() - 20) : found.start()][::-1])
            yield found.start() - (lead.end() if lead else 0), found.end()
