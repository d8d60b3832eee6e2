"""Markdown and plain text for hovers. Text from the workspace passes through here, and stays text."""

import re

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
_WIDE = re.compile("[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_TAGS = "a|b|i|p|br|em|tt|td|tr|li|img|div|span|code|strong|para|term|option|literal|replaceable|varname|filename"
_DECORATION = re.compile(
    rf"^\s*(?:[>*+-]\s+|#+\s+)+|\*\*|</?(?:{_TAGS})(?:[\s/][^<>]*)?>|:[a-z:]{{2,20}}:(?=`)|(?<=`)`"
)
_ASCII_RUN = re.compile(r"(?:`[^`]+`|[!-~])+")
# Inline markup, entities, and what GitHub's flavour turns into a link by itself. `a_b` is never emphasis.
_ACTIVE = re.compile(r"[\\`*\[\]<>~$@|]|&#?\w+;|://|(?i:www\.|mailto:|xmpp:)|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
_EDGES = re.compile(r"""(["'(]*)(.*?)(["'),.:;]*)""")


def one_line(text: str, width: int) -> str:
    """At most `width` terminal columns, without control codes."""
    line = " ".join(_UNPRINTABLE.sub(" ", text[: width * 8]).split())
    if len(line) + len(_WIDE.findall(line)) <= width:
        return line
    line = line[: width - 1]
    while (excess := len(line) + len(_WIDE.findall(line)) - width + 1) > 0:
        line = line[: -((excess + 1) // 2)]
    return line.rstrip() + "…"


def _undecorated(text: str, width: int) -> str:
    return one_line(_DECORATION.sub("", _LINK.sub(r"\1", text[: width * 8])), width)


class PlainText:
    """Callers put a space or their own punctuation between two pieces, and start no line with one."""

    kind = "plaintext"
    line_break = "\n"

    def code(self, text: str, width: int) -> str:
        return one_line(text, width)

    def prose(self, text: str, width: int) -> str:
        return _undecorated(text, width)

    def strong(self, piece: str) -> str:
        return piece

    def link(self, label: str, uri: str) -> str:
        return one_line(label, len(label) * 2)


class Markdown(PlainText):
    """Whatever could be markup goes into a code span: unlike an escape, every editor shows that cleanly."""

    kind = "markdown"
    line_break = "  \n"

    def __init__(self, has_links: bool = True) -> None:
        self._has_links = has_links

    def code(self, text: str, width: int) -> str:
        line = one_line(text, width).replace("`", "'")
        return f"`{line}`" if line else ""

    def prose(self, text: str, width: int) -> str:
        return _ASCII_RUN.sub(_inert, _undecorated(text, width))

    def strong(self, piece: str) -> str:
        return f"**{piece}**" if piece else ""

    def link(self, label: str, uri: str) -> str:
        label = super().link(label, uri)
        label = self.code(label, len(label) * 2) if _ACTIVE.search(label) else label
        return f"[{label}]({uri})" if self._has_links else label


def _inert(run: re.Match[str]) -> str:
    edges = _EDGES.fullmatch(run[0])
    if edges is None or not _ACTIVE.search(run[0]):
        return run[0]
    before, core, after = edges.groups()
    core = core.replace("`", "").strip()
    return f"{before}`{core}`{after}" if core else before + after
