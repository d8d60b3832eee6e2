"""Tells data that is stored in a config format from configuration."""

import re
from collections import Counter
from collections.abc import Callable

from ctx_lsp.extract.config.tree import Node, Style, unquoted

MIN_BULK_KEYS = 800
MAX_API_KEYS = 2000
_KEYS_PER_NAME = 25
_HUGE_KEYS, _KEYS_PER_NAME_IF_HUGE = 3000, 6
PAIR_VALUE = re.compile(r"^(?:val|default)|value$", re.IGNORECASE)
RECORDS_LEFT_OUT = "so many sections repeat the same keys that they are taken for data, and not compared"
_API_MARKS = ("openapi", "swagger", "asyncapi")


def is_bulk(root: Node) -> bool:
    nodes = [node for node in root.descendants() if node.name.text and not node.alias]
    if len(nodes) < MIN_BULK_KEYS:
        return False
    if any(key.name.text in _API_MARKS for key in _top_keys(root)):
        return len(nodes) > MAX_API_KEYS
    names = {node.name.text for node in nodes}
    if any(PAIR_VALUE.search(name) for name in names):
        names |= {node.value.text for node in nodes if node.value and node.name.text.lower().endswith(("name", "key"))}
    return is_repetitive(len(nodes), len(names))


def keep_only_settings(root: Node) -> bool:
    """Takes the records out of bulk data, and leaves the keys beside them. An API description has no records.

    Returns whether named sections lost keys, since those may be the settings of many services.
    """
    if is_schema(root):
        return False
    # Lists go first, so that a setting stays although their records use its name too.
    _drop_frequent(root, lambda parent: Counter(node.name.text for node in parent.children))
    counts = Counter(node.name.text for node in root.descendants() if not node.alias)
    _drop_frequent(root, lambda _: counts)
    return any(name and count > _KEYS_PER_NAME for name, count in counts.items())


def _drop_frequent(root: Node, counts_in: Callable[[Node], Counter[str]]) -> None:
    pending = [root]
    while pending:
        parent = pending.pop()
        counts = counts_in(parent)
        parent.children = [
            node
            for node in parent.children
            if node.style is Style.DOCUMENT or (node.name.text and counts[node.name.text] <= _KEYS_PER_NAME)
        ]
        pending += [node for node in parent.children if not _is_short_list(node)]


def _is_short_list(node: Node) -> bool:
    return node.is_list and len(node.children) <= _KEYS_PER_NAME and not any(item.children for item in node.children)


def is_repetitive(keys: int, names: int) -> bool:
    """Records repeat a few names many times; the settings of a config file mostly differ."""
    return keys >= MIN_BULK_KEYS and keys > names * (_KEYS_PER_NAME_IF_HUGE if keys >= _HUGE_KEYS else _KEYS_PER_NAME)


def is_schema(root: Node) -> bool:
    """An API description or JSON Schema declares defaults, but its own keys set nothing."""
    return any(
        (key.name.text in _API_MARKS[:2] and key.value is not None)
        or (key.name.text == "$schema" and key.value is not None and "//json-schema.org" in unquoted(key.value).text)
        for key in _top_keys(root)
    )


def _top_keys(root: Node) -> list[Node]:
    first = root.children[0] if root.children else root
    return root.children if first.name.text else first.children
