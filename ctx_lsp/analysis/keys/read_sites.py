"""Whether a string is the key of a read, told from the code before it, which may be all that is typed yet."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ctx_lsp.config import Idiom
from ctx_lsp.extract.code.claims.vocabulary import Callee, classify_callee
from ctx_lsp.text.key_paths import Steps

REACH = 240
"""How many characters before a key are looked at."""
SPEAKS_OF_VARIABLES = re.compile(
    r"(?:(?<![A-Za-z])(?:get|set|put|unset|del|dot)?env|Env|(?<![A-Z])ENV)(?:iron(?:ment)?|IRON|vars?|s)?(?![a-z])|_SERVER"
)
SPEAKS_OF_SETTINGS = re.compile(r"(?i)conf(?!irm|lict|erence|iden)|cfg|setting|propert|pref(?!ix)|viper|declare_?param")
_TYPE = r"(?:(?:::)?<[^<>()]*+>)?"
_QUOTED = r"""["':](?P<section>[\w.:/-]++)["']?"""
_CALL = re.compile(
    rf"""(?<![\w$])(?P<callee>[\w$]++)!?{_TYPE}\s*+\(\s*+(?:[&\w.>-]++\s*+,\s*+){{0,2}}(?:{_QUOTED}\s*+,\s*+)?"""
    r"(?:(?:key|name)\s*+[=:]\s*+)?[A-Za-z@]?$"
)
_SUBSCRIPT = re.compile(r"(?<=[\w)\]!])(?:\?\.)?\[\s*+$|(?<=\$ENV)\{$")
_LINK = re.compile(
    rf"""(?:(?:\?\.)?\[|(?<!\w)\w++{_TYPE}\(){_QUOTED}(?:\]|(?:,[^()]*+)?\))\s*+!?(?:[?&]?\.|->|::)?\s*+$"""
)
_RECEIVER = re.compile(r"(?<![\w$@])(?:[\w$@]++(?:\(\))?\s*+(?:[?&]?\.|->|::)?)++$")
_CONSTANT = re.compile(r"(?<!\w)(\w++)(?:\s*+:\s*+[&'\w ]++)?\s*+=\s*+$|#define (\w++)\s++$")


class ReadSite(NamedTuple):
    reader: str
    """The receiver and the function, as written."""
    sections: Steps
    """Those that the same expression has passed through, as in `config["server"]["`."""
    is_certain: bool
    """Its words say that it reads settings."""
    is_lookup: bool = True
    """It takes something by that name, as from any dictionary. Otherwise it is just a call."""

    @property
    def reads_variables(self) -> bool:
        return bool(SPEAKS_OF_VARIABLES.search(self.reader))


def read_site(before: str, idioms: Sequence[Idiom]) -> ReadSite | None:
    """`before` ends where the string's quote begins."""
    before, sections, callee = before[-REACH:], [], ""
    if (found := _SUBSCRIPT.search(before) or _CALL.search(before)) is None:
        return None
    if found.re is _CALL:
        callee, sections = found["callee"], [found["section"]] if found["section"] else []
    has_argument_before = bool(sections)
    before = before[: found.start()]
    while link := _LINK.search(before):
        sections.insert(0, link["section"])
        before = before[: link.start()]
    receiver = _RECEIVER.search(before[-80:])
    reader = (receiver[0] if receiver else "") + callee
    if any(reader.endswith(idiom.call) for idiom in idioms):
        return ReadSite(reader, (), True)
    reads_variables = bool(SPEAKS_OF_VARIABLES.search(reader))
    is_certain = reads_variables or bool(SPEAKS_OF_SETTINGS.search(reader))
    is_lookup = not callee or classify_callee(callee) is Callee.READER or (is_certain and _tests_a_key(callee))
    if reads_variables and has_argument_before:  # That is the fallback.
        return None
    return ReadSite(reader, tuple(sections), is_certain) if is_lookup else ReadSite(reader, (), False, False)


def _tests_a_key(callee: str) -> bool:
    return bool(
        SPEAKS_OF_VARIABLES.search(callee) or re.match(r"(?i)has|is_?set|contains|exists|set$|pop$|dig$", callee)
    )


def holds_a_key(before: str, written: str) -> bool:
    """`RETRY_KEY = "`: reads take the key from a constant."""
    constant = _CONSTANT.search(before[-120:])
    name = (constant[1] or constant[2]) if constant else ""
    is_named_so = SPEAKS_OF_VARIABLES.search(name) or SPEAKS_OF_SETTINGS.search(name) or re.search("KEY|Key|PROP", name)
    is_dotted = name.isupper() and "." in written
    return bool(is_named_so or is_dotted) and not re.search("(?i)default", name) and not name.islower()


def is_joined(before: str, after: str) -> bool:
    """Whether the string between the two is concatenated with another."""
    return before.rstrip().endswith(("+", "..", " .")) or after.lstrip().startswith(("+", "..", ". "))
