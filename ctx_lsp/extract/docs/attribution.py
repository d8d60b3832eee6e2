"""Whether a default that stands below a term is that term's."""

import re

from ctx_lsp.extract.docs.entries import Entry
from ctx_lsp.extract.docs.outline import Block, Part
from ctx_lsp.extract.docs.running_text import keys_before
from ctx_lsp.extract.prose.defaults import StatedDefault
from ctx_lsp.extract.prose.names import same_key
from ctx_lsp.extract.prose.wordings import Directness

LINES_BELOW_TERM = {Directness.LABEL: 100, Directness.SENTENCE: 40, Directness.ASIDE: 30}
_CHARACTERS_BELOW_TERM = 20_000
_INTRODUCES = re.compile(
    r"(?:\b(?:The|[Ss]et(?:ting)?|[Uu]s(?:e|ing)|via)\s+(?:the\s+)?|通过|设置|修改)\s*+(?:[`*-]|:\w++:|<\w++>)*+\Z"
)


def is_own(text: str, entry: Entry, term_start: int, block: Block, statement: StatedDefault) -> bool:
    """The less direct a statement is, the nearer it must stand, and the fewer other keys it may follow."""
    if statement.subject:
        return any(same_key(statement.subject, name) for name in entry.names if len(name) > 1)
    directness = Directness(statement.directness)
    if statement.start - term_start > _CHARACTERS_BELOW_TERM:
        return False
    if text.count("\n", term_start, statement.start) > LINES_BELOW_TERM[directness]:
        return False
    if directness is Directness.LABEL or not entry.keys:
        return directness is Directness.LABEL
    is_first = term_start == block.start or (entry.description or (0, 0))[1] == block.end
    is_late_aside = directness is Directness.ASIDE and not is_first
    is_topic = may_be_a_topic(entry)
    is_word = is_topic and not entry.is_certain
    if (is_late_aside and (is_word or block.part is Part.ITEM)) or (is_word and statement.topic):
        return False
    if is_first and not is_topic:
        return True
    named = keys_before(text, block, statement, 1 if is_late_aside and not is_topic else 2)
    if not named or any(same_key(key, name) for key, _ in named for name in entry.names):
        return True
    if is_word or is_late_aside or (is_topic and not is_first):
        return False
    return not _INTRODUCES.search(text, max(block.start, named[0][1] - 24), named[0][1])


def may_be_a_topic(entry: Entry) -> bool:
    """`Timeouts` and `WebDAV` may head a section on several settings."""
    if not entry.keys or entry.keys[0].aliases:
        return False
    name = entry.keys[0].name
    return name.isalnum() and name[0].isupper() and not (entry.is_certain and name.isupper())
