"""The labels that list the properties of a key: `Default:`, `Type:`, `Environment variable:`."""

import re
from enum import Enum, auto
from functools import lru_cache


class Label(Enum):
    DEFAULT = auto()
    UNIT = auto()
    BOUND = auto()
    EXAMPLE = auto()
    DESCRIPTION = auto()
    OTHER = auto()


_LABEL = re.compile(
    r"""(?P<DEFAULT>(?:the\s|built-in\s)?default(?:s(?:\sto)?|(?:[\s_]?(?:values?|val|setting))?(?:\sis)?)
        |(?:默认|缺省|预设)(?:值|配置|设置|取值)?[为是]?)
    |(?P<UNIT>units?|单位)
    |(?P<BOUND>m(?:in|ax)(?:imum)?(?:\svalue)?|最[大小]值)
    |(?P<EXAMPLE>(?:usage\s|for\s)?(?:examples?|samples?|e\.g\.)(?:\s\w++)?|recommended(?:\svalue)?|.{0,2}示例|例[子如]|举例
        |推荐值|建议值)
    |(?P<DESCRIPTION>desc(?:ription)?s?|details|meaning|purpose|summary|explanation|definition|comments?|effect|usage
        |what\sit\sdoes|function|.{0,2}(?:说明|描述|含义|解释|作用|用途|功能)|备注)
    |(?P<OTHER>(?:(?:data|value)\s?)?type|(?:possible|allowed|valid|accepted|supported|available)\s\w++|values?|range
        |required|optional|mandatory|since|version|added|notes?|warning|important|tip|caution|syntax|context|scope
        |choices|options|properties|format|stable|related|see(?:\salso)?|deprecated|importance|remarks?|status
        |.{0,2}类型|是否必[填须选需]|必[填须选需]项?|可选值|.{0,2}范围|注意?|版本)""",
    re.VERBOSE | re.IGNORECASE,
)
KEY_DIRECTIVE = re.compile(
    r"(?:.*[:_-])?(?:setting|envvar|(?:cmd)?option|conf(?:ig)?(?:val|var)?|data|attribute|param(?:eter)?|var(?:iable)?"
    r"|property|macro|member|describe|flag|key)"
)
"""The names of the Sphinx directives that describe a key. Projects define their own."""
_AT_START = re.compile(r"[\s*_>]*+([^\W\d][^:：*\n`<]{0,30}+)\**+\s?(?:[:：][*_]*+|\s*+\Z)")


@lru_cache(maxsize=2048)
def label_named(words: str) -> Label | None:
    found = _LABEL.fullmatch(words.strip(" :：`_"))
    return Label[found.lastgroup or ""] if found else None


def label_at(text: str, start: int, end: int) -> tuple[Label, int] | None:
    """The label that a block starts with or consists of, and where it ends."""
    found = _AT_START.match(text, start, end)
    label = found and label_named(found[1])
    return (label, found.end()) if found and label else None
