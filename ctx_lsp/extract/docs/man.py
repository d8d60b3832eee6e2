"""Manual pages, in the man and mdoc macros."""

import re

from ctx_lsp.extract.docs.facts import facts_of
from ctx_lsp.extract.docs.outline import Block, Outline, Part, trimmed
from ctx_lsp.extract.prose.rewriting import Rewritten
from ctx_lsp.model.facts import Facts

_LITERAL = "Cm|Ic|Dv|Li|Pa|Ql|Ev|Va|Dq|Sq|Qq|Fa|Cd|Ad"
_WORDS = "Em|Sy|No|Ns|Nm|Op|Oo|Oc|Xo|Xc|Pq|Po|Pc|Xr|Sx|Fn|Tn|Pf|Aq|Bq|Lk|Mt|Dl|D1|Sm"
_ESCAPE = re.compile(
    r"""\\(?:f(?:\(\w\w|\[\w*+\]|\w)|s[-+]?\d|\*?\((?P<special>..)|\[(?P<named>\w{1,8})\]|"[^\n]*+|[&%|^:,/c]
      |(?P<plain>[-.\ ~e\\]))
    | [ ]"(?P<joint>[ ,=|]{1,3})"[ ]
    | ^\.(?:BR|IR|RB|RI|BI|IB|B|I|SM|SB)[ ]++(?:"(?P<quoted>[^"\\\n]*+)"$)?""",
    re.VERBOSE | re.MULTILINE,
)
_MDOC = re.compile(
    rf"""(?:^\.|(?<=[ ]))(?:
        (?:(?:{_LITERAL})[ ]++)++(?:"(?P<phrase>[^"\n]++)"|(?P<literal>[^\s\\]++(?!\S)))
      | Fl[ ](?P<flag>[\w-]++) | Ar[ ](?P<argument>[\w-]++))(?:[ ](?=[.,;:)](?!\S)))?
    | (?:^\.|(?<=[ ])(?=\w\w[ ]))(?:{_WORDS}|{_LITERAL})\b[ ]?
    | {_ESCAPE.pattern}""",
    re.VERBOSE | re.MULTILINE,
)
_SPECIALS = {
    "aq": "'",
    "dq": '"',
    "lq": '"',
    "rq": '"',
    "Aq": "'",
    "oq": "'",
    "cq": "'",
    "em": "—",
    "en": "-",
    "bu": "•",
}
_SPECIALS |= {"mi": "-", "hy": "-", "ti": "~", "ha": "^", "rs": "\\"}
_WRAPPERS = {"phrase": "`{}`", "literal": "`{}`", "flag": "-{}", "argument": "<{}>", "quoted": "{}"}
_REQUEST = re.compile(r"^[.'][ \t]*+(\w*+)[ \t]*+([^\n]*+)\n?|(?:[^\n]++\n?(?![.'])){1,500}+[^\n]*+", re.MULTILINE)
_IS_MDOC = re.compile(r"^\.Sh ", re.MULTILINE)
_KEYWORD = re.compile(r"`[^`]++`")
_IP_TAG = re.compile(r'"([^"\n]*+)"|(\S*+)')
_CODE_EDGES = {"nf": True, "EX": True, "Bd": True, "fi": False, "EE": False, "Ed": False}


def read_man(text: str) -> Facts:
    content = Rewritten(text, _MDOC if _IS_MDOC.search(text) else _ESCAPE, _replacement)
    page = _Page(content.text)
    for found in _REQUEST.finditer(content.text):
        if found[1] is None:
            page.add_text(*found.span())
        else:
            page.follow(found)
    return facts_of(Outline(content, page.blocks))


def _replacement(found: re.Match[str]) -> str:
    group = found.lastgroup
    if group is None:
        return ""
    if group == "joint":  # The macros that alternate fonts join their arguments: .BR \-p ", " \-\-port
        line = found.string[max(0, found.start() - 200) : found.start()].rpartition("\n")[2]
        return found[group] if line.startswith((".BR", ".BI", ".RB", ".RI", ".IR", ".IB")) else found[0]
    if group == "plain":
        return {"~": " ", "e": "\\"}.get(found[group], found[group])
    return _WRAPPERS[group].format(found[group]) if group in _WRAPPERS else _SPECIALS.get(found[group], "")


class _Page:
    def __init__(self, text: str) -> None:
        self.text = text
        self.blocks: list[Block] = []
        self._margin = 0
        self._in_entry = False
        self._next = Part.PARAGRAPH

    def add_text(self, start: int, end: int) -> None:
        if self._next in (Part.TERM, Part.HEADING):
            line_end = found if (found := self.text.find("\n", start, end)) >= 0 else end
            self._add(self._next, start, line_end, self._margin if self._next is Part.TERM else 1)
            start, self._next = line_end, Part.PARAGRAPH
        self._add(self._next, start, end, self._margin + (self._in_entry and self._next is not Part.ITEM))
        self._next = Part.CODE if self._next is Part.CODE else Part.PARAGRAPH

    def follow(self, request: re.Match[str]) -> None:
        name, (start, end) = request[1], request.span(2)
        if name in ("SH", "SS", "Sh", "Ss"):
            self._margin, self._in_entry = 0, False
            self._next = Part.HEADING if start == end else Part.PARAGRAPH
            is_quoted = request[2].startswith('"') and request[2].endswith('"')
            self._add(Part.HEADING, start + is_quoted, end - is_quoted, 1 if name in ("SH", "Sh") else 2)
        elif name in ("TP", "TQ"):
            self._in_entry, self._next = True, Part.TERM
        elif name == "It":
            # Of the keywords in "`queue` `max-age` <days>", the last one names the setting.
            keywords = list(_KEYWORD.finditer(self.text, start, end))
            is_phrase = keywords and keywords[0].start() == start and not any(c in request[2] for c in ",|=")
            self._start_entry(keywords[-1].start() if is_phrase else start, end)
        elif name == "IP" and (tag := _IP_TAG.match(self.text, start, end)) and tag[tag.lastindex or 0]:
            self._start_entry(*tag.span(tag.lastindex or 0))
        elif name in ("PP", "LP", "P"):
            self._in_entry = False
        elif name in ("RS", "INDENT", "Bl"):
            self._promote_lone_line()
            self._margin += 2
        elif name in ("RE", "UNINDENT", "El"):
            self._margin = max(0, self._margin - 2)
            self._in_entry = self._in_entry and self._margin > 0 if name == "El" else self._in_entry
        elif name in _CODE_EDGES:
            self._next = Part.CODE if _CODE_EDGES[name] else Part.PARAGRAPH

    def _start_entry(self, start: int, end: int) -> None:
        self._in_entry = True
        if self.text[start:end].strip("•*-. 0123456789"):
            self._add(Part.TERM, start, end, self._margin)
        else:
            self._next = Part.ITEM

    def _promote_lone_line(self) -> None:
        """Generated pages write a term as one short line before an indented block."""
        if self.blocks and not self._in_entry:
            last = self.blocks[-1]
            line = self.text[last.start : last.end]
            if last.part is Part.PARAGRAPH and "\n" not in line and not line.endswith((".", ":")):
                self.blocks[-1] = last._replace(part=Part.TERM)

    def _add(self, part: Part, start: int, end: int, depth: int) -> None:
        start, end = trimmed(self.text, start, end)
        if start < end:
            self.blocks.append(Block(part, start, end, depth))
