"""The macros that a build defines: `-D` flags in PlatformIO, Make and CMake, and CMake's cached options."""

import re
from collections.abc import Iterator

from ctx_lsp.extract.config.builder import with_chunks
from ctx_lsp.extract.config.tree import Node, Outline, Token, blanked, token_at, unquoted
from ctx_lsp.model.facts import Facts, Form

_VALUE = r"""(?P<value>\\"[^"\s;&|<>()']*?\\"|'"[^"\n]*+"'|"[^"\n]*+"|(?:\([^()\n]*+\)|[^\s"'();\\])*+)"""
_FLAG = re.compile(rf"""(?<![^\s"'=(;])-D[ \t]*+(?P<name>[A-Za-z_]\w*+)(?![.:-])(?:={_VALUE})?""")
_DEFINITION = re.compile(rf"""(?<![^\s"(;])(?:-D)?(?P<name>[A-Za-z_]\w*+)={_VALUE}""")
_COMPUTED = re.compile(r"[$`@]")
_HASH_COMMENT = re.compile(r'"(?<!\\")(?:[^"\\\n]|\\.)*+"(?P<keep>)|#\[\[(?:[^\]]++|\](?!\]))*+|#.*')
_MAKE_FLAGS = re.compile(
    r"^[ \t]*+(?:(?:export|override)[ ]++)?(?!\w*(?:CMAKE|JAVA|JVM|MAVEN|MVN|MESON))(?=\w*(?:FLAGS|DEF|OPT))\w++"
    r"[ \t]*+[:+?]*+=((?:\\\n|.)*+)",
    re.MULTILINE,
)
_CMAKE_COMMAND = re.compile(
    r"""^[ \t]*+(?P<command>\w++)[ \t]*+\((?P<arguments>(?:"(?<!\\")(?:[^"\\\n]|\\.)*+"|[^()]|\([^()]*+\))*+)\)""",
    re.MULTILINE,
)
_CMAKE_OPTION = re.compile(r"""\s*+(?P<name>\w++)\s++(?P<help>"[^"]*+")\s++(?P<value>\w++)\s*+""")
_CMAKE_CACHED = re.compile(
    r"""\s*+(?P<name>\w++)\s++(?P<value>"[^"$\n]*+"|[\w.-]++)\s++CACHE\s++(?:STRING|BOOL)\s++(?P<help>"[^"]*+")\s*+"""
)


def macros_in(text: str, start: int, end: int, pattern: re.Pattern[str] = _FLAG) -> Iterator[Node]:
    for flag in pattern.finditer(text, start, end):
        yield Node(token_at(text, *flag.span("name")), _value(token_at(text, *flag.span("value"))))


def _value(written: Token) -> Token | None:
    """Without the quotes that get a string past the shell."""
    if not written.text or _COMPUTED.search(written.text):
        return None
    if written.text.startswith(('\\"', "'\"")):
        return Token(written.text[2:-2], written.start + 2, written.end - 2)
    return written


def read_makefile(text: str) -> Facts:
    outline = Outline(text)
    code = blanked(_HASH_COMMENT, text) if "-D" in text else ""
    for flags in _MAKE_FLAGS.finditer(code):
        outline.root.children += macros_in(code, *flags.span(1))
    return with_chunks(outline)


def read_cmake(text: str) -> Facts:
    outline, code = Outline(text), blanked(_HASH_COMMENT, text)
    for call in _CMAKE_COMMAND.finditer(code):
        command, span = call["command"].lower(), call.span("arguments")
        declares = {"option": _CMAKE_OPTION, "set": _CMAKE_CACHED}.get(command)
        if declares and (option := declares.fullmatch(code, *span)):
            name, value, help = (token_at(code, *option.span(part)) for part in ("name", "value", "help"))
            node = outline.root.add(Node(name, value, form=Form.DECLARED))
            node.description = unquoted(help)
        elif command.endswith("compile_definitions"):
            outline.root.children += macros_in(code, *span, _DEFINITION)
        elif command.endswith(("_definitions", "_options")) or "FLAGS" in call["arguments"][:40]:
            outline.root.children += macros_in(code, *span) if command != "remove_definitions" else ()
    return with_chunks(outline)
