"""Keys that a section takes from another: YAML's aliases and merge keys, and an INI file's `[DEFAULT]`."""

from collections.abc import Iterable
from copy import copy

from ctx_lsp.extract.config.tree import MAX_NESTING, Node, Outline, Token
from ctx_lsp.model.facts import Form

MAX_INHERITED_KEYS = 20_000
_TOO_MANY = f"more than {MAX_INHERITED_KEYS:,} keys are inherited, or they nest too deeply; later ones were not read"


class Inheritance:
    """Copies within one budget for the file, since a few aliases of aliases can stand for billions of keys."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._left = MAX_INHERITED_KEYS

    def copies(self, nodes: Iterable[Node], alias: Token, depth: int = 0) -> list[Node]:
        """The live ones among `nodes`, as inherited at `alias`."""
        was_open = self._left >= 0
        copies = self._copies(nodes, alias, depth) if was_open else []
        if was_open and self._left < 0:
            self._outline.problems.append((alias.start, _TOO_MANY))
        return copies if self._left >= 0 else []

    def _copies(self, nodes: Iterable[Node], alias: Token, depth: int) -> list[Node]:
        copies = []
        for node in nodes:
            self._left = -1 if depth > MAX_NESTING else self._left - 1
            if self._left < 0:
                break
            if node.form is Form.ENTRY and not node.is_replaced:
                copies.append(twin := copy(node))
                twin.alias, twin.children = alias, self._copies(node.children, alias, depth + 1)
        return copies
