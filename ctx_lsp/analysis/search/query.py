"""The query language. Every text parses: what is not valid syntax is searched as words."""

import re
import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

from ctx_lsp.model.errors import UserError
from ctx_lsp.model.limits import MAX_QUERY_LENGTH
from ctx_lsp.text.tokens import words

DEFAULT_DISTANCE = 10
_MAX_OPERANDS = 32
_MAX_NESTING = 6

_TOKEN = re.compile(
    r"""(?P<field>type|scope|path|tag):(?:"(?P<quoted>[^"]+)"|(?P<value>[^\s:"()][^\s"()]*))
    |NEAR\s*\((?P<near>[^(),]*)(?:,\s*(?P<distance>[0-9]{1,6})\s*)?\)
    |"(?P<phrase>[^"]*)"(?P<star>\*)?
    |(?P<bracket>[()])
    |(?P<word>[^\s"()]+(?:\(\))?)""",
    re.VERBOSE,
)
_NEAR = re.compile(r"NEAR(?:/([0-9]{1,6}))?")
_STRAIGHT_QUOTES = str.maketrans("“”„«»「」", '"' * 7)


@dataclass(frozen=True)
class Wording:
    written: str
    is_phrase: bool = False
    is_prefix: bool = False


@dataclass(frozen=True)
class Near:
    operands: tuple[Wording, ...]
    distance: int


@dataclass(frozen=True)
class Combined:
    operator: str
    """`AND` or `OR`."""
    operands: tuple["Condition", ...]


@dataclass(frozen=True)
class Not:
    operand: "Condition"


Condition = Wording | Near | Combined | Not


class Query(NamedTuple):
    texts: tuple[Wording, ...]
    """All that ranks, in the order written. A result holds at least one."""
    conditions: tuple[Condition, ...]
    """What every result satisfies."""
    filters: tuple[tuple[str, str], ...]


_Token = Wording | Near | str


def require_within_limit(text: str) -> None:
    if len(text) > MAX_QUERY_LENGTH:
        raise UserError(f"the query has {len(text):,} characters, over the limit of {MAX_QUERY_LENGTH:,}; shorten it")


def parse_query(text: str) -> Query:
    """Raises `UserError` for a text past the length limit."""
    require_within_limit(text)
    text = unicodedata.normalize("NFKC", text).translate(_STRAIGHT_QUOTES)
    text = text.encode("utf-8", "replace").decode()
    filters = [(match["field"], match["quoted"] or match["value"]) for match in _TOKEN.finditer(text) if match["field"]]
    tokens = _tokens(text)
    if not any(isinstance(token, Wording | Near) for token in tokens):
        tokens = [Wording(token) for token in tokens if isinstance(token, str) and token.isalpha()]
    items = _Parser(tokens).sequence(0)
    texts = tuple(text for item in items for text in _wanted(item))
    conditions = [item for item in items if not isinstance(item, Wording) or item.is_phrase]
    return Query(texts, tuple(conditions[:_MAX_OPERANDS]), tuple(filters))


def _tokens(text: str) -> list[_Token]:
    tokens: list[_Token] = []
    for match in _TOKEN.finditer(text):
        written = match["phrase"] or match["word"] or ""
        if match["near"]:
            if operands := tuple(token for token in _tokens(match["near"]) if isinstance(token, Wording)):
                tokens.append(Near(operands[:_MAX_OPERANDS], int(match["distance"] or DEFAULT_DISTANCE)))
        elif match["bracket"] or (match["word"] and (written in ("AND", "OR", "NOT") or _NEAR.fullmatch(written))):
            tokens.append(match[0])
        elif words(written):
            is_prefix = bool(match["star"]) or (written.endswith("*") and not written.startswith("*"))
            tokens.append(Wording(written, match["phrase"] is not None, is_prefix))
    return tokens


def _wanted(condition: Condition, negated: bool = False) -> list[Wording]:
    if isinstance(condition, Wording):
        return [] if negated else [condition]
    if isinstance(condition, Not):
        return _wanted(condition.operand, not negated)
    return [text for operand in condition.operands for text in _wanted(operand, negated)]


class _Parser:
    """NEAR binds tightest, then NOT, AND and OR. An operator that lacks an operand is dropped."""

    def __init__(self, tokens: list[_Token]) -> None:
        self._rest = tokens[::-1]

    def _take(self, token: str) -> bool:
        if found := bool(self._rest) and self._rest[-1] == token:
            self._rest.pop()
        return found

    def sequence(self, depth: int) -> list[Condition]:
        items: list[Condition] = []
        while self._rest:
            if self._take(")"):
                if depth:
                    break
                continue
            before = len(self._rest)
            items += self._either(depth)
            if len(self._rest) == before:
                self._rest.pop()
        return items

    def _either(self, depth: int) -> list[Condition]:
        groups = [self._both(depth)]
        while self._take("OR"):
            groups.append(self._both(depth))
        return _joined("OR", groups)

    def _both(self, depth: int) -> list[Condition]:
        groups = [self._negation(depth)]
        while self._take("AND") or (self._rest[-1:] == ["NOT"] and depth):
            groups.append(self._negation(depth))
        return _joined("AND", groups)

    def _negation(self, depth: int) -> list[Condition]:
        is_negated = False
        while self._take("NOT"):
            is_negated = not is_negated
        group = self._operand(depth)
        return [Not(_all_of(group))] if is_negated and group else group

    def _operand(self, depth: int) -> list[Condition]:
        """Several items where parentheses hold a sequence, which stays plain words unless an operator takes it."""
        if self._take("("):
            return self.sequence(depth + 1) if depth < _MAX_NESTING else []
        if not self._rest or isinstance(first := self._rest[-1], str):
            return []
        self._rest.pop()
        if isinstance(first, Near):
            return [first]
        operands, distance = [first], 0
        while len(self._rest) > 1 and isinstance(mark := self._rest[-1], str) and (near := _NEAR.fullmatch(mark)):
            if not isinstance(following := self._rest[-2], Wording):
                break
            del self._rest[-2:]
            operands.append(following)
            distance += int(near[1] or DEFAULT_DISTANCE)
        return [Near(tuple(operands[:_MAX_OPERANDS]), distance) if len(operands) > 1 else first]


def _joined(operator: str, groups: list[list[Condition]]) -> list[Condition]:
    present = [group for group in groups if group][:_MAX_OPERANDS]
    return [Combined(operator, tuple(map(_all_of, present)))] if len(present) > 1 else next(iter(present), [])


def _all_of(group: list[Condition]) -> Condition:
    return group[0] if len(group) == 1 else Combined("AND", tuple(group[:_MAX_OPERANDS]))
