"""Inline markup and comment marks of every format, reduced to plain text with `code spans`."""

import html
import re
from functools import lru_cache

from ctx_lsp.extract.prose.rewriting import Rewritten

MAX_TITLE_LENGTH = 120
_CODE_TAGS = (
    "code|tt|c|kbd|samp|literal|option|varname|envar|constant|filename|parameter|replaceable|command|symbol|property"
    "|userinput|computeroutput|systemitem|structfield|function|quote"
)
_OTHER_TAGS = (
    "a|b|i|u|em|strong|span|div|p|sup|sub|small|font|nobr|wbr|img|ul|ol|li|var|pre|details|summary|remarks|returns"
    "|para|simpara|emphasis|link|ulink|xref|phrase|acronym|type|optional|citerefentry|refentrytitle|manvolnum"
    "|productname|application|anchor|Badge"
)
_COMMENT_MARK = r"(?://[/!]*+<?|/\*[*!]*+<?|\*(?=\s)|\#++(?![0-9a-fA-F]{3,8}\b)|;++|--(?=\s)|>[> ]*+(?<=[> ])|:(?=\s))"
_MARKUP = re.compile(
    rf"""
    \A[ \t]*+(?:{_COMMENT_MARK}[ \t]*+){{1,2}}
    | (?=[\n`:{{!\[\]<&\\*_\u00a0\u200b\ufeff\u3000])(?:
      (?P<line>\n)[ \t]*+(?:{_COMMENT_MARK}[ \t]*+){{0,2}}
    | :(?:ref|doc|term|abbr):`(?P<label>[^`<]{{1,200}}?)(?:\s?<[^`]{{1,200}}+)?`
    | (?::[\w:+-]{{2,30}}:|\{{[a-z:]{{2,20}}\}})`[~!]?(?P<role>[^`<]{{1,200}}+)(?:<[^`]{{1,200}}+)?`
    | `(?P<link>[^`<]{{1,200}}+)(?:<[^`]{{1,300}}+)?`__?(?!\w)
    | \[`(?P<bracketed>[^`\n]{{1,200}}+)`\](?![(\[])
    | ```?(?P<double>[^`]{{1,600}}+)```?
    | `(?P<single>[^`]{{1,600}}+)`
    | \{{@(?:code|link|literal|value)\s++\#?(?P<javadoc>[^{{}}]{{1,200}}+)\}}
    | <(?:see|paramref)\s++\w++="(?P<reference>[^"]{{1,200}}+)"\s*+/>
    | <(?P<address>\w{{2,10}}://[^\s<>]{{1,300}}+)>
    | (?P<tick>(?:</?(?:{_CODE_TAGS})(?:\s[^<>]{{0,200}}+)?>)++)
    | (?P<break><br\s*+/?>)
    | <<[^<>,\n]{{1,100}}+,(?P<cross_reference>[^<>]{{1,100}}+)>>
    | (?<!\w)_(?P<italic>[^\W_][^\n`]{{0,80}}?(?<![\s_]))_(?!\w)
    | __(?P<bold>[A-Z][a-z][\w :]{{1,30}}?)__
    | \\(?P<escaped>[_*|\[\]<>\#$-])
    | (?P<entity>&\#?\w{{2,8}};)
    | (?P<space>[\u00a0\u3000])
    | <sup>[^<>]{{1,20}}+</sup> | </?(?:{_OTHER_TAGS})(?:\s[^<>]{{0,400}}+)?/?> | <!--[^<>]{{0,400}}+>
    | !\[[^\[\]]{{0,200}}+\]\([^()]{{0,400}}+\) | \[\[[\w.-]{{1,80}}+\]\] | \[\^\w{{1,20}}\]
    | \[(?=[^\[\]]{{1,200}}+\](?:\(|\[[^\W\d])) | \]\([^()]{{0,400}}+\) | \]\[[^\W\d][^\[\]]{{0,80}}+\]
    | \{{(?::\s*+|/\*\s*+)?\#[^{{}}\n]{{1,120}}+\}}
    | (?<!\*)\*++/(?!\S) | (?<![\d*])\*{{2,3}}+(?!\*) | (?<=\d)\*\*(?![\d*])
    | (?<![\w*])\*(?=[\w`"<-][^*]{{0,200}}+\*) | (?<=[\w`".):>])\*(?![\w*])
    | </[A-Z]\w++> | <[A-Z][a-z]\w*+\s++\w++=[^<>]{{0,400}}+> | \\(?=\n)
    | (?<!\w)_(?=\(?(?:Default|默认|`)) | (?<=[`).:])_(?!\w) | [\u200b\ufeff]
    )""",
    re.VERBOSE,
)
_CODE_GROUPS = frozenset(["role", "bracketed", "double", "single", "javadoc", "reference"])
_FIXED = {None: "", "tick": "`", "break": "\n", "space": " "}


def without_markup(text: str) -> Rewritten:
    """Keeps line breaks. Each kind of code span gets single backticks."""
    return Rewritten(text, _MARKUP, _replacement)


@lru_cache(maxsize=2048)
def plain_title(written: str) -> str:
    """A heading or a column header as it is shown. These repeat, and several passes ask for each."""
    return as_one_line(without_markup(written).text, MAX_TITLE_LENGTH)


def as_one_line(plain: str, limit: int = 240) -> str:
    """Text that went through `without_markup`, as it is shown to users."""
    line = " ".join(plain.replace("`", "").split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def _replacement(found: re.Match[str]) -> str:
    group = found.lastgroup
    if group is None or group in _FIXED:
        return _FIXED[group]
    if group in _CODE_GROUPS:
        return f"`{found[group]}`"
    return html.unescape(found[0]).replace("\u00a0", " ") if group == "entity" else found[group]
