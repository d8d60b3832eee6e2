"""The outline that every config reader fills in. Places are offsets into the text."""

import json
import re
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from ctx_lsp.extract.config.templates import has_control_flow
from ctx_lsp.model.facts import Form

MAX_NESTING = 128
MAX_PROBLEMS = 5
TOO_DEEP = f"nested more than {MAX_NESTING} levels deep; the rest was not read"


class Token(NamedTuple):
    text: str
    start: int
    end: int


def token_at(text: str, start: int, end: int) -> Token:
    """The text between two offsets, without the white space around it."""
    written = text[start:end]
    stripped = written.strip()
    if stripped and len(stripped) != len(written):
        start += len(written) - len(written.lstrip())
    return Token(stripped, start, start + len(stripped))


def unquoted(token: Token) -> Token:
    text, start, end = token
    if len(text) > 1 and text[0] in "\"'`" and text[-1] == text[0]:
        return Token(text[1:-1], start + 1, end - 1)
    return token


def blanked(comment: re.Pattern[str], text: str) -> str:
    """The same offsets, with spaces for each match, unless its group `keep` takes part."""
    return comment.sub(lambda found: found[0] if found.lastgroup == "keep" else re.sub(".", " ", found[0]), text)


def quoted(text: str) -> str:
    """How to write a string that the file spells in some other way, such as over several lines."""
    return json.dumps(text, ensure_ascii=False)


class Style(Enum):
    KEY = "key"
    ITEM = "item"
    """A member of a list. It has no name of its own."""
    LINE = "line"
    """A line of a list, which may hold several members with commas between."""
    ELEMENT = "element"
    ATTRIBUTE = "attribute"
    DOCUMENT = "document"
    """Holds keys without qualifying them: the file, or one of several YAML documents."""
    DEPENDENCY = "dependency"


class Alternative(NamedTuple):
    """A further value that a key declares: a bound, or one of several defaults."""

    form: Form
    value: Token
    traits: int = 0


class Read(NamedTuple):
    """A use of a key that is set elsewhere."""

    name: Token
    fallback: Token | None = None
    steps: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()


class Node:
    """A key with its value, or a parent with its children. An XML element can be both."""

    alias: Token | None = None
    """For an inherited key, the place that inherits it. Its name and value are written elsewhere."""
    is_replaced = False
    """A later key of the same name wins, so this one sets nothing."""
    is_pair = False
    """A record of only a name and a value, which a later record of that name replaces."""
    aliases: tuple[str, ...] = ()

    def __init__(self, name: Token, value: Token | None = None, style: Style = Style.KEY, form: Form = Form.ENTRY):
        self.name = name
        self.value = value
        self.style = style
        self.form = form
        self.start = name.start
        self.end = value.end if value and value.end > name.end else name.end
        self.children: list[Node] = []
        self.is_list = False
        self.steps: tuple[str, ...] | None = None
        """The qualifiers that it gives its children, where these are not just its name."""
        self.description: Token | None = None
        self.unit = ""
        self.traits = 0
        self.alternatives: tuple[Alternative, ...] = ()

    def add(self, child: "Node") -> "Node":
        self.children.append(child)
        return child

    def has_only_values(self) -> bool:
        """Whether a collection in brackets holds no keys, at any depth."""
        return not any(child.name.text or (child.children and not child.value) for child in self.children)

    def descendants(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            children = pending.pop().children
            yield from children
            pending += children


def nameless(offset: int, style: Style = Style.ITEM, form: Form = Form.ENTRY) -> Node:
    return Node(Token("", offset, offset), None, style, form)


def mark_replaced(nodes: Iterable[Node]) -> None:
    """Of the live keys that share a name, all but the last."""
    last: dict[str, Node] = {}
    for node in nodes:
        if node.form is Form.ENTRY and (name := node.name.text):
            if name in last:
                last[name].is_replaced = True
            last[name] = node


class Outline:
    def __init__(self, text: str) -> None:
        self.text = text
        self.root = nameless(0, Style.DOCUMENT)
        self.comments: list[tuple[int, int]] = []
        """Comments that are prose, with their marks. A commented-out setting is a node instead."""
        self.reads: list[Read] = []
        """Beside the placeholders in values, which the builder finds."""
        self.problems: list[tuple[int, str]] = []
        self.spacing_marks_examples = False
        """Whether the format knows the convention that `#key` shows a default and `# key` an example."""

    @cached_property
    def has_branches(self) -> bool:
        """In a template with branches, a repeated key is an alternative."""
        return has_control_flow(self.text)

    def report(self, offset: int, cause: str) -> None:
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append((offset, cause))
