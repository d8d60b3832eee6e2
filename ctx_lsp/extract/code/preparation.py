"""Hides from a grammar what would crash, stall or mislead it. Every byte that stays keeps its offset."""

import re

from ctx_lsp.model.languages import LANGUAGES

MAX_INDENTS = 200
MAX_COMMENT_RUN = 300

_DEEP_INDENT = re.compile(rb"\n[ \t\f]{24}[ \t\f]{24}")
_INDENT = re.compile(rb"\n[ \t\f]+(?=\S)")
_COMMENT_RUN = re.compile(rb"(?:\A|\n)[ \t]*#[^\n]*+(?:\n[ \t]*+(?:#[^\n]*+|(?=\n)))++")
TO_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))

# Attribute macros make a declaration unreadable without the preprocessor: `class DLL_API Port`, `void IRAM_ATTR isr()`.
_ATTRIBUTE_END = re.compile(
    rb"_(?:API|EXPORTS?|EXTERN|PUBLIC|PRIVATE|ATTR|INLINE|DECL|CALL|DEPRECATED|UNUSED|WEAK|NODISCARD)(?=\s+[A-Za-z_])"
)
_ATTRIBUTE_START = re.compile(rb"[\w \t*&]*?(\w*)")
_CLASS_ATTRIBUTE = re.compile(rb"class +([A-Z][A-Z\d_]+) +(?!final\b)\w+\s*(?:final\s*)?[:{]")
_LONE_MACRO = re.compile(rb"\n[ \t]*(Q_OBJECT|Q_GADGET|\w*_(?:BEGIN|END)_(?:DECLS|NAMESPACE\w*))(?=[ \t]*\n)")
# The grammar takes a macro's name among adjacent strings, but not its arguments: `"pin=" TEXT_OF(PIN) ",x"`.
_MACRO_AMONG_STRINGS = re.compile(rb'"\s{0,80}+[A-Z_]\w{0,80}+(\([\w, ]{0,80}+\))')


def prepare(language: str, source: bytes) -> tuple[bytes, tuple[str, ...]]:
    """The bytes to parse, and why some of the file will not be read."""
    if language == "python":
        return _before_deep_indents(_without_long_comment_runs(source))
    if language in ("c", "cpp"):
        return _without_misleading_macros(source), ()
    if embedded := LANGUAGES[language].embedded:
        return _without_markup(source, embedded), ()
    return source, ()


def _without_markup(source: bytes, embedded: str) -> bytes:
    kept = bytearray(source.translate(TO_SPACES))
    for code in re.finditer(embedded.encode(), source):
        kept[code.start(1) : code.end(1)] = code[1]
    return bytes(kept)


def _without_long_comment_runs(source: bytes) -> bytes:
    """Python's scanner reads to the end of a run of comments at each line of it."""

    def last_lines(run: re.Match[bytes]) -> bytes:
        head, *tail = run[0].rsplit(b"\n", MAX_COMMENT_RUN)
        return b"\n".join([head.translate(TO_SPACES), *tail]) if len(tail) == MAX_COMMENT_RUN else run[0]

    return _COMMENT_RUN.sub(last_lines, source) if source.count(b"#") > MAX_COMMENT_RUN else source


def _before_deep_indents(source: bytes) -> tuple[bytes, tuple[str, ...]]:
    """Python's scanner crashes the process when its stack of indents outgrows a fixed buffer."""
    if _DEEP_INDENT.search(source):
        indents = set()
        for indent in _INDENT.finditer(source):
            indents.add(indent[0])
            if len(indents) > MAX_INDENTS:
                line = source.count(b"\n", 0, indent.end()) + 1
                problem = f"line {line}: more than {MAX_INDENTS} levels of indentation; the rest was read as plain text"
                return source[: indent.start()], (problem,)
    return source, ()


def _without_misleading_macros(source: bytes) -> bytes:
    patterns = _CLASS_ATTRIBUTE, _LONE_MACRO, _MACRO_AMONG_STRINGS
    spans = [match.span(1) for pattern in patterns for match in pattern.finditer(source)]
    for end in _ATTRIBUTE_END.finditer(source):
        line_start = source.rfind(b"\n", 0, end.start()) + 1
        is_near = end.start() - line_start < 80
        if is_near and (start := _ATTRIBUTE_START.fullmatch(source, line_start, end.start())):
            spans.append((start.start(1), end.end()))
    blanked = bytearray(source)
    for first, last in spans:
        blanked[first:last] = b" " * (last - first)
    return bytes(blanked)
