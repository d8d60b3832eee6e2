"""The ways in which English and Chinese state a default, read outward from the word that announces it."""

import re
from enum import IntEnum
from typing import NamedTuple

from ctx_lsp.extract.prose.literals import SWITCH, Literal, ends_clause, literal_at
from ctx_lsp.extract.prose.names import KEY, is_compound, is_file_name, is_key
from ctx_lsp.extract.prose.units import UNIT


class Directness(IntEnum):
    """How surely a statement is about the key that its paragraph describes."""

    LABEL = 0
    """`Default: 5`, or a cell in a default column."""
    SENTENCE = 1
    """The default is what the sentence is about."""
    ASIDE = 2


class Wording(NamedTuple):
    literal: Literal
    directness: Directness
    about: str = ""
    """The words that say whose default it is."""


CUE = re.compile(
    r"(?=[Dd默缺预Ii])(?:(?:(?<![A-Za-z0-9_./-])|(?<=[a-z]\.)(?=Default:))"
    r"(?:(?<=@)defaultValue|[Dd]efault(?:s|ing)?|DEFAULT)(?![A-Za-z0-9_/-]|\.\w)|默认|缺省|预设"
    r"|(?P<unset>\b[Ii]f\s+(?:(?:it|this(?:\s+\w+)?)\s+is\s+|left\s+)?"
    r"(?:unset|omitted|unspecified|not\s+(?:set|specified|given|provided|defined)),?\s+"
    r"(?P<verb>(?:it\s+)?(?:falls\s+back\s+to|uses)\s+)?))"
)
_WORD = r"(?:`[^`\n]{1,80}+`|[\w.'/-]++(?<!\.))"
_FILLER = r"(?:(?:currently|now|always|set\s+to|to\s+use|to\s+be|equal\s+to|(?:a|the)\s+value(?:\s+of)?)\s++)*+"
_NOUN = r"(?:(?:port|the\s+(?:string|port))\s++(?=[\d`\"']))?"
_TO = re.compile(rf"\s++to\b\s*+:?\s*+{_FILLER}{_NOUN}")
_LABEL = re.compile(r"(?:[ ](?i:values?|setting|is))?`?[ ]?(?:\([^()\n]{1,20}\))?(?:[:：=]|[ ][-–—](?=[ ]))\s*+")
_IS = re.compile(
    rf"(?P<about>(?:\s++{_WORD}){{0,8}}?)(?:\s*+\([^()]{{1,60}}\)|,\s+if\s[^,.]{{1,30}},)?,?"
    rf"(?:\s++(?:is|are|will\s+be)\b\s*+:?|(?P<colon>\s?[:=]))\s*+{_FILLER}{_NOUN}"
)
_OF = re.compile(rf"(?P<about>(?:\s++{_WORD}){{0,2}}?)\s++of\s++")
_DIRECT = re.compile(r"(?:[ ](?:value|port))?\s++")
_BRACKETED = re.compile(r"(?:\s++value)?\s++\(")
_WITH_VALUE = re.compile(r"[\s,(]++with\s++(?:(?:a|the)\s++)?value\s++(?:of\s++)?")
_OPENS_CLAUSE = re.compile(r"(?:\A|[(\[（,;，.:|\n-]|\b[Tt]he)\s*+\Z")
_NOT_A_NOUN_PHRASE = re.compile(
    r"\b(?:that|which|if|when|and|but|or|it|you|we|there|is|are|was|as|to|so|like|unless|because|where|then|not|with|only)\b"
)
_NOT_A_VERB = re.compile(r"\b(?:[Tt]he|[Aa]|its|their|this|by|from)\s+\Z")
_DOC_TAG = re.compile(r":?[ \t]++")
_IN_ATTRIBUTE = re.compile(r"\w\((?:[^()]*,)?\s*+\Z")
_POSSESSOR = re.compile(r"(\w++)['’]s\s++\Z")
_BY = re.compile(r"\b[Bb]y\s+\Z")
_VERB = r"(?:is|are|it's|will\s+be)\s+(?:(?:also|currently|now|always|set\s+to|set\s+at|turned|switched)\s+)*+"
_AFTER_BY = re.compile(rf"[,:]?\s*+(?:(?P<about>(?:{_WORD}\s++){{0,6}}?){_VERB}|(?:set\s+to|it\s+uses)\s++)?")
_MARKED = rf"`[^`\n]++`|\"[^\"\n]*+\"|'[^'\n]*+'|(?<![\w.,:/-])(?:-?\d[\w.,:]*+|{SWITCH}(?!\w))"
_VALUE = rf"(?P<value>(?:{_MARKED})(?:\s?{UNIT})?)"
_BEFORE_BY = re.compile(rf"(?:(?P<verb>\b{_VERB})|(?:\A|[(,;]|\b[Ss]et\s+to|\bTurned)\s*+){_VALUE},?\s+by\s+\Z")
_MARK_LINK = re.compile(r"\s*+(?:[(\[（]\s*+(?:the\s+|by\s+)?|,?\s*+(?:which\s+)?is\s+the\s+|,\s+the\s+|[为是])\Z")
_VALUE_AT_END = re.compile(rf"{_VALUE}\Z|(?:(?<=[:,|] )|(?<=\bor ))[a-z][\w-]*+\Z")
_COMPARED = re.compile(r"(?:[<>≤≥]=?|!=|\bthan|\bnot)\s*+\Z")
_MARK_END = re.compile(r"(?:\s+(?:value|setting|behaviou?r)|值|配置)?\s*+(?:[)\]）.,;。，]|\Z)")
_USED = re.compile(r"\s++(?:\w++\s++)?(?:is|are|will\s+be)\s+(?:used|assumed)\b")
_SET_TO = re.compile(rf"(?P<about>(?:{_WORD}\s++){{1,3}}?)(?:is|are)\s+(?:set\s+to\s+)?\Z|(?:\w++\s+)?set\s+to\s+\Z")
_SUBJECT = re.compile(
    rf"(?:`(?:--?|\$)?(?P<marked>{KEY})(?:=[^`]*+)?`|(?<![A-Za-z0-9_./=-])(?:--)?(?P<bare>{KEY}))"
    r"(?:'s|\s+(?:option|setting|parameter|property|flag|field|argument|attribute|(?:environment\s+)?variable)"
    r"|\s*+(?:参数|配置项?|选项|属性|字段|宏))?(?:,?\s+(?:which|that|whose)|\s+(?:will|has\s+a)|\s*+的)?\s*+[(（\[]?\s*+\Z"
)
_ENDS_A_PHRASE = re.compile(r"(?:\b(?:to|for|from|of|in|into|on|or|and|as|an?|e\.g\.)(?:\s+the)?|[,/|:或和、])\s*+\Z")
_CHINESE = re.compile(
    r"(?:情况下|状态下)?[，,]?的?(?P<about>[^\W\dA-Za-z_]{0,8}?|\s*+`?[A-Za-z][\w.-]*+`?\s*+[^\W\dA-Za-z_]{0,4}?)\s*+"
    r"(?P<link>(?:设置|配置|设|[均都])?[为是](?!否)\s*+[:：]?|[:：=]|使用|采用|等于|取(?!值))\s*+"
)
_CHINESE_DIRECT = re.compile(r"(?:情况下)?[，,]?(?P<about>值|端口号?|大小|长度|时间|超时(?:时间)?|间隔)?\s*+")
_REACH = 160


def read_wording(plain: str, cue: re.Match[str], sentence_start: int) -> Wording | None:
    before = plain[max(sentence_start, cue.start() - _REACH) : cue.start()]
    if cue["unset"]:
        literal = literal_at(plain, cue.end())
        is_default = literal and (not literal.is_bare if cue["verb"] else _USED.match(plain, literal.after))
        return Wording(literal, Directness.SENTENCE) if literal and is_default else None
    if before.endswith("@") and (link := _DOC_TAG.match(plain, cue.end())):
        literal = literal_at(plain, link.end())
        return literal and Wording(literal, Directness.LABEL)
    if plain.startswith((" =", "="), cue.end()) and _IN_ATTRIBUTE.search(before):
        return None
    if marked := _marked_choice(plain, cue, before):
        return marked
    if not cue[0].isascii():
        return _chinese(plain, cue.end(), before)
    if _BY.search(before[-8:]):
        return _by_default(plain, cue, before)
    return _english(plain, cue, before)


def _english(plain: str, cue: re.Match[str], before: str) -> Wording | None:
    opens = before.strip(" \t\n([`-+:|").lower() in ("", "the", "its", "it", "this", "optional,")
    opens = opens or (cue[0].istitle() and not before.rstrip().endswith(("(", "[")))
    directness = Directness.SENTENCE if opens else Directness.ASIDE
    if link := _TO.match(plain, cue.end()):
        literal = None if cue[0] == "default" and _NOT_A_VERB.search(before) else literal_at(plain, link.end())
        return literal and Wording(literal, directness, _subject(before))
    if link := _LABEL.match(plain, cue.end()):
        literal = literal_at(plain, link.end())
        return literal and Wording(literal, Directness.LABEL if opens else directness, _subject(before))
    if (link := _IS.match(plain, cue.end())) and not _NOT_A_NOUN_PHRASE.search(link["about"]):
        is_loose_colon = link["colon"] and not _OPENS_CLAUSE.search(before)
        literal = None if is_loose_colon else literal_at(plain, link.end())
        if literal and not (" use" in link[0] and literal.is_bare and plain[literal.start : literal.end].isalpha()):
            return Wording(literal, directness, link["about"] + " " + _subject(before))
    if (link := _OF.match(plain, cue.end())) and not _NOT_A_NOUN_PHRASE.search(link["about"]):
        literal = literal_at(plain, link.end())
        is_subject = literal and plain[literal.start].isalpha() and not ends_clause(plain, literal.after)
        if literal and not literal.is_bare and not is_subject:
            return Wording(literal, directness, link["about"] + " " + _subject(before))
    if (link := _DIRECT.match(plain, cue.end())) and (opens or _OPENS_CLAUSE.search(before)):
        literal = literal_at(plain, link.end())
        if literal and _stands_alone(plain, literal, before):
            is_label = opens and cue[0] == "Default" and not link[0].strip()
            return Wording(literal, Directness.LABEL if is_label else directness, link[0] + _subject(before))
    if (link := _BRACKETED.match(plain, cue.end())) and _NOT_A_VERB.search(before):
        literal = literal_at(plain, link.end())
        if literal and not literal.is_bare and plain.startswith(")", literal.after):
            return Wording(literal, Directness.ASIDE)
    return None


def _stands_alone(plain: str, literal: Literal, before: str) -> bool:
    """ "(default 5)" states a value; "(default mode)" and "the default `Client` class" do not."""
    written = plain[literal.start : literal.end]
    if before.rstrip().lower().endswith("the"):
        return written[0].isdigit() and ends_clause(plain, literal.after)
    if literal.is_bare:
        return not written.isalpha() and plain[literal.after : literal.after + 1] in (")", "]", "")
    return written[0].isdigit() or ends_clause(plain, literal.after)


def _by_default(plain: str, cue: re.Match[str], before: str) -> Wording | None:
    if (link := _WITH_VALUE.match(plain, cue.end())) and (literal := literal_at(plain, link.end())):
        return Wording(literal, Directness.SENTENCE)
    if found := _BEFORE_BY.search(before):
        start = cue.start() - len(before) + found.start("value")
        literal = literal_at(plain, start)
        lead = before[: found.start()]
        about = _subject(lead + "(" * found[0].startswith("(")) or (
            re.split(r"[,;(]|\b(?:and|but)\b", lead)[-1] if found["verb"] else ""
        )
        is_whole = about.strip() == lead.strip()
        return literal and Wording(literal, Directness.SENTENCE if is_whole else Directness.ASIDE, about)
    link = _AFTER_BY.match(plain, cue.end())
    literal = literal_at(plain, link.end()) if link else None
    if not link or not literal or (literal.is_bare and "set" not in link[0] and "value" not in link[0]):
        return None
    if not link[0].strip(",: \n") and not ends_clause(plain, literal.after):
        return None
    if _NOT_A_NOUN_PHRASE.search((link["about"] or "").removeprefix("it")):
        return None
    lead = before.rstrip()[:-2]
    if not link["about"] and link[0].startswith(",") and lead.rstrip()[-1:] not in "(,;:":
        return None
    directness = Directness.ASIDE if lead.strip(" (") else Directness.SENTENCE
    return Wording(literal, directness, link["about"] or _subject(lead.rstrip().removesuffix(" is")))


def _marked_choice(plain: str, cue: re.Match[str], before: str) -> Wording | None:
    """ "`fast` (default)", "5 is the default"."""
    link = _MARK_LINK.search(before) if _MARK_END.match(plain, cue.end()) else None
    value = link and _VALUE_AT_END.search(before, 0, link.start())
    if not value or _COMPARED.search(before, 0, value.start()):
        return None
    literal = literal_at(plain, cue.start() - len(before) + value.start())
    owner = _SET_TO.search(before, 0, value.start())
    return literal and Wording(literal, Directness.ASIDE, _subject(owner["about"] or "") if owner else "")


def _chinese(plain: str, offset: int, before: str) -> Wording | None:
    directness = Directness.ASIDE if before.strip(" \t\n(（-+") else Directness.SENTENCE
    if (link := _CHINESE.match(plain, offset)) and (literal := literal_at(plain, link.end())):
        if directness is Directness.SENTENCE and link["link"] in ":：" and link["about"] in ("", "值"):
            directness = Directness.LABEL
        return Wording(literal, directness, link["about"] + " " + _subject(before))
    if (link := _CHINESE_DIRECT.match(plain, offset)) and (literal := literal_at(plain, link.end())):
        is_value = plain[literal.start].isdigit() or ends_clause(plain, literal.after)
        if is_value and plain[literal.start] != "是":
            return Wording(literal, directness, (link["about"] or "") + " " + _subject(before))
    return None


def _subject(before: str) -> str:
    """The key that stands right before the statement, as a code span; or the word whose default it is."""
    before = before[-100:]
    found = _SUBJECT.search(before) if before.strip() else None
    if not found:
        return ""
    if (possessor := _POSSESSOR.search(before)) and not is_compound(possessor[1]):
        return possessor[1]
    name = found["marked"] or found["bare"]
    # In "format, `json` or `text` (default: text)" the brackets go with the whole phrase, not with its last word.
    if before.rstrip()[-1] in "(（[" and (
        _ENDS_A_PHRASE.search(before, 0, found.start()) or (name.isalpha() and name.islower())
    ):
        return ""
    is_named = found["marked"] or (is_compound(name) and ("_" in name or name[0].islower()))
    return f"`{name}`" if is_named and is_key(name) and not is_file_name(name) else ""
