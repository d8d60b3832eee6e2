"""The ways in which the index may hold what a query says, and their FTS5 expressions."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ctx_lsp.store.stems import stem
from ctx_lsp.text.tokens import is_cjk, words

_MAX_WORDS = 40
_MIN_PART = 2
_LONGEST_NUMBERED = 4
_COMPOUND_LENGTHS = range(5, 25)
_LETTERS_OR_DIGITS = re.compile(r"[^\W\d]+|\d+")


class Form(NamedTuple):
    """Words that follow one another."""

    words: tuple[str, ...]
    is_prefix: bool = False

    @property
    def expression(self) -> str:
        return f'"{" ".join(self.words)}"{"*" * self.is_prefix}'


def any_of(forms: Iterable[Form]) -> str:
    return "(" + " OR ".join(form.expression for form in forms) + ")"


def form_of(written: str, is_prefix: bool = False) -> Form:
    found = words(written)[:_MAX_WORDS]
    if found and is_cjk(found[-1]) and len(found[-1]) == 1:
        # In the text, the last character may be followed by another, and then it starts a pair.
        if len(found) == 1 or len(found[-2]) == 1 or not is_cjk(found[-2]):
            return Form(tuple(found), True)
        return Form(tuple(found[:-1]))
    return Form(tuple(found), is_prefix)


def spellings(form: Form) -> list[Form]:
    """The same letters in other identifier styles: `web socket`, `websocket`."""
    if form.is_prefix:
        return [form, *_stems_within(form)]
    joined = "".join(form.words)
    if any(map(is_cjk, form.words)):
        return [form]
    found = [form, Form((joined,)), Form(tuple(_LETTERS_OR_DIGITS.findall(joined)))]
    if len(form.words) == 1 and len(joined) in _COMPOUND_LENGTHS and joined.isalpha():
        found += [Form((joined[:cut], joined[cut:])) for cut in range(_MIN_PART, len(joined) - _MIN_PART)]
    return list(dict.fromkeys(found))


def numbered(word: str) -> list[Form]:
    """The first instances of a peripheral: `uart0` for `uart`."""
    is_short = word.isascii() and word.isalpha() and len(word) <= _LONGEST_NUMBERED
    return [Form((f"{word}{digit}",)) for digit in range(3)] if is_short else []


def root_of(word: str) -> str:
    """What all inflections of a word start with."""
    root = stem(word)
    while not word.startswith(root):
        root = root[:-1]
    return root or word


def _stems_within(prefix: Form) -> list[Form]:
    """`configurat*` reaches past the stem `configur`, which is all that the index holds of `configuration`."""
    *before, last = prefix.words
    endings = ("e", "n", "g", "y", "on", "ng", "ed", "ion", "ing", "tion", "ty", "nt", "ent", "le", "ce", "ve", "ze")
    roots = {stem(last + ending): last + ending for ending in endings}
    return [Form((*before, word)) for root, word in roots.items() if len(root) < len(last) and root != stem(last)]
