"""The outline that every config reader fills in. Places are offsets into the text."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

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


class Style(Enum):
    KEY = "key"
    ITEM = "item"
    """A member of a list. It has no name of its own."""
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


class Node:
    """A key with its value, or a parent with its children. An XML element can be both."""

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

    def descendants(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            children = pending.pop().children
            yield from children
            pending += children


def nameless(offset: int, style: Style = Style.ITEM, form: Form = Form.ENTRY) -> Node:
    return Node(Token("", offset, offset), None, style, form)


class Outline:
    def __init__(self, text: str) -> None:
        self.text = text
        self.root = nameless(0, Style.DOCUMENT)
        self.comments: list[tuple[int, int]] = []
        """Comments that are prose, with their marks. A commented-out setting is a node instead."""
        self.problems: list[tuple[int, str]] = []
        self.spacing_marks_examples = False
        """Whether the format knows the convention that `#key` shows a default and `# key` an example."""

    def report(self, offset: int, cause: str) -> None:
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append((offset, cause))
