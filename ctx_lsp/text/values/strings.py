"""How each format quotes and escapes a string. `format` is a name from `FORMATS`, or `PROSE`."""

import re
from contextlib import suppress

from ctx_lsp.model.languages import LANGUAGES, languages_where

PROSE = ""
"""Docs, comments and placeholders: text inside other text, where nothing can be escaped."""

_QUOTED = re.compile(r"""(["']{3}|["'])(.*)\1""")
_ESCAPE = re.compile(r"\\(?:u([dD][89abAB]\w\w)\\u(\w{4})|u(\w{4})|U(\w{8})|u\{(\w{1,6})\}|(.))")
_DOUBLES_SINGLE_QUOTES = ("yaml", "sql")
_RAW_IN_SINGLE_QUOTES = ("toml", "shell", "dockerfile")
_ESCAPES = ("yaml", "toml", "json", "dotenv", "shell", "dockerfile", "kconfig", "hcl", "devicetree")
_SINGLE_QUOTES_A_CHARACTER = languages_where(lambda language: language.fixed_types)
_WITHOUT_ESCAPES = (PROSE, "ini", "properties", "xml")
_IN_A_COMMAND = ("make", "cmake")
_WORD = re.compile(r"[\w./:@,+=-]+")
_WORDS = re.compile(r"[\w./:@,+=*-]+(?: [\w./:@,+=*-]+)*")
_XML_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;"})


def unescaped(text: str, escapable: str = "\\\"'/") -> str:
    """An escape of what cannot be printed stays, so that the text can still be shown."""

    def character(escape: re.Match[str]) -> str:
        *codes, single = escape.groups()
        if single:
            return single if single in escapable else escape[0]
        with suppress(ValueError, OverflowError):
            units = "".join(chr(int(code, 16)) for code in codes if code)
            if (found := units.encode("utf-16", "surrogatepass").decode("utf-16")).isprintable():
                return found
        return escape[0]

    return _ESCAPE.sub(character, text) if "\\" in text else text


def content_of(written: str, format: str) -> str | None:
    """What a quoted string of a config format or a shell holds. None for anything else."""
    if format not in (*_ESCAPES, "sql") or not (found := _QUOTED.fullmatch(written)):
        return None
    quote, inner = found.groups() if format == "toml" else (written[0], written[1:-1])
    if quote == "'" and format in _DOUBLES_SINGLE_QUOTES:
        return None if quote in inner.replace("''", "") else inner.replace("''", "'")
    if format == "sql" or (quote[0] == "'" and format in _RAW_IN_SINGLE_QUOTES):
        return None if quote in inner else inner
    return None if quote in re.sub(r"\\.", "", inner) else unescaped(inner)


def spelled(text: str, quote: str, format: str) -> str | None:
    """`text` as a value of the format: in `quote` if that can hold it, and bare if none is given or needed."""
    if "\\" in text or not text.isprintable():
        return None  # A backslash may be what is left of an escape.
    if format in LANGUAGES and (mark := LANGUAGES[format].interpolates) and mark in text:
        return None
    if format in _IN_A_COMMAND or (format == "hcl" and re.search(r"[$%]\{", text)):
        return quote + text + quote if _WORD.fullmatch(text) else None
    if format in _WITHOUT_ESCAPES:
        return _without_escapes(text, quote, format)
    if not quote and _can_stand_bare(text, format):
        return text
    if format == "sql" or (quote == "'" and format in _DOUBLES_SINGLE_QUOTES):
        return "'" + text.replace("'", "''") + "'"
    if quote == "'" and format in _SINGLE_QUOTES_A_CHARACTER:
        return f"'{text}'" if len(text) == 1 and text.isascii() and text != "'" else None
    if format in ("shell", "dockerfile", "dotenv") and re.search("[$`]", text):
        return None if "'" in text else f"'{text}'"
    if not quote or (quote in text and (quote == "`" or (quote == "'" and format in _ESCAPES))):
        quote = '"'
    return quote + text.replace(quote, "\\" + quote) + quote


def as_markup(written: str, format: str) -> str:
    """The characters in the file for a value that its reader hands on as `written`."""
    return written.translate(_XML_ENTITIES) if format == "xml" else written


def _without_escapes(text: str, quote: str, format: str) -> str | None:
    if (quote and quote in text) or (not quote and text != text.strip()):
        return None
    if (format == PROSE and not _WORDS.fullmatch(text)) or (format == "ini" and "%" in text):
        return None  # Some readers of INI files take `%` for a reference, and some do not.
    return quote + text + quote


def ascii_escaped(text: str) -> str:
    """As Java's properties hold it in any encoding."""
    return re.sub(r"[^\0-~]+", lambda run: "\\u" + run[0].encode("utf-16-be").hex(" ", 2).replace(" ", "\\u"), text)


def _can_stand_bare(text: str, format: str) -> bool:
    if format != "yaml":
        return format in ("dotenv", "shell", "dockerfile") and bool(_WORD.fullmatch(text))
    if re.search(r"[\[\]{},]|^[-?:!&*]", text):
        return False
    import yaml

    try:  # Between brackets, where the rules are strictest.
        return bool(yaml.safe_load(f"[{text}]") == [text])
    except (yaml.YAMLError, ValueError):
        return False
