"""JSON, with the comments, trailing commas and bare keys of JSONC and JSON5."""

import json
import re

from ctx_lsp.extract.config.builder import build_facts
from ctx_lsp.extract.config.bulk import PAIR_VALUE, RECORDS_LEFT_OUT, is_repetitive
from ctx_lsp.extract.config.flow import read_value
from ctx_lsp.extract.config.templates import without_templates
from ctx_lsp.extract.config.tree import Outline, Style, nameless
from ctx_lsp.extract.plain import read_plain
from ctx_lsp.model.facts import Facts
from ctx_lsp.text.secrets import MASK

_QUOTED_KEY = re.compile(r'"([^"\n]*+)"[ ]?:')
_PAIR_NAME = re.compile(r'(?:[Nn]ame|[Kk]ey)"[ ]?:[ ]?"([^"\n]*+)"')
_LIST_OF_A_KEY = re.compile(r'(?<!\\)":\s*+(?=\[)')
_NO_VALUE = "~"
_MIN_BULK_LENGTH = 20_000
_MAX_MIXED_LENGTH = 200_000


def read_json(text: str) -> Facts:
    is_list = text.lstrip().startswith("[")
    if len(text) <= (_MIN_BULK_LENGTH if is_list else _MAX_MIXED_LENGTH) or not _is_plainly_data(text):
        return _parsed(text)
    if is_list:
        return read_plain(text)
    rest, left_out = _without_long_lists(text)
    if len(text) - left_out > _MAX_MIXED_LENGTH:
        return read_plain(text)._replace(problems=(RECORDS_LEFT_OUT,))
    facts = _parsed(rest)
    claims = tuple(claim for claim in facts.claims if claim.value not in (None, _NO_VALUE))
    return read_plain(text)._replace(claims=claims, problems=facts.problems)


def _without_long_lists(text: str) -> tuple[str, int]:
    """The same offsets, with no value in the place of each; and how many characters they had."""
    parts: list[str] = []
    done = position = left_out = 0
    decoder, valid = json.JSONDecoder(), text.replace(MASK, "1")
    while found := _LIST_OF_A_KEY.search(valid, position):
        try:
            start, position = found.end(), decoder.raw_decode(valid, found.end())[1]
        except ValueError:  # It stood inside a string.
            break
        if position - start > _MIN_BULK_LENGTH:
            blank = "\n".join(" " * len(line) for line in text[start + 1 : position].split("\n"))
            parts += text[done:start], _NO_VALUE, blank
            done, left_out = position, left_out + position - start
    return "".join([*parts, text[done:]]), left_out


def _parsed(text: str) -> Facts:
    outline = Outline(text)
    plain = without_templates(text)
    position, end = 0, len(plain.rstrip())
    while position < end:
        document = outline.root.add(nameless(position, Style.DOCUMENT))
        reached = read_value(outline, plain, position, document, ":")
        is_stray = document.value is not None and document.value.text[0] not in "[{" and position > 0
        if reached <= position or is_stray or outline.problems:
            if not outline.problems and plain[position:end].strip(", \t\n"):
                outline.report(max(reached, position), "text stands outside the outer braces; the rest was not read")
            break
        position = reached
    if outline.has_branches:
        outline.problems.clear()
    return build_facts(outline)


def _is_plainly_data(text: str) -> bool:
    """Spares the largest files a parse whose result would be thrown away. A broken one gets it, for the cause."""
    keys = _QUOTED_KEY.findall(text)
    names = set(keys)
    if any(PAIR_VALUE.search(name) for name in names):
        names.update(_PAIR_NAME.findall(text))
    if not is_repetitive(max(len(keys), text.count(",") // 4), len(names)):
        return False
    try:
        json.loads(text.replace(MASK, "1"))
    except (ValueError, RecursionError):
        return False
    return True
