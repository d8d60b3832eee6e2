"""Tells a value from a description of one, in text without markup."""

import re
from typing import NamedTuple

from ctx_lsp.extract.prose.units import UNIT


class Literal(NamedTuple):
    start: int
    end: int
    after: int
    """Where the sentence goes on, past closing marks and a unit."""
    unit: str = ""
    """A unit that markup or a line break parts from its number."""
    is_bare: bool = False
    """An unmarked word, which is a value only where the wording leaves no doubt."""


MAX_LITERAL_LENGTH = 600
SWITCH = r"(?i:true|false|enabled|disabled|on|off|yes|no)"
_CHINESE_SWITCH = "不?(?:开启|启用|打开)|关闭|禁用"
_NUMBER = r"[-+−]?(?:\d{1,3}(?:,\d{3})++(?![\d,]\d)|\.?\d[A-Za-z0-9_µ]*+(?:[.:/+-][A-Za-z0-9_]++|,\d++)*+)%?"
_SPELLED = "(?i:zero|one|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty|sixty)"
_LITERAL = re.compile(
    rf"""["“]?`\s*+(?P<code>[^`]*[^`\s])\s*+`(?:["”](?!\w))?
    | (?P<quoted>"[^"\n]{{0,200}}+"|'[^'\n]{{0,200}}+'(?!\w))
    | [“‘「](?P<curly>[^“”‘’「」\n]{{1,200}}+)[“”’」]
    | (?P<list>\[(?:\s*+(?:"[^"\n]*+"|'[^'\n]*+'|[\w.:/-]++(?=\s*+,)|[-\d.]++|(?<=,\ )[\w.:/-]++)\s*+,?)*+\s*+\]
        (?![A-Za-z*])|\{{\}})
    | (?P<number>{_NUMBER}(?:[ ]?(?:\*\*?|<<)[ ]?\d++)*+(?:[ ]?{UNIT}(?:[ ]\d++[ ]?{UNIT})?)?|{_SPELLED}[ ]{UNIT})
    | (?P<switch>(?:{SWITCH}|(?i:zero|null|nil|none))(?![A-Za-z0-9_/-]|\.\w)|{_CHINESE_SWITCH}|[是否](?!\w))
    | (?P<word>(?=[./~:]*+[A-Za-z0-9_])(?:[A-Za-z0-9_/~@+=%&-]++|[.:,;?]++(?=[A-Za-z0-9_/~]))++)""",
    re.VERBOSE,
)
_UNIT_APART = re.compile(rf"\s*+({UNIT})")
_CLAUSE_END = re.compile(
    r"""[ \t]*+(?:\Z|[.!](?![A-Za-z0-9{<$\[])|[,;)\]|`。，；、（）！]|\n(?![a-z])|[-–—]\s)|\s++[(\[]
    | \s++(?:if|when|which|unless|otherwise|meaning|i\.e\.|so|but|by\s+default|is\s+(?:used|assumed))\b
    | \s*+(?:即|表示|代表|状态|的?[。，])""",
    re.VERBOSE,
)
_SWITCH_END = re.compile(r"\s++(?:for|on|in|and|since|because|as|with|to|due|only)\s")
_COMPUTED = re.compile(
    r"""\s*+(?:[*×+^/]\s*+[\w`(]|x\s|-\s*+[\d`]|[~～]\s*+\d|`[^`\n]{1,40}+`\s*+[.,]|'s\b|倍|[万亿千百]|[到至]\s*+\d|分之|的(?![。，])|目录下|[加乘除减]
    | (?:times|plus|minus|multiplied|divided|percent|million|billion|thousand|less|more|greater|higher|lower|per
        |(?:sub)?(?:directory|folder|file)\s+(?:in|of|under|inside)|of|under|inside|within|followed|to\s+`?\d)\b
    | (?:setting|option|value|parameter|property|(?:environment\s+)?variable)\b)""",
    re.VERBOSE,
)
_HAS_NUMBER = re.compile(rf"[\"']?{_NUMBER}|{_SPELLED}")
_NOUN_FOLLOWS = re.compile(
    r"\s++(?!(?:for|on|in|and|or|to|as|with|by|since|because|while|due|only|is|are|will|currently)\b)[a-z]"
)
_LIST_GOES_ON = re.compile(r"(?:,\s*+|\s*+、\s*+|,?\s++and\s++|\s*+和\s*+)[`\"'][^`\"'\n]*+[`\"']|, \d++[,.]")
_LIST_END = re.compile(r"[ \t]*+(?:\Z|[.,)\n、。，和`\"']|and\b)")
_WORD_LIST = re.compile(r", [\w.-]++(?:,| and \w++\.|\s*+\Z)")
_DESCRIBING = re.compile(
    r"""(?!(?:en|dis)abled)[a-z]{2,}ed|[a-z]{3,}(?:ly|ing)(?<!warning)(?<!daily)(?<!hourly)(?<!weekly)(?<!monthly)
    |empty|blank|unset|set|not|n/?a|tbd|todo|optional|mandatory|infinite|infinity|forever|indefinite|nothing|random
    |automatic|dynamic|varies|variable|various|depends|dependent|unknown|see|below|above|same|the|an?|to|it|this|that
    |fine|good|ok|okay|enough|sufficient|safe|reasonable|appropriate|suitable|correct|wrong|different|available|taken
    |chosen|shown|given|kept|null-?able|defaults?|values?|true/false|yes/no|as|is|in|for|if|or|and|also|follows|one
    |string|int|integer|bool|boolean|number|float|hostname|cwd|e\.g|i\.e|[a-z]+-(?:specific|dependent|defined)
    |auto-?(?:detect|generate)\w*""",
    re.VERBOSE | re.IGNORECASE,
)
_RANGE = re.compile(r"\d++-\d++|\d++(?:st|nd|rd|th|x)|\d++-[a-z]++")
_PLACEHOLDER = re.compile(r"<[^<>]*+>|\([^,]*+\)|-|(?i:unset|empty|n/a|required)|[A-Za-z][a-z]*+ [a-z]++(?: .*)?")


def literal_at(plain: str, offset: int) -> Literal | None:
    """The value that starts here, unless the words around make it part of a description."""
    found = _LITERAL.match(plain, offset, offset + MAX_LITERAL_LENGTH + 1)
    if not found or len(found[0]) > MAX_LITERAL_LENGTH:
        return None
    kind = found.lastgroup or ""
    (start, end), after, written = found.span(kind), found.end(), found[kind]
    if kind == "word":
        is_value = ends_clause(plain, after) and not _DESCRIBING.fullmatch(written)
        return Literal(start, end, after, is_bare=True) if is_value and not _WORD_LIST.match(plain, after) else None
    if kind == "switch":
        goes_on = written.lower() not in ("no", "on", "none") and _SWITCH_END.match(plain, after)
        return Literal(start, end, after) if ends_clause(plain, after) or goes_on else None
    if (kind == "number" and _RANGE.fullmatch(written)) or (kind == "code" and _PLACEHOLDER.fullmatch(written)):
        return None
    unit = _UNIT_APART.match(plain, after) if written.rstrip("\"'")[-1:].isdigit() else None
    after = unit.end() if unit else after
    if _COMPUTED.match(plain, after):
        return None
    if not _HAS_NUMBER.match(written) and _NOUN_FOLLOWS.match(plain, after) and not ends_clause(plain, after):
        return None
    if (more := _LIST_GOES_ON.match(plain, after)) and _LIST_END.match(plain, more.end() - (more[0][-1] in ",.")):
        return None
    return Literal(start, end, after, unit[1] if unit else "")


def ends_clause(plain: str, offset: int) -> bool:
    return _CLAUSE_END.match(plain, offset) is not None
