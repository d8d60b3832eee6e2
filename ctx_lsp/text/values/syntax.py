"""Rewrites a constant expression of any supported language so that Python's parser can read it."""

import ast
import re
from functools import lru_cache

from ctx_lsp.model.languages import languages_where
from ctx_lsp.text.values.strings import unescaped

_STRING = re.compile(r"""(?:\b(?:[rbLu]|u8)|@)?("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`)""")
_DIGIT_QUOTE = re.compile(r"(?<=\d)'(?=\d{3}\b)")
_SYMBOL = re.compile(r"^:(\w+)$")
_LEADING_ZERO = re.compile(r"(?<![\w.])(?<![eE][-+])0[0_]*(\d[\d_]*)\b(?!\.)")
_WITHOUT_OCTAL_ZERO = languages_where(lambda language: language.leading_zero == "decimal")
_SLOT = re.compile(r"__(\d+)__")
_CAST_TYPE = (
    r"(?:(?:const|unsigned|signed|long|short|char|int|float|double|byte|bool|[ui]?int\d*|u?long|\w+_t)\s*\*?\s*){1,4}"
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"/\*.*?\*/|//.*|#.*", " "),
        (r"\\?\n", " "),
        (r"\.(?:freeze|to_[isf])$", ""),
        (r"(?<![\w.])(\d[\d_]*(?:\.\d+)?)\.([a-z]{2,})\b(?!\()", r"__quantity__(\1, '\2')"),
        (rf"\({_CAST_TYPE}\)(?=\s*[-\w(.])", ""),
        (r"\s+as\s+\w+", ""),
        (r"^(?:&?\[\w*\][\w.*]+|new\s*[\w<>.]*\s*(?:\[\]|\(\))?|(?=\{))\s*\{(.*)\}$", r"[\1]"),
        (r"\bvec!|^&", ""),
        (r"\bnew\s+", ""),
        (r"(?:::)?<[\w:, *]+>(?=\()", ""),
        (r"::|->", "."),
        (r"\b(0[xX][\da-fA-F_]+)[uUlL]+\b", r"\1"),
        (
            r"(?<![\w.])(\d[\d_]*\.?\d*(?:[eE]-?\d+)?|\.\d+)(?:_?[uif](?:8|16|32|64|128|size)|[uUlL]{1,3}|[fFdDn])\b",
            r"\1",
        ),
        (r"(?<![\w.])(\d+(?:\.\d+)?)(ns|us|ms|s|min|h)\b", r"__quantity__(\1, '\2')"),
        (r"\.(from|lambda|None|True|False|in|is|and|or|not)\b", r".\1_"),
        (r"(?<=[(,])\s*(\w+):(?=\s)", r"\1="),
    )
]


@lru_cache(maxsize=1024)
def parse_expression(written: str, language: str = "") -> ast.expr | None:
    """A number's `kind` holds its digits. The tree is shared: do not change it."""
    strings: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        is_raw = match[0][0] in "r@" or (match[0][0] == "`" and language == "go")
        strings.append(match[1][1:-1] if is_raw else unescaped(match[1][1:-1], "\\\"'"))
        return f" __{len(strings) - 1}__ "

    text = _STRING.sub(set_aside, _SYMBOL.sub(r'"\1"', _DIGIT_QUOTE.sub("", written)))
    # Python's tokenizer warns on standard error about a number that runs into a word.
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text).strip()
    text = _LEADING_ZERO.sub(r"\1" if language in _WITHOUT_OCTAL_ZERO else r"0o\1", text)
    if re.search(r"""(?<![\w.])(?!0[xXbBoO])\d[\d_.]*(?![eE][-+]?\d)[A-Za-z]|["`\\]""", text):
        return None
    try:
        text = _SLOT.sub(lambda slot: repr(strings[int(slot[1])]), text)
        tree = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, IndexError, RecursionError, MemoryError):
        return None
    source = text.encode()
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and type(node.value) in (int, float):
            node.kind = source[node.col_offset : node.end_col_offset].decode(errors="replace")
    return tree
