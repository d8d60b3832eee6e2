"""The sections around a key, told from the layout, which survives in a half-typed file and in a doc's sample."""

import re
from collections.abc import Sequence

from ctx_lsp.text.key_paths import Steps

_MARGIN = re.compile(r"[ \t]*+(?:-(?:[ \t]++|$))*+")
_COMMENT = re.compile(r"[ \t]*+(?:#|//|;)")
_OPENS = re.compile(
    r"""<(?P<tag>[\w.:-]++)[^<>]*+(?<!/)>\s*+$
    | ["']?(?P<key>[%\w./-]++)["']?\s*+
      (?:(?::|=>?)\s*+(?:[&!]\S++\s*+)?(?:[{[]|\[\s*+\{|[|>][+-]?)?|\{)\s*+(?:(?:\#|//).*)?$""",
    re.VERBOSE,
)
_HEADER = re.compile(r"""[ \t]*+\[\[?\s*+([\w. "'/:-]+?)\s*+\]\]?\s*+(?:[#;].*)?$""")
_FENCE = re.compile(r"\s*+(?:```|~~~|----)")
_BRACKET = re.compile(
    r"""(?:["']?(?P<key>(?<![\w.-])[\w.-]++)["']?\s*+(?::|=>?)\s*+)?(?P<open>[{[])|(?P<close>[]}])"""
    r"""|<(?P<tag>[\w.:-]++)[^<>]*+(?<!/)>|(?P<end></)"""
)


def sections_at(lines: Sequence[str], line: int, column: int, has_headers: bool) -> Steps:
    """Outermost first. `has_headers` says whether a line such as `[server]` opens one."""
    own = lines[line - 1][: column - 1]
    is_commented = bool(_COMMENT.match(own))
    sections, indent = _opened_in(own[-500:]), _indent(_uncommented(own))
    for number in range(line - 2, -1, -1):
        text = lines[number]
        if not (indent or has_headers) or _FENCE.match(text):
            break
        if not text.strip() or (_COMMENT.match(text) and not is_commented):
            continue
        text = _uncommented(text)
        if has_headers and (header := _HEADER.match(text)):
            return (*re.split(r"\s*\.\s*", re.sub("[\"']", "", header[1])), *sections)
        if (start := _indent(text)) < indent:
            opens = _OPENS.match(text, start)
            if opens or not _COMMENT.match(lines[number]):
                sections[:0] = [opens["tag"] or opens["key"]] if opens else _opened_in(text[-500:])
                indent = start
    return tuple(sections)


def _indent(text: str) -> int:
    """An item's dash counts, since a list may stand as far left as its key."""
    margin = _MARGIN.match(text)
    return margin.end() if margin else 0


def _uncommented(text: str) -> str:
    return re.sub(r"^([ \t]*+)(?:#|//|;) ?", r"\1", text)


def _opened_in(text: str) -> list[str]:
    opened: list[str | None] = []
    for bracket in _BRACKET.finditer(text):
        if bracket["open"] or bracket["tag"]:
            opened.append(bracket["key"] or bracket["tag"])
        elif opened:
            opened.pop()
    return list(filter(None, opened))
