"""What a query's words stand for: the terms that are scored, each with the forms that the index holds of it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ctx_lsp.analysis.search.forms import Form, any_of, form_of, relatives, spellings
from ctx_lsp.analysis.search.query import Text
from ctx_lsp.analysis.search.vocabulary import (
    STOP_WORDS,
    Synonyms,
    built_in_synonyms,
    synonyms_from_settings,
)
from ctx_lsp.store import postings, symbols
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.store.stems import stem
from ctx_lsp.text.tokens import CJK, fold, is_cjk, words

MAX_TERMS = 16
_MAX_PIECES = 80
_LONGEST_ENTRY = 8
_COMMON = 2000
_RUN = re.compile(rf"[{CJK}]+|[^{CJK},;!?，。、；]+")


class Term(NamedTuple):
    label: str
    forms: tuple[Form, ...]
    related: tuple[Form, ...] = ()
    """Synonyms and derived words, which count less."""
    is_pair: bool = False
    """Two neighbours in the query: a bonus where they are neighbours in the text too."""
    name_key: str = ""
    """For an identifier, the key of its definitions."""


def terms_of(snapshot: Snapshot, texts: Sequence[Text]) -> list[Term]:
    """Without the words and forms that the index lacks; the rarest `MAX_TERMS` of a long query."""
    tables = [synonyms_from_settings(snapshot.config.synonyms), built_in_synonyms()]
    pieces = [piece for text in texts for piece in _pieces(text, tables)][:_MAX_PIECES]
    if len(pieces) == 1 and (whole := _present(snapshot, _identifier(pieces[0], tables))).forms:
        return [whole]
    meaningful = [piece for piece in pieces if not _is_stop_word(piece)]
    wanted = list(_terms(meaningful or pieces, tables))
    wanted += [_pair(*pair) for pair in pairwise(pieces) if all(piece in meaningful for piece in pair)]
    distinct = {(*map(stem, term.forms[0].words), term.forms[0].is_prefix): term for term in reversed(wanted)}
    present = [term if term.is_pair else _present(snapshot, term) for term in reversed(distinct.values())]
    terms = [term for term in present if term.forms or term.related]
    if len(terms) > MAX_TERMS:
        terms.sort(
            key=lambda term: (term.is_pair, postings.count(snapshot, any_of(term.forms + term.related), _COMMON))
        )
    return terms[:MAX_TERMS]


def _pieces(text: Text, tables: Sequence[Synonyms]) -> Iterator[Text]:
    """Words and identifiers. Chinese is cut at the words that a table knows, and the rest into pairs."""
    if text.is_phrase or text.is_prefix:
        yield text
        return
    for run in _RUN.findall(fold(text.written)):
        if is_cjk(run):
            yield from map(Text, _chinese_words(run, tables))
        elif words(run):
            bare = run.removesuffix("'s").removesuffix("’s")
            yield Text(bare if words(bare) else run)


def _chinese_words(run: str, tables: Sequence[Synonyms]) -> Iterator[str]:
    start = unknown = 0
    while start < len(run):
        options = (run[start : start + length] for length in range(min(_LONGEST_ENTRY, len(run) - start), 0, -1))
        known = next((word for word in options if word in STOP_WORDS or any(word in t for t in tables)), "")
        # A single known character is more often a part of a short word than a word.
        if known and (len(known) > 1 or len(run) != 2):
            yield from _in_pairs(run[unknown:start])
            yield known
            unknown = start + len(known)
        start = max(start + 1, unknown)
    yield from _in_pairs(run[unknown:])


def _in_pairs(run: str) -> list[str]:
    return [run] if len(run) == 1 else [run[start : start + 2] for start in range(len(run) - 1)]


def _is_stop_word(piece: Text) -> bool:
    word = piece.written.strip(".:").lower()
    return not (piece.is_phrase or piece.is_prefix) and word in STOP_WORDS


def _terms(pieces: Sequence[Text], tables: Sequence[Synonyms]) -> Iterator[Term]:
    for index, piece in enumerate(pieces):
        whole = _identifier(piece, tables)
        parts = whole.forms[0].words
        if piece.is_phrase or piece.is_prefix or is_cjk(piece.written):
            yield whole
        elif len(parts) > 1:
            yield whole
            yield from (_identifier(Text(part), tables) for part in parts if part not in STOP_WORDS)
        else:
            yield _among_neighbours(whole, [each.written for each in pieces], index, tables)


def _among_neighbours(word: Term, written: Sequence[str], index: int, tables: Sequence[Synonyms]) -> Term:
    """`thread pool` may be written `threadpool`, and `server side rendering` may be written `ssr`."""

    def runs(length: int) -> list[list[str]]:
        starts = range(max(index - length + 1, 0), min(index, len(written) - length) + 1)
        return [words(" ".join(written[start : start + length])) for start in starts]

    compounds = ["".join(run) for run in runs(2)]
    initials = ["".join(each[0] for each in run) for run in runs(3) if len(run) == 3]
    related = [form for compound in compounds for form in _synonyms(compound, tables)]
    related += [Form((each,)) for each in initials if each.isascii() and each.isalpha() and not set("aeiou") & {*each}]
    forms = [Form((compound,)) for compound in compounds]
    return Term(word.label, (*word.forms, *forms), (*word.related, *related))


def _identifier(piece: Text, tables: Sequence[Synonyms]) -> Term:
    form = form_of(piece.written, piece.is_prefix)
    label = piece.written.strip(".:")
    if piece.is_phrase:
        return Term(label, (form,), name_key=symbols.name_of(label).key)
    if piece.is_prefix:
        return Term(label, tuple(spellings(form)))
    related = _synonyms(label.lower(), tables) + (relatives(form.words[0]) if len(form.words) == 1 else [])
    return Term(label, tuple(spellings(form)), tuple(related), name_key=symbols.name_of(label).key)


def _synonyms(entry: str, tables: Sequence[Synonyms]) -> list[Form]:
    return [form for table in tables for other in table.of(entry) if (form := form_of(other)).words]


def _pair(first: Text, second: Text) -> Term:
    written = (first.written + second.written) if is_cjk(second.written) else f"{first.written} {second.written}"
    return Term(written, (form_of(written),), is_pair=True)


def _present(snapshot: Snapshot, term: Term) -> Term:
    def occurring(forms: Iterable[Form]) -> tuple[Form, ...]:
        return tuple(form for form in dict.fromkeys(forms) if postings.occurs(snapshot, form.expression))

    forms = occurring(term.forms)
    return term._replace(forms=forms, related=occurring(form for form in term.related if form not in forms))
