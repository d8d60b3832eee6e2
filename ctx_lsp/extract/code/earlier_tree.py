"""Lets the parse of an edited buffer start from the tree that it had one keystroke ago."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tree_sitter import Parser, Tree

Reader = Callable[[int, object], bytes]
LEAST_BYTES = 5_000
"""A shorter text is parsed in under a millisecond."""
_last: dict[Parser, tuple[bytes, Tree]] = {}
_is_editing = False


@contextmanager
def editing() -> Iterator[None]:
    """Outside this block each text is parsed afresh, so that nothing in the index depends on what came before."""
    global _is_editing
    _is_editing = True
    try:
        yield
    finally:
        _is_editing = False


def tree_of(parser: Parser, source: bytes, read: Reader) -> Tree:
    """How a grammar recovers from an error depends on the earlier tree, so such a text is parsed afresh."""
    if not _is_editing or len(source) < LEAST_BYTES:
        return parser.parse(read)
    last = _last.get(parser)
    tree = parser.parse(read, _edited(*last, source)) if last else None
    if tree is None or tree.root_node.has_error:
        tree = parser.parse(read)
    _last.clear()
    if not tree.root_node.has_error and tree.root_node.end_byte >= len(source.rstrip()):
        _last[parser] = source, tree
    return tree


def _edited(old: bytes, tree: Tree, new: bytes) -> Tree:
    most = min(len(old), len(new))
    start = bisect_left(range(most), True, key=lambda count: old[: count + 1] != new[: count + 1])
    tail = bisect_left(range(most - start), True, key=lambda count: old[-count - 1 :] != new[-count - 1 :])
    old_end, new_end = len(old) - tail, len(new) - tail
    edited = tree.copy()
    edited.edit(start, old_end, new_end, _point(old, start), _point(old, old_end), _point(new, new_end))
    return edited


def _point(source: bytes, offset: int) -> tuple[int, int]:
    return source.count(b"\n", 0, offset), offset - source.rfind(b"\n", 0, offset) - 1
