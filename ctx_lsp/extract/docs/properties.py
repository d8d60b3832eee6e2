"""What the lines below a term say besides its default: other spellings, a unit, the choice that is preset."""

import re

from ctx_lsp.extract.docs.entries import Entry, shifted
from ctx_lsp.extract.docs.outline import Block, Part, trimmed
from ctx_lsp.extract.docs.terms import ALIAS_LABEL, Sequel, read_term, with_spelling
from ctx_lsp.extract.prose.defaults import StatedDefault, labelled_defaults
from ctx_lsp.extract.prose.markup import as_one_line, without_markup
from ctx_lsp.extract.prose.names import same_key
from ctx_lsp.extract.prose.units import stated_unit
from ctx_lsp.extract.prose.wordings import Directness
from ctx_lsp.model.facts import Form, Trait

_PROPERTY = re.compile(
    rf"(?:\A|[\n(\[]|<br\s?/?>)[ \t*_>]*+(?=[\w -]{{2,40}}+\**+[ ]?[:：])"
    rf"(?:(?P<unit>[Uu]nits?|单位)|{ALIAS_LABEL})[*_]*+[ ]?[:：][*_]*+\s*+"
)
_TYPED_DEFAULT = re.compile(r"[`*_ ]*+\((?:bool(?:ean)?|int(?:eger)?|float|number|string|duration): ([^()\n]{1,80}+)\)")
_BOLD_DEFAULT = re.compile(r": \*\*(-?\d[\w.]*+|true|false)\*\*: ")
# In lower case it may be a key of a YAML sample, which would be nested or have a block below it.
_DEFAULT_LINE = re.compile(r"^(?:[ \t]*+(?:Default(?: [Vv]alue)?|默认值?)[ \t]*+[:：]|default: \S)", re.MULTILINE)
_ASSIGNED = re.compile(r"\s*+([\w.-]++)\s*+[=:]")
_ONE_VALUE = re.compile(r"""[^\s#]{1,600}|\[[^#]{0,600}\]|"[^"\n]*+"|'[^'\n]*+'""")
_CHOICE = re.compile(
    r"""\s*+(?P<value>`[^`\n]{1,60}+`|"[^"\n]{1,60}+"|[\w.-]{1,40}+)
    (?:[\s:：–—-]*+[(（\[](?:the\s)?(?:[Dd]efault|默认值?)[)）\]]
      |\s*+[:：–—-].{0,300}?(?:[(（](?:the\s)?(?:[Dd]efault|默认值?)[)）]\.?\s*+\Z|[Tt]his\sis\sthe\sdefault(?:\s\w++)?\.))""",
    re.VERBOSE | re.DOTALL,
)


def read_properties(entry: Entry, text: str, start: int, end: int) -> None:
    written = text[start : min(end, start + 2000)]
    for found in _PROPERTY.finditer(written):
        if found["unit"]:
            entry.unit = stated_unit(without_markup(written[found.start() : found.end() + 30]).text)
        else:
            add_spellings(entry, text, start + found.end(), end)


def starts_with_property(text: str, block: Block) -> bool:
    return _PROPERTY.match(text[block.start : block.start + 80]) is not None


def add_spellings(entry: Entry, text: str, start: int, end: int) -> None:
    """Keys that a property names become aliases, or the entry's key if its title is only words."""
    term = read_term(text, start, end)
    if not term or not (term.is_distinct or term.keys[0].name.isupper()) or term.sequel is Sequel.WORDS:
        return
    if not entry.is_certain and not (entry.keys and entry.keys[0].name.islower()):
        entry.keys, entry.traits = [], entry.traits & ~Trait.LOOSE
    if len(entry.keys) < 2:
        for key in term.keys:
            entry.keys = with_spelling(entry.keys, key, is_alias=True)
        entry.is_certain = True


def read_announced_default(text: str, block: Block, names: list[str]) -> list[StatedDefault]:
    """The block after a bare "Default:" is the value: a literal, a list, or one assignment to the key."""
    written = text[block.start : block.end]
    if block.part is Part.PARAGRAPH:
        return shifted([each._replace(sentence="") for each in labelled_defaults(written)], block.start)
    assigned = _ASSIGNED.match(written)
    is_assigned = assigned and any(same_key(assigned[1], name) for name in names)
    start, end = trimmed(text, block.start + (assigned.end() if assigned and is_assigned else 0), block.end)
    if block.part is not Part.CODE or not _ONE_VALUE.fullmatch(text, start, end):
        return []
    return [StatedDefault(text[start:end], start, end, "", "", "", Form.DOCUMENTED, False, "", Directness.LABEL)]


def read_typed_default(text: str, start: int, end: int) -> list[StatedDefault]:
    """The value in a signature such as `(int: 30)` or `: **30**:`, right after a key."""
    found = _TYPED_DEFAULT.match(text, start, end) or _BOLD_DEFAULT.match(text, start, end)
    if not found:
        return []
    return shifted([each._replace(sentence="") for each in labelled_defaults(found[1])], found.start(1))


def is_property_list(text: str, block: Block) -> bool:
    """Some references set the lines `Type:` and `Default:` as code, to align them."""
    return block.end - block.start < 600 and _DEFAULT_LINE.search(text, block.start, block.end) is not None


def read_choice(text: str, item: Block) -> list[StatedDefault]:
    """The value of an item such as "`fast` (default): skips the checks"."""
    written = text[item.start : min(item.end, item.start + 500)]
    if "efault" not in written and "默认" not in written:
        return []
    prose = without_markup(written)
    found = _CHOICE.match(prose.text)
    if not found:
        return []
    start, end = prose.source_range(*found.span("value"))
    sentence = as_one_line(prose.text)
    choices = labelled_defaults(written[start:end])
    return shifted(
        [each._replace(directness=Directness.ASIDE, sentence=sentence) for each in choices], item.start + start
    )
