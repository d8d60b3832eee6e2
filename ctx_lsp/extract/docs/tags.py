"""The blocks of DocBook and of HTML. A scan of tags gives exact offsets, and reads half-typed files too."""

import re

from ctx_lsp.extract.docs.outline import Block, Part, Row, trimmed

_SECTIONS = "refentry refsect1 refsect2 refsect3 refsection refsynopsisdiv sect1 sect2 sect3 sect4 sect5 section"
_ROLES = {
    name: role
    for role, names in {
        "section": f"{_SECTIONS} simplesect book part chapter article appendix preface",
        "titled": "table informaltable example figure formalpara note warning tip caution important variablelist",
        "title": "title",
        "heading": "h1 h2 h3 h4 h5 h6",
        "term": "term dt glossterm",
        "body": "dd glossdef",
        "item": "listitem li",
        "paragraph": "para simpara p",
        "code": "programlisting screen literallayout synopsis pre",
        "row": "row tr",
        "cell": "entry td th",
        "skipped": "indexterm",
        "list": "dl varlistentry itemizedlist orderedlist",
    }.items()
    for name in names.split()
}
_TAG = re.compile(rf"<!--|<(/?)({'|'.join(_ROLES)})(?:\s[^<>]*+)?(?<!/)>", re.IGNORECASE)
_HAS_TEXT = re.compile(r"(?:\s++|<[^<>]*+>)*+[^\s<]")
_MARKDOWN_HEADING = re.compile(r"(?:[^<\n]++|\n(?!#{1,6} ))*+\n")
_LEAF_PARTS = {"title": Part.HEADING, "heading": Part.HEADING, "term": Part.TERM, "code": Part.CODE}


def tagged_blocks(text: str, offset: int = 0, depth: int = 0, one_element: bool = False) -> tuple[list[Block], int]:
    """The blocks from `offset` on, and where they end. `one_element` also stops at a Markdown heading."""
    scan = _Scan(text, offset, depth)
    while found := _TAG.search(text, offset):
        offset = scan.step(found)
        is_closed = not scan.open and not scan.leaf
        if one_element and (is_closed or (scan.leaf != "pre" and _MARKDOWN_HEADING.match(text, offset))):
            break
    return scan.blocks, offset


class _Scan:
    def __init__(self, text: str, offset: int, depth: int) -> None:
        self.text, self.text_start, self.depth = text, offset, depth
        self.blocks: list[Block] = []
        self.open: list[str] = []
        self.leaf = ""
        """The open element whose content is one block or cell, whatever tags it holds."""
        self._level = 0
        self._rows: list[Row] = []
        self._starts_item = False

    def step(self, tag: re.Match[str]) -> int:
        """Takes in one tag or comment, and says where to go on."""
        if not tag[2]:
            end = found + 3 if (found := self.text.find("-->", tag.end())) >= 0 else len(self.text)
            if not self.leaf:
                self._add_paragraph(tag.start())
                self.text_start = end
            return end
        name = tag[2].lower()
        if self.leaf:
            ends_cell = _ROLES[self.leaf] == "cell" and (_ROLES[name] in ("cell", "row") or name == "table")
            if not ends_cell and not (tag[1] and name == self.leaf):
                return tag.end()
            self._add_leaf(tag.start())
        else:
            self._add_paragraph(tag.start())
        self.text_start = tag.end()
        if tag[1]:
            self._close(name)
        else:
            self._open(name)
        return tag.end()

    def _open(self, name: str) -> None:
        role = _ROLES[name]
        if role in _LEAF_PARTS or role in ("cell", "skipped"):
            self.leaf = name
        elif role == "row":
            self._rows.append([])
        elif role != "paragraph":
            self._starts_item = role == "item" and self.open[-1:] != ["varlistentry"]
            self._level += role == "section"
            self.depth += 2 * (role in ("item", "body"))
            self.open.append(name)

    def _close(self, name: str) -> None:
        while name in self.open[-20:]:
            closed = self.open.pop()
            self._level -= _ROLES[closed] == "section"
            self.depth -= 2 * (_ROLES[closed] in ("item", "body"))
            if closed.endswith("table") and (rows := tuple(row for row in self._rows if row)):
                self.blocks.append(Block(Part.TABLE, rows[0][0][0], rows[-1][-1][1], self.depth, rows))
                self._rows = []
            if closed == name:
                break

    def _add_leaf(self, end: int) -> None:
        name, role, self.leaf = self.leaf, _ROLES[self.leaf], ""
        start, end = trimmed(self.text, self.text_start, end)
        if role == "cell" and self._rows:
            self._rows[-1].append((start, end))
        elif role == "heading":
            self.blocks.append(Block(Part.HEADING, start, end, int(name[1])))
        elif role == "title":
            if not self.open or _ROLES[self.open[-1]] == "section":
                self.blocks.append(Block(Part.HEADING, start, end, self._level))
        elif role in _LEAF_PARTS:
            self.blocks.append(Block(_LEAF_PARTS[role], start, end, self.depth))

    def _add_paragraph(self, end: int) -> None:
        if _HAS_TEXT.match(self.text, self.text_start, end):
            part, depth = (Part.ITEM, self.depth - 1) if self._starts_item else (Part.PARAGRAPH, self.depth)
            self.blocks.append(Block(part, *trimmed(self.text, self.text_start, end), depth))
            self._starts_item = False
