"""A call with its arguments sorted into positional and named ones."""

import re
from typing import NamedTuple

from tree_sitter import Node

from ctx_lsp.config import Idiom
from ctx_lsp.extract.code.claims.code_file import CodeFile, Range
from ctx_lsp.extract.code.claims.idioms import idioms_of
from ctx_lsp.extract.code.claims.nodes import parts, string_content, unwrap
from ctx_lsp.model.languages import LANGUAGES
from ctx_lsp.text.words import compact

_ALIAS_KEYWORDS = ("env", "envvar", "envname", "environname", "alias", "validationalias")
_HELP_KEYWORDS = ("help", "description", "desc", "usage", "doc")
_DEFAULT_KEYWORD = re.compile(r"default(?:value|val)?|fallback|defval|missing|loaddefault")


class Call(NamedTuple):
    node: Node
    """The list of arguments."""
    callee: str
    receiver: str
    positional: list[Node]
    named: dict[str, Node]
    """Keyword arguments and the fields of an options object, by their names without case and separators."""
    idiom: Idiom | None

    def argument(self, place: str) -> Node | None:
        """By its position from 1, or by its name."""
        return (
            next(iter(self.positional[int(place) - 1 :]), None) if place.isdigit() else self.named.get(compact(place))
        )

    @property
    def named_default(self) -> Node | None:
        return next((value for name, value in self.named.items() if _DEFAULT_KEYWORD.fullmatch(name)), None)


def call_at(code: CodeFile, node: Node, callee: str, receiver: str) -> Call:
    positional, pairs = [], []
    may_be_named = LANGUAGES[code.language].nodes.get("named_arguments", ())
    for child in node.named_children:
        if child.type in may_be_named and child.named_child_count > 1:
            pairs.append(child)
        elif child.type == "object":
            pairs += [pair for pair in child.named_children if pair.type == "pair"]
        elif "comment" not in child.type:
            positional.append(unwrap(child))
    named = {compact(code.text(found[0])): found[1] for found in map(parts, pairs) if found}
    return Call(node, callee, receiver, positional, named, idioms_of(code.language).get(callee))


def named_aliases(code: CodeFile, call: Call) -> list[str]:
    contents = [string_content(code, call.named[name]) for name in _ALIAS_KEYWORDS if name in call.named]
    return [code.text(content) for content in contents if content]


def named_help(code: CodeFile, call: Call) -> Range | None:
    """The text between the outermost quotes, which may be those of several joined literals."""
    node = next((call.named[name] for name in _HELP_KEYWORDS if name in call.named), None)
    return (node.start_byte + 1, node.end_byte - 1) if node and code.text(node)[0] in "\"'`" else None
