"""Gives each YAML mapping the keys that a loader would: the last of a repeated one, and those that it inherits."""

from typing import NamedTuple

from ctx_lsp.extract.config.inheritance import Inheritance
from ctx_lsp.extract.config.tree import Node, Outline, Token, mark_replaced
from ctx_lsp.model.facts import Form

MERGE_KEY = "<<"


class Alias(NamedTuple):
    """`node` stands for the mapping or list `target`."""

    node: Node
    target: Node
    written: Token
    depth: int


def resolve(outline: Outline, finished: list[Alias | Node]) -> None:
    """`finished` has the aliases and the mappings in the order of their ends, so a target is always complete."""
    inheritance = Inheritance(outline)
    for each in finished:
        if isinstance(each, Alias):
            node, target, written, depth = each
            node.children += inheritance.copies(target.children, written, depth)
            node.is_list, node.value = target.is_list, target.value
        else:
            _merge(each)
            if not outline.has_branches:
                mark_replaced(each.children)


def _merge(mapping: Node) -> None:
    merges = [child for child in mapping.children if child.name.text == MERGE_KEY and child.form is Form.ENTRY]
    if not merges:
        return
    mapping.children = [child for child in mapping.children if child.name.text != MERGE_KEY]
    taken = {child.name.text for child in mapping.children if child.form is Form.ENTRY}
    for merge in reversed(merges):
        for source in merge.children if merge.is_list else [merge]:
            keys = [key for key in source.children if key.name.text not in taken]
            taken.update(key.name.text for key in keys if key.form is Form.ENTRY)
            mapping.children += keys
