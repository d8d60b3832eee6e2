"""Where a source file has strings and comments. It needs no grammar, so it serves every language, and broken code."""

import re
from bisect import bisect_right
from enum import Enum, auto
from functools import cache

from ctx_lsp.model.languages import LANGUAGES


class Quoting(Enum):
    CODE = auto()
    STRING = auto()
    COMMENT = auto()


_DOUBLE, _SINGLE = (rf"{quote}(?:[^{quote}\\\n]|\\[\s\S])*+{quote}" for quote in "\"'")
_CHARACTER = r"'(?:[^'\\\n]|\\.[^'\n]{0,8})'"
_TRIPLE = r'"""[\s\S]*?"""'
_BACKTICKS = r"`(?:[^`\\]|\\[\s\S])*+`"
_OF_MANY_LINES = r'"(?:[^"\\]|\\[\s\S])*+"'
_HEREDOC = r"""<<[<~-]?["']?(?P<end>[A-Z_]{2,}+)\b["']?(?=[\s\S]*?\n\s*+(?P=end)\b)[\s\S]*?\n\s*+(?P=end)\b"""
_STRINGS = {
    "python": (_TRIPLE, r"'''[\s\S]*?'''"),
    "ecmascript": (_BACKTICKS, r"(?<=[(=,:] )/(?![/* ])(?:[^/\\\n]|\\.)++/|(?<=\()/(?![/*])(?:[^/\\\n]|\\.)++/"),
    "go": (r"`[^`]*+`",),
    "rust": (r'\br(?P<hashes>#*+)"[\s\S]*?"(?P=hashes)', _OF_MANY_LINES),
    "cpp": (r'\bR"(?P<mark>\w*+)\([\s\S]*?\)(?P=mark)"',),
    "csharp": (_TRIPLE, r'@\$?"(?:[^"]|"")*+"'),
    "ruby": (_HEREDOC, r"%[wi][\[(][^\])]*+[\])]"),
    "php": (_HEREDOC, _OF_MANY_LINES),
    "lua": (r"\[\[[\s\S]*?\]\]",),
}
_COMMENTS = {
    "#": r"(?<![^\s;)])#.*",
    "//": r"(?<![:\\])//.*|/\*[\s\S]*?\*/",
    "--": r"--\[\[[\s\S]*?\]\]|--.*",
    "": r"(?<!\S)(?:#(?![\w\[!{])|//|-- ).*|/\*[\s\S]*?\*/",
}
_OPENS_AN_EXPRESSION = {
    "python": r"""(?i:fr?|rf)["'][\s\S]*(?<!\{)\{(?!\{)[^{}]*$""",
    "ecmascript": r"[\s\S]{0,2}?`[\s\S]*(?<!\\)\$\{[^{}]*$",
    "csharp": r"""(?:\$@?|@\$)"[\s\S]*(?<!\{)\{(?!\{)[^{}]*$""",
    "ruby": r"""[\s\S]*#\{[^{}]*$""",
    "kotlin": r"[\s\S]*(?<!\\)\$(?:\{[^{}]*|\w*)$",
    "scala": r"""[sf]"[\s\S]*\$(?:\{[^{}]*|\w*)$""",
    "php": r"""[^"']{0,2}"[\s\S]*(?<!\\)\$[\w>-]*$""",
    "rust": r"[\s\S]*(?<![{$])\{\w*$",
}


def _family(language: str) -> str:
    return LANGUAGES[language].queries[0] if language in LANGUAGES else ""


@cache
def _scanner(language: str) -> re.Pattern[str]:
    known = LANGUAGES.get(language)
    single = _CHARACTER if known and known.fixed_types else _SINGLE
    strings = (*_STRINGS.get(_family(language), (_TRIPLE,)), _DOUBLE, single)
    comment = _COMMENTS[known.comment if known and language != "php" else ""]
    # The search skips ahead to a character with which one of them can start.
    return re.compile(rf"""(?=["'`/#<%\[@-]|[rR]["#])(?:(?P<comment>{comment})|{"|".join(strings)})""")


class Quotes:
    def __init__(self, text: str, language: str) -> None:
        self._text = text
        self._found = list(_scanner(language).finditer(text))
        self._starts = [each.start() for each in self._found]
        self._opens = _OPENS_AN_EXPRESSION.get(_family(language))

    def is_inside(self, quote: int) -> bool:
        """Whether a quote stands in a string that another has opened."""
        return self.at(quote) is Quoting.STRING and self._starts[bisect_right(self._starts, quote) - 1] != quote

    def at(self, offset: int) -> Quoting:
        """An expression inside a string is code, and a docstring a comment."""
        around = self._found[index - 1] if (index := bisect_right(self._starts, offset)) else None
        if around is None or offset >= around.end():
            return Quoting.CODE
        start = around.start()
        is_docstring = around[0][:3] in ('"""', "'''") and re.search(
            r"(?:^|:\n)\s*$", self._text[max(start - 99, 0) : start]
        )
        if around["comment"] or is_docstring:
            return Quoting.COMMENT
        prefix = re.search(r"[\w$@]{0,2}$", self._text[max(start - 2, 0) : start])
        opened = (prefix[0] if prefix else "") + self._text[start:offset]
        return Quoting.CODE if self._opens and re.match(self._opens, opened) else Quoting.STRING
