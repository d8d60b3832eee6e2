"""What a query's words stand for: the terms that are scored, each with the forms that the index holds of it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from ctx_lsp.analysis.search import dictionary
from ctx_lsp.analysis.search.forms import Form, any_of, form_of, numbered, spellings
from ctx_lsp.analysis.search.query import Wording
from ctx_lsp.analysis.search.segments import segments
from ctx_lsp.analysis.search.vocabulary import (
    MEASURES,
    STOP_WORDS,
    Synonyms,
    asks_for_value,
    built_in_synonyms,
    synonyms_from_settings,
)
from ctx_lsp.store import postings
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.store.stems import stem
from ctx_lsp.text.tokens import CJK, fold, is_cjk, words

MAX_TERMS = 16
_MAX_PIECES = 80
_COMMON = 2000
_PLAIN_WORD, _AMONG_WORDS = 0.4, 0.1
"""How surely a lone word in lower case, and an identifier in a sentence, ask for a definition."""
_RUN = re.compile(rf"[{CJK}]+|[^{CJK},;!?，。、；]+")


class Term(NamedTuple):
    label: str
    forms: tuple[Form, ...]
    related: tuple[Form, ...] = ()
    """Synonyms and translations, which count less."""


class Sought(NamedTuple):
    terms: list[Term]
    """Without the words and forms that the index lacks; the rarest `MAX_TERMS` of a long query."""
    names: Mapping[str, float]
    """The identifiers whose definitions may be wanted, and how surely."""
    asks_for_value: bool


def sought_by(snapshot: Snapshot, texts: Sequence[Wording]) -> Sought:
    tables = [synonyms_from_settings(snapshot.config.synonyms), built_in_synonyms()]
    runs = [run for text in texts for run in _runs(text)][:_MAX_PIECES]
    everyday = _everyday_words(runs, tables)
    tables.append(Synonyms([(word, *meanings) for word, meanings in everyday.items()]))
    pieces = _with_measures([piece for run in runs for piece in _pieces(run, tables, everyday)])[:_MAX_PIECES]
    is_question = asks_for_value(" ".join(run.written for run in runs if _is_plain(run)))
    names = _names(runs)
    is_identifier = len(pieces) == 1 and not (is_cjk(pieces[0].written) and _is_plain(pieces[0]))
    if is_identifier and (whole := _present(snapshot, _identifier(pieces[0], tables))).forms:
        return Sought([whole], names, is_question)
    distinct: dict[tuple[str | bool, ...], Term] = {}
    for term in _terms([piece for piece in pieces if not _says_nothing(piece, tables)] or pieces, tables):
        first = (term.forms or term.related)[0]
        distinct.setdefault((*map(stem, first.words), first.is_prefix, not term.forms), term)
    terms = [term for term in (_present(snapshot, each) for each in distinct.values()) if term.forms or term.related]
    if len(terms) > MAX_TERMS:
        terms.sort(key=lambda term: postings.count(snapshot, any_of(term.forms + term.related), _COMMON))
    return Sought(terms[:MAX_TERMS], names, is_question)


def _is_plain(text: Wording) -> bool:
    return not (text.is_phrase or text.is_prefix)


def _label(text: Wording) -> str:
    return text.written.strip(".:")


def _runs(text: Wording) -> Iterator[Wording]:
    """Words, identifiers and runs of Chinese."""
    if not _is_plain(text):
        yield text
        return
    for run in filter(words, _RUN.findall(fold(text.written))):
        bare = run.removesuffix("'s").removesuffix("’s")
        yield Wording(bare if words(bare) else run)


def _names(runs: Sequence[Wording]) -> dict[str, float]:
    written = [_label(run) for run in runs if not run.is_prefix]
    if len(runs) == 1:
        return {name: _PLAIN_WORD if name.isalpha() and name == name.lower() else 1 for name in written}
    return dict.fromkeys([name for name in written if not is_cjk(name) and len(words(name)) > 1], _AMONG_WORDS)


def _is_known(word: str, tables: Sequence[Synonyms]) -> bool:
    return word in STOP_WORDS or word in MEASURES or any(word in table for table in tables)


def _everyday_words(runs: Sequence[Wording], tables: Sequence[Synonyms]) -> Mapping[str, list[str]]:
    """The dictionary is opened only if the tables leave something over. Their meanings go before its own."""
    chinese = [run for run in runs if _is_plain(run) and is_cjk(run.written) and len(run.written) > 1]
    if all(_is_known(piece.written, tables) for run in chinese for piece in _pieces(run, tables, {})):
        return {}
    found = dictionary.words_in(" ".join(run.written for run in chinese))
    return {
        word: [*meanings, *(other for table in tables for other in table.of(meanings[0]))]
        for word, meanings in found.items()
        if not _is_known(word, tables)
    }


def _pieces(run: Wording, tables: Sequence[Synonyms], everyday: Mapping[str, list[str]]) -> list[Wording]:
    # A single known character is more often a part of a short word than a word.
    if not (_is_plain(run) and is_cjk(run.written)) or len(run.written) <= 2:
        return [run]
    cut = segments(run.written, lambda word: word not in everyday and _is_known(word, tables), everyday)
    return list(map(Wording, cut))


def _with_measures(pieces: Sequence[Wording]) -> list[Wording]:
    """`how long` is one piece."""
    joined: list[Wording] = []
    for piece in pieces:
        if joined and _is_plain(piece) and (both := f"{joined[-1].written} {piece.written}".lower()) in MEASURES:
            joined[-1] = Wording(both)
        else:
            joined.append(piece)
    return joined


def _says_nothing(piece: Wording, tables: Sequence[Synonyms]) -> bool:
    word = _label(piece).lower()
    is_left_over = len(word) == 1 and is_cjk(word) and not _is_known(word, tables)
    return _is_plain(piece) and (word in STOP_WORDS or is_left_over)


def _terms(pieces: Sequence[Wording], tables: Sequence[Synonyms]) -> Iterator[Term]:
    for index, piece in enumerate(pieces):
        whole = _identifier(piece, tables)
        parts = whole.forms[0].words
        if not _is_plain(piece):
            yield whole
        elif piece.written in MEASURES:
            yield Term(piece.written, (), tuple(map(form_of, MEASURES[piece.written])))
        elif is_cjk(piece.written):
            yield whole
            yield from (_identifier(Wording(part), tables) for part in _known_parts(piece.written, tables))
        elif len(parts) > 1:
            yield whole
            yield from (_identifier(Wording(part), tables) for part in parts if part not in STOP_WORDS)
        else:
            yield _among_neighbours(whole, [each.written for each in pieces], index, tables)


def _known_parts(word: str, tables: Sequence[Synonyms]) -> Sequence[str]:
    """`连接池` is `连接` and `池`, as `pool_size` may be all that a config says of it."""
    halves = ((word[:cut], word[cut:]) for cut in range(1, len(word)))
    return next((pair for pair in halves if all(any(half in table for table in tables) for half in pair)), ())


def _among_neighbours(word: Term, written: Sequence[str], index: int, tables: Sequence[Synonyms]) -> Term:
    """`thread pool` may be written `threadpool`, and `file system` may be written `fs`."""
    compounds = ["".join(words(" ".join(pair))) for pair in pairwise(written[max(index - 1, 0) : index + 2])]
    related = [form for compound in compounds for form in _synonyms(compound, tables)]
    forms = [Form((compound,)) for compound in compounds]
    return Term(word.label, (*word.forms, *forms), (*word.related, *related))


def _identifier(piece: Wording, tables: Sequence[Synonyms]) -> Term:
    form = form_of(piece.written, piece.is_prefix)
    label = _label(piece)
    if piece.is_phrase:
        return Term(label, (form,))
    if piece.is_prefix:
        return Term(label, tuple(spellings(form)))
    related = _synonyms(label.lower(), tables) + (numbered(form.words[0]) if len(form.words) == 1 else [])
    return Term(label, tuple(spellings(form)), tuple(related))


def _synonyms(entry: str, tables: Sequence[Synonyms]) -> list[Form]:
    return [form for table in tables for other in table.of(entry) if (form := form_of(other)).words]


def _present(snapshot: Snapshot, term: Term) -> Term:
    def occurring(forms: Iterable[Form]) -> tuple[Form, ...]:
        return tuple(form for form in dict.fromkeys(forms) if postings.occurs(snapshot, form.expression))

    forms = occurring(term.forms)
    return term._replace(forms=forms, related=occurring(form for form in term.related if form not in forms))
