"""The keys at the start of a heading, term, list item or table cell."""

import re
from enum import Enum, auto
from typing import NamedTuple

from ctx_lsp.extract.prose.markup import without_markup
from ctx_lsp.extract.prose.names import KEY, is_compound, is_file_name, is_key, same_key
from ctx_lsp.extract.prose.units import unit_alone


class Key(NamedTuple):
    name: str
    start: int
    end: int
    aliases: tuple[str, ...] = ()
    is_flag: bool = False


class Sequel(Enum):
    """What follows the keys."""

    NOTHING = auto()
    LINE_END = auto()
    SEPARATOR = auto()
    WORDS = auto()


class Term(NamedTuple):
    keys: list[Key]
    is_marked: bool
    """The first key is set as code, in bold or as a flag."""
    is_distinct: bool
    """The first key is no ordinary word."""
    sequel: Sequel
    end: int
    unit: str


MAX_SPELLINGS = 12
ALIAS_LABEL = (
    r"(?i:(?:(?:corresponding|java|system|cli|command[ -]line|config(?:uration)?(?:\sfile)?|short|full)\s){0,2}"
    r"(?:env(?:ironment)?(?:\s?var(?:iable)?s?)?|flags?|options?|propert(?:y|ies)|key|arguments?|cli|command[ -]line"
    r"|variable|toml|yaml|json|ini|setting|alias(?:es)?|config|path)(?:\sname)?|环境变量|配置项|命令行参数|参数名称?)"
)
_REACH = 300
_CANNOT_BE_A_KEY = re.compile(r"\[?(?:[A-Z][a-z]++ [a-z]++ |v?\d++\.[\d.]++(?:\]|\Z))")
_LEAD = re.compile(
    rf"(?:\s++|:[a-z_]++:(?!\w)|\[[A-Z][a-z]++\]\s|[^\w\s`$<\"'(\[/.%~-]|\d++(?:\.\d++)*+[.)、]?(?=[\s`])|{ALIAS_LABEL}:\s(?=`))*+"
    r"(?://(?:\w++/)*+|(?:[A-Z]\w++/){2,}+)?(?:\w++\[@)?"  # The elements around a key in XML.
)
_SPELLING = re.compile(
    rf"""(?P<tick>`?)(?P<dashes>--(?:\[no-?\])?|-(?:D(?=[a-z]++\.|[A-Z]\w))?|\$(?=[A-Z]))?(?P<key>{KEY})(?![(/@]|\.\w|://)"""
)
_ARGUMENT = r"[ ]?=[ ]?(?:[^\s`,<\[{(]++)?|:?[ ]*+(?:<[^<>\n]*+>|\[(?![Dd]efault)[^\]\n]*+\]|\{[^{}\n]*+\}|\.\.\.)"
_ARGUMENTS = re.compile(rf"(?:{_ARGUMENT})*+")
_FLAG_ARGUMENTS = re.compile(rf"(?:{_ARGUMENT}|[ ][A-Z_]++\b|[ ][a-z]++(?=`|,|\Z|[ ][ ]))*+")
_INSIDE_SPAN = re.compile(r":?`|(?:[ ]?[=:][^`]*+|[ ][^`\s]++)`")
_AFTER_SPAN = re.compile(rf"(?:[ ]?=[ ]?`[^`]*+`|[ ]`[\w -]++`(?=\s*+(?:\Z|[`\[]))|{_ARGUMENT})*+")
_NEXT = re.compile(rf"\s*+(?:(?P<bracket>[(（])|[,/|、]|or\b|and\b|(?<=\n)|(?<=\s)(?=`?-))\s*+(?:{ALIAS_LABEL}:\s++)?")
_SEQUEL = re.compile(
    r"""(?P<NOTHING>[\s:：*†¶)）]*+\Z)|(?P<LINE_END>[ \t:：*)]*+\n)
    |(?P<SEPARATOR>(?<=\})|[\s*)）]*+(?:`\(|[:：，(（\[=—–→]|-++\s|--)|[ ]{2}
        |[ ]?(?:option|setting|directive|parameter|参数|配置项?)\s*+\Z)""",
    re.VERBOSE,
)
_EMPHASIS = re.compile(r"(?:<a\s[^<>]*+>(?:</a>)?|[^\w*_<])*+(?:\*|_[^\W_]|__|<(?:b|strong|em|i)>)")


def read_term(text: str, start: int, end: int) -> Term | None:
    if _CANNOT_BE_A_KEY.match(text, start, end):
        return None
    written = text[start : min(end, start + _REACH)]
    prose = without_markup(written)
    plain = prose.text
    lead = _LEAD.match(plain)
    offset = lead.end() if lead else 0
    first = _SPELLING.match(plain, offset)
    keys: list[Key] = []
    unit, is_alias, in_span, found = "", False, False, first
    while found and is_key(name := found["key"]):
        is_flag = (found["dashes"] or "").startswith("-")
        if keys and not (found["tick"] or is_flag or is_compound(name)):
            break
        after, in_span = _past_arguments(plain, found, in_span or bool(found["tick"]))
        if after < 0 or (is_alias and not plain.startswith((")", "）", ",", " or "), after)):
            break
        key_start, key_end = prose.source_range(*found.span("key"))
        if first and is_alias and keys[0].name.istitle() and keys[0].name.isalpha() and is_compound(name):
            keys, first = [], found  # "Port (`server.port`)" names the key in its brackets.
        if (
            not keys
            or not is_alias
            or is_flag
            or name.isupper()
            or (is_compound(name) and same_key(name, keys[0].name))
        ):
            keys = with_spelling(keys, Key(name, start + key_start, start + key_end, (), is_flag), is_alias)
        unit = unit or unit_alone(plain[found.end() : after])
        offset = after
        link = _NEXT.match(plain, after)
        is_alias = bool(link and link["bracket"])
        found = _SPELLING.match(plain, link.end()) if link else None
    if not first or not keys:
        return None
    if is_file_name(first["key"]) and not first["tick"] and offset < len(plain):
        return None
    is_code = bool(first["tick"] or first["dashes"])
    is_distinct = is_compound(first["key"]) or keys[0].is_flag or ("-" in first["key"] and first["key"].islower())
    sequel = _SEQUEL.match(plain, offset)
    return Term(
        keys,
        is_code or _EMPHASIS.match(written) is not None,
        is_distinct,
        Sequel[sequel.lastgroup or ""] if sequel else Sequel.WORDS,
        start + prose.source_range(offset - 1, offset)[1],
        unit,
    )


def with_spelling(keys: list[Key], new: Key, is_alias: bool = False) -> list[Key]:
    """Adds another spelling of the last key, or a further key that shares its description."""
    if not keys:
        return [new]
    last = keys[-1]
    if new.name in (last.name, f"no-{last.name}", *last.aliases) or len(last.aliases) >= MAX_SPELLINGS:
        return keys
    if last.is_flag and len(last.name) == 1:
        return [*keys[:-1], new._replace(aliases=(last.name, *last.aliases, *new.aliases))]
    is_other_channel = last.is_flag != new.is_flag or last.name.isupper() != new.name.isupper()
    if is_alias or len(new.name) == 1 or is_other_channel or (last.is_flag and same_key(last.name, new.name)):
        return [*keys[:-1], last._replace(aliases=(*last.aliases, new.name, *new.aliases))]
    return [*keys, new][:MAX_SPELLINGS]


def _past_arguments(plain: str, spelling: re.Match[str], in_span: bool) -> tuple[int, bool]:
    """Where a spelling ends, or -1 if its code span is a command or an expression; and whether that span goes on."""
    arguments = (_FLAG_ARGUMENTS if spelling["dashes"] else _ARGUMENTS).match(plain, spelling.end())
    after = arguments.end() if arguments else spelling.end()
    if not in_span or plain.startswith((", -", " -", "|-", "/-", " / -", " | -", " ("), after):
        return after, in_span
    inside = _INSIDE_SPAN.match(plain, after)
    if not inside or (inside[0][0] == " " and inside[0][1] not in "=:" and not is_compound(spelling["key"])):
        return -1, False
    outside = _AFTER_SPAN.match(plain, inside.end())
    return outside.end() if outside else inside.end(), False
