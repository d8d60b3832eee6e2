"""The places where a key's name is put together, or is made into another key's."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctx_lsp.analysis.keys.occurrences import SETTING_USAGES, Occurrence
from ctx_lsp.analysis.keys.places import Survey
from ctx_lsp.analysis.keys.read_sites import REACH, is_joined, read_site
from ctx_lsp.analysis.keys.texts import Text, Texts
from ctx_lsp.model.files import Purpose
from ctx_lsp.text.key_paths import letters_of
from ctx_lsp.text.words import split_identifier

_GAP = re.compile(r"(?<=[^\W_])[._:]++(?=[^\W_])")
_WHAT_IT_FOLLOWS = re.compile(r"""(?:(?<![\w.])[\w.]++\s*+\+\s*+|[A-Za-z$]?["'`][^"'`\n]*+)$""")
_GIVES_A_PREFIX = re.compile(r"(?i)env_?prefix[\s(:=]++$")
_A_CONSTANT = re.compile(r"\b[A-Z][A-Z\d_]{2,}+\s*+\+?\s*+$")


class _Piece(NamedTuple):
    """A string in code that is the start or the end of a key."""

    text: Text
    found: re.Match[str]

    @property
    def where(self) -> str:
        return self.text.where(self.found.start())

    @property
    def before(self) -> str:
        return self.text.content[max(self.found.start() - REACH, 0) : self.found.start()]

    def has(self, place: Occurrence) -> bool:
        is_here = place.file == self.text.file
        return is_here and self.found.start() < self.text.index.offset(*place.span[2:]) <= self.found.end()

    @property
    def is_joined(self) -> bool:
        after = self.text.content[self.found.end() : self.found.end() + REACH]
        return bool(self.found["gap"] or _GIVES_A_PREFIX.search(self.before)) or is_joined(self.before, after)

    @property
    def is_read(self) -> bool:
        sites = (read_site(before, ()) for before in (self.before, _WHAT_IT_FOLLOWS.sub("", self.before)))
        return any(site and site.is_certain for site in sites)


def built_at_run_time(survey: Survey, texts: Texts) -> Iterator[str]:
    """Where code has the key's end in one string and its start in another, or reads the end after any start."""
    wholes = {each for each in survey.spellings if letters_of(each) == survey.letters} | {".".join(survey.steps)}
    cuts = {(whole[: gap.start()], whole[gap.end() :]) for whole in wholes for gap in _GAP.finditer(whole)}
    for head, tail in sorted(cuts):
        ending = rf"""(?:["'`](?![._:])|(?P<gap>["'`][._:]++|(?:\}}|%[sd])[._:]*+|\$\w++\.)){_loosely(tail)}"""
        ending += r"""(?:(?::[^"'`\n}]*+)?\})?["'`]"""  # It may close a placeholder.
        starting = rf"""["'`]{_loosely(head)}(?:["'`]|(?P<gap>[._:]++(?:["'`]|[$#]?\{{|%[sd]|\$\w)))"""
        ends = [each for each in _pieces(texts, tail, ending) if not any(map(each.has, survey.places))]
        starts = list(_pieces(texts, head, starting)) if ends else []
        for end in ends:
            joined = (start for start in starts if start.is_joined)
            if end.is_joined:
                is_built = bool(starts) or (end.is_read and not _A_CONSTANT.search(end.before))
            else:
                is_built = any(start.is_read or start.text.file == end.text.file for start in joined)
            if is_built:
                yield f"{end.where} may build it at run time, from {tail}"


def _loosely(piece: str) -> str:
    """Code that joins the pieces of a variable often changes their case and their dots too."""
    return f"(?i:{'[._]'.join(map(re.escape, piece.split('_')))})" if piece.isupper() else re.escape(piece)


def _pieces(texts: Texts, piece: str, pattern: str) -> Iterator[_Piece]:
    for text in texts(split_identifier(piece)[-1]):
        if text.language and text.file.purpose not in (Purpose.VENDORED, Purpose.DATA):
            yield from (_Piece(text, found) for found in re.finditer(pattern, text.content))


def longer_keys(survey: Survey, texts: Texts) -> Iterator[str]:
    """`TOKEN_FILE` where code adds `_FILE` to a name, `SHOP_HOSTS_0` for `shop.hosts`, and the keys of a section."""
    code = "".join({each.text.content for each in survey.places if each.text.language})
    words = split_identifier(".".join(survey.steps))
    endings = {*re.findall(r"""["'}](_[A-Z]++)["']""", code), *([r"_++\d++"] if len(survey.steps) > 1 else [])}
    patterns = [rf"{'_*'.join(words).upper()}(?:{'|'.join(sorted(endings))})(?![^\W_])"] if endings else []
    if not any(each.usage in SETTING_USAGES for each in survey.places):
        patterns.append(rf"(?m:^)[ \t]*+{re.escape('.'.join(survey.steps))}\.[\w.-]++(?=[ \t]*+[=:])")
    if len(survey.steps) > 1:
        patterns.append(rf"{re.escape('.'.join(survey.steps))}\[\w*\]\.[\w.-]++")
    longer = re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})")
    for text in texts(words[-1]) if patterns else ():
        found = longer.search(text.content) if text.is_config else None
        if found and (key := found[0].strip()) not in code:
            yield f"{text.where(found.start())} sets {key}, whose name is made from it"
