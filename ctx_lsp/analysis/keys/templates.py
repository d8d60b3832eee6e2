"""Names with holes in them, such as `FERRY_${kind}`, that a key fits. What fills a hole may come from anywhere."""

import re
from collections.abc import Iterator

from ctx_lsp.analysis.keys.places import Survey
from ctx_lsp.analysis.keys.quoting import Quoting
from ctx_lsp.analysis.keys.read_sites import REACH, read_site
from ctx_lsp.analysis.keys.texts import Text, Texts
from ctx_lsp.model.files import Purpose
from ctx_lsp.text.key_paths import is_variable, letters_of
from ctx_lsp.text.words import split_identifier

_EXPANDED = r"\$?\{\{[^{}\n]*+\}\}|[$#]?\{[^{}\n]*+\}|\$\([^()\n]*+\)|\$\w++|%%?\w++%?|!\w++!|[*@]\}"
_ADDED = r"""["']\s*+(?:\+|\.\.?\s)\s*+[\w$.]++(?:\([^()\n]*+\))?(?:\s*+(?:\+|\.\.?\s)\s*+["'])?"""
_HOLE = re.compile(rf"""{_ADDED}|["']{{0,2}}(?:{_EXPANDED})(?:["']{{1,2}}(?=_))?""")
_REST = re.compile(rf"(?:{_HOLE.pattern})(?:{_HOLE.pattern}|\w++|[.-](?=\w))*+")
_STARTS_WITH_A_HOLE = re.compile(rf"""(?<![\w$])(?:{_EXPANDED})["']{{0,2}}(?:(?<!\w)|(?<=%s))$""")
_TAKES_A_VARIABLE_BY_ITS_NAME = re.compile(r"\$\{!\w++(?!\[)|\b(?:eval|printenv|declare -n|local -n)\s")
_IN_A_REMARK = re.compile(r"(?:^|\s)#\s")


def fitting_templates(survey: Survey, texts: Texts) -> Iterator[str]:
    for whole in sorted(each for each in survey.spellings if is_variable(each) or letters_of(each) == survey.letters):
        gaps = list(re.finditer(r"(?<=[^_])_++(?=.)" if is_variable(whole) else r"[.:]|__", whole))
        words = split_identifier(whole)
        candidates = dict.fromkeys(text for word in (words[0], words[-1]) for text in texts(word)) if gaps else ()
        found = {
            (text.file.path, at): text
            for text in candidates
            if not text.is_doc and text.file.purpose not in (Purpose.VENDORED, Purpose.DATA, Purpose.HISTORY)
            for gap in gaps
            for at in _fitting(text, whole, gap)
            if _is_a_name(text, at, whole)
        }
        yield from (f"{text.where(at)} may build it at run time" for (_, at), text in found.items())


def _fitting(text: Text, whole: str, gap: re.Match[str]) -> Iterator[int]:
    """Where each starts that has what is before the gap, or what is after it."""
    content, head, tail = text.content, whole[: gap.end()], whole[gap.start() :]
    for found in re.finditer(rf"{re.escape(head)}(?<![\w.].{{{len(head)}}})({_REST.pattern})", content):
        if re.fullmatch(".+".join(map(re.escape, _HOLE.split(found[1]))), whole[gap.end() :]):
            yield found.start()
    if not is_variable(whole):
        return
    for found in re.finditer(rf"{re.escape(tail)}(?!\w)", content):
        if hole := _STARTS_WITH_A_HOLE.search(content, max(found.start() - REACH, 0), found.start()):
            yield hole.start()
    # A script may also have both pieces as plain words.
    if not text.language and (indirect := _TAKES_A_VARIABLE_BY_ITS_NAME.search(content)):
        pieces = (whole[: gap.start()], whole[gap.end() :])
        if all(re.search(rf"(?i)(?<![\w$/.{{-])_?{piece}_?(?![\w=/.-])", content) for piece in pieces):
            yield indirect.start()


def _is_a_name(text: Text, at: int, whole: str) -> bool:
    """Little but a variable is written in capitals. Any other key must be read there."""
    before = text.content[max(at - REACH, 0) : at]
    if not text.language:
        return is_variable(whole) and not _IN_A_REMARK.search(before.rpartition("\n")[2])
    if is_variable(whole):
        return text.quotes.at(at) is Quoting.STRING
    site = read_site(before[:-1], text.snapshot.config.reading_idioms)
    return bool(site and site.is_certain)
