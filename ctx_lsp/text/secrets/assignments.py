"""Values that are given to a secret name."""

import re
import string
from collections.abc import Iterator

from ctx_lsp.text.secrets.layouts import Mention, candidates
from ctx_lsp.text.secrets.names import MAX_NAME_LENGTH, Sensitivity, is_secret, is_unlike_a_word, sensitivity_of

_NAME_CHARACTERS = (string.ascii_lowercase + string.digits + "_.-").encode()
# Each pattern starts with a rare letter of its words and looks behind, since `re` skips quickly only to a literal.
_STEMS = [
    re.compile(stem + rb"[\w.-]{0,80}+(?=[ \t\n:=\"'`\[(>\\<*]|\?[ \t=:?])")
    for stem in (
        rb"k(?:ey|en(?<=token)|(?<=psk))",
        rb"p(?:ass(?!(?:ed|es|ing|ive)\b)|w(?:d|\b))",
        rb"cre(?:t(?<=secret)|dential)",
        rb"uth(?<=auth)(?:orization|(?![a-z]))",
    )
]
_MAY_BE_RANDOM = re.compile(rb"[^0-9]{0,100}+[0-9]++[^0-9 \n]{1,20}+[0-9]")
_CHINESE = re.compile(
    r"(?:密[码碼钥]|秘钥|口令|令牌)[ *]*+(?:[:：=]|[为是]|改为|设为|设置为)[：: *]*+[`\"'“]?([!#-&(-+\--_a-~]++)"
)


def assigned_secrets(text: str, lowered: bytes, format: str) -> Iterator[tuple[int, int]]:
    """`lowered` is `text` in lower case, with one byte for each character."""
    ends = {found.end(): found.start() for stem in _STEMS for found in stem.finditer(lowered)}
    hidden = range(0)
    for end, start in sorted(ends.items()):
        if start in hidden:
            continue
        start = max(0, start - MAX_NAME_LENGTH)
        start += len(lowered[start:end].rstrip(_NAME_CHARACTERS))
        name = text[start:end]
        if (sensitivity := sensitivity_of(name)) is Sensitivity.NONE:
            continue
        # Most names only mention a secret, and cannot have a random value without a digit close by.
        if sensitivity is Sensitivity.RELATED and not _MAY_BE_RANDOM.match(lowered, end):
            continue
        for value in candidates(Mention(text, format, name, start, end)):
            if is_secret(text[value.start : value.end], name, may_be_name=value.may_be_name):
                hidden = range(value.start, value.end)
                yield value.start, value.end
    if not text.isascii() and ("密" in text or "令" in text or "秘" in text):
        yield from (found.span(1) for found in _CHINESE.finditer(text) if is_unlike_a_word(found[1]))
