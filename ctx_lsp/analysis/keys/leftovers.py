"""A plain search that checks a survey: what it finds of the key's name, in any case and glued to other letters."""

import re
from collections.abc import Iterator

from ctx_lsp.analysis.keys.occurrences import Occurrence, Usage
from ctx_lsp.analysis.keys.places import Survey
from ctx_lsp.analysis.keys.quoting import Quoting
from ctx_lsp.analysis.keys.read_sites import SPEAKS_OF_VARIABLES
from ctx_lsp.analysis.keys.texts import Text, Texts
from ctx_lsp.model.files import Purpose
from ctx_lsp.text.key_paths import is_variable
from ctx_lsp.text.words import split_identifier

_LEFT_ALONE = (Purpose.DATA, Purpose.VENDORED)
_IGNORES_CASE = re.compile(r"(?i)\.(?:bat|cmd|psm?1)$")
_SHORT_FLAG = re.compile(r"(?<![\w-])-[A-Za-z]$")
_PREFIX = re.compile(r"[A-Z]{2}_$")
"""Capitals before a name in lower case hand it to a program, as in `TF_VAR_region`."""
_TAKEN_FROM = re.compile(r"""(\w++)(?::|[(\[{]["']?)$""")


def leftovers(survey: Survey, texts: Texts) -> Iterator[str]:
    """A sentence for each that a rename would leave, though it may be the key."""
    judged, edited = (
        {(each.file, *each.span[2:]): each for each in some} for some in (survey.occurrences, survey.places)
    )
    for spelling in sorted({each.spelling for each in survey.places}):
        for text in texts(split_identifier(spelling)[-1]):
            for at in _hits(text, spelling) if text.file.purpose not in _LEFT_ALONE else ():
                end = (at.file, *at.span[2:])
                is_open = end not in edited and _may_be_it(at, spelling, judged.get(end))
                if is_open and not at.is_history and survey.keys.is_in_reach(at):
                    yield f"{at.where} has {at.spelling} in a form that is not understood"


def _hits(text: Text, spelling: str) -> Iterator[Occurrence]:
    flags = re.IGNORECASE | (re.ASCII if spelling.isascii() else re.NOFLAG)
    for found in re.finditer(rf"{re.escape(spelling)}(?!\w|[.-]\w)", text.content, flags):
        yield Occurrence(text, text.index.span(*found.span()), found[0], Usage.MENTION)


def _may_be_it(at: Occurrence, spelling: str, judged: Occurrence | None) -> bool:
    if re.search(r"[\w.-]$", at.before, re.ASCII if spelling.isascii() else re.NOFLAG):
        # Else it is the end of a longer name.
        starts_a_word = at.spelling[0].isupper() and at.before[-1].islower()
        is_a_variables_end = at.spelling[0].islower() and _PREFIX.search(at.before)
        is_flagged = (at.is_telling or is_variable(spelling)) and (starts_a_word or _SHORT_FLAG.search(at.before))
        is_glued = at.spelling == spelling and (is_flagged or is_a_variables_end)
        return bool(is_glued) and not (judged and judged.span == at.span) and not _is_an_identifier(at)
    if at.spelling == spelling:
        return judged is None and at.is_telling
    return is_variable(spelling) and _may_ignore_case(at) and not _is_an_identifier(at)


def _may_ignore_case(at: Occurrence) -> bool:
    """Windows does. Elsewhere `ferry_dock` and `Dock` are names of their own, as `Ferry_Dock` hardly is."""
    taker = _TAKEN_FROM.search(at.before)
    if (taker and SPEAKS_OF_VARIABLES.search(taker[1])) or (at.before.endswith("%") and at.after.startswith("%")):
        return True
    is_odd = not (at.spelling.islower() or at.is_one_word or at.text.is_doc)
    return is_odd or bool(_IGNORES_CASE.search(at.file.path) and not at.before.endswith("$"))


def _is_an_identifier(at: Occurrence) -> bool:
    return bool(at.text.language) and at.text.quotes.at(at.text.index.offset(*at.span[:2])) is not Quoting.STRING
