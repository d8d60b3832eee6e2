"""Finds YAML's comments, and puts each commented-out key under the parent that its indentation names."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from ctx_lsp.extract.config.commented import commented_setting
from ctx_lsp.extract.config.tree import MAX_NESTING, Node, Outline, Style, Token, nameless, token_at
from ctx_lsp.model.facts import Form

_COMMENT = re.compile(r"#(?<![^\s]#).*")
_PARENT = re.compile(r"#++[ ]*+(?:- )?([a-z_][\w.-]*+):[ ]*+(?:#.*)?$")
_ITEM = re.compile(r"#++[ ]*+- (?![\w.-]++:(?: |$))(\S++)[ ]*+$")
_LEAD = re.compile(r"#++([ ]*+)(- )?")


def place_comments(outline: Outline, source: str, literal_spans: list[tuple[int, int]]) -> None:
    text = outline.text
    commented = list(_commented_nodes(outline, list(_comments(source, literal_spans))))
    if not commented:
        return
    if not outline.root.children:
        outline.root.add(nameless(0, Style.DOCUMENT))
    live = [(node.start, _live_column(text, node), node) for node in outline.root.descendants()]
    first = outline.root.children[0]
    stack: list[tuple[float, Node]] = [(-2, first)]
    changed: dict[int, Node] = {}
    for _, column, node in sorted(live + commented, key=lambda placed: placed[:2]):
        while len(stack) > 1 and (stack[-1][0] >= column or len(stack) > MAX_NESTING):
            stack.pop()
        if node.form is Form.COMMENTED:
            parent = next(holder for _, holder in reversed(stack) if holder is first or _can_hold(holder, node))
            if node.style is Style.ITEM and not parent.children:
                parent.is_list = True
            parent.add(node)
            changed[id(parent)] = parent
        stack.append((column, node))
    for parent in changed.values():
        parent.children.sort(key=lambda child: child.start)


def _comments(source: str, literal_spans: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    position = 0
    while comment := _COMMENT.search(source, position):
        before = bisect_right(literal_spans, (comment.start(), len(source)))
        if before and comment.start() < literal_spans[before - 1][1]:
            position = literal_spans[before - 1][1]
        else:
            position = comment.end()
            yield comment.span()


def _commented_nodes(outline: Outline, comments: list[tuple[int, int]]) -> Iterator[tuple[int, float, Node]]:
    text = outline.text
    columns = [_commented_column(text, start) for start, _ in comments]
    last_end = -1
    for index, ((start, end), column) in enumerate(zip(comments, columns, strict=True)):
        lead = _LEAD.match(text, start, end)
        if column is None or lead is None:
            outline.comments.append((start, end))
            continue
        continues = text.count("\n", last_end, start) == 1 if last_end >= 0 else False
        below = (
            columns[index + 1] if index + 1 < len(columns) and not text[end : comments[index + 1][0]].strip() else None
        )
        parent = _PARENT.match(text, start, end)
        node: Node | None
        if lead[2] and not continues:  # A bullet in prose.
            outline.comments.append((start, end))
            continue
        if item := _ITEM.match(text, start, end):
            node = nameless(start, form=Form.COMMENTED)
            node.value, node.end = token_at(text, *item.span(1)), end
            yield start, column - 1.5, node
            last_end = end
            continue
        if parent and below is not None and below > column and parent[1] not in ("example", "examples", "note"):
            node = Node(Token(parent[1], *parent.span(1)), form=Form.COMMENTED)
            node.start = start
        elif (node := commented_setting(outline, start, end, ":")) is None:
            continue
        if lead[2]:
            yield start, column - 1.5, nameless(start, form=Form.COMMENTED)
        yield start, column, node
        last_end = end


def _commented_column(text: str, start: int) -> int | None:
    """Where the key would stand without its mark; None for a comment that follows something."""
    before = text[max(0, start - 200) : start].rpartition("\n")[2]
    lead = _LEAD.match(text, start)
    if before.strip() or lead is None:
        return None
    # Indentation is even, so an odd space came with the mark.
    return len(before) + len(lead[1]) // 2 * 2 + len(lead[2] or "")


def _live_column(text: str, node: Node) -> float:
    if node.style is Style.DOCUMENT:
        return -1
    column = len(text[max(0, node.start - 200) : node.start].rpartition("\n")[2])
    return column - 1.5 if node.style is Style.ITEM else column


def _can_hold(parent: Node, child: Node) -> bool:
    is_open = parent.value is None or parent.value.text in ("{}", "[]")
    return is_open and (child.style is Style.ITEM or not parent.is_list)
