"""Walks an outline, and gives each block to the key that it describes."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from ctx_lsp.extract.docs.attribution import is_own, may_be_a_topic
from ctx_lsp.extract.docs.code_blocks import code_claims
from ctx_lsp.extract.docs.entries import Entry, shifted
from ctx_lsp.extract.docs.labels import Label, label_at, label_named
from ctx_lsp.extract.docs.outline import Block, Outline, Part
from ctx_lsp.extract.docs.properties import (
    is_property_list,
    read_announced_default,
    read_choice,
    read_properties,
    read_typed_default,
    starts_with_property,
)
from ctx_lsp.extract.docs.running_text import loose_claims
from ctx_lsp.extract.docs.tables import table_entries
from ctx_lsp.extract.docs.terms import Key, Sequel, Term, read_term, with_spelling
from ctx_lsp.extract.prose.defaults import may_state_default, stated_defaults
from ctx_lsp.extract.prose.markup import without_markup
from ctx_lsp.extract.prose.names import keys_in
from ctx_lsp.extract.prose.wordings import Directness
from ctx_lsp.model.facts import Claim, Form, Trait

MAX_EXAMPLES = 200
MAX_NESTING = 32
_HEADING_DEPTH = -1000
_MAY_START_WITH_KEY = re.compile(
    r"""(?P<word>\[?[A-Za-z][a-z\d]*+(?:\s?[:：]|\s[-–(])|[A-Z][a-z]*+[A-Z][A-Za-z]*+\ [a-z])
    |[`*_<&:$@-]|[^\w\x00-\x7f]|\[[`*]|\[?[A-Za-z][a-z\d]*+(?:[_.-]?[A-Z]|[_.-][a-z\d])""",
    re.VERBOSE,
)
_LONE_BOLD_LINE = re.compile(r"\*\*[^*\n]++\*\*\s*+")
_NAME_IN_WORDS = re.compile(r"(?!.*(?i:config|options|settings|parameters))[A-Za-z][a-z]*+(?:[ -][A-Za-z]++){1,4}")


class _Reach(Enum):
    """Which blocks at its own depth a term describes."""

    NONE = auto()
    LABELS = auto()
    ALL = auto()


@dataclass
class _Scope:
    depth: int
    start: int
    title: str
    entry: Entry | None
    """None for examples, whose defaults are nobody's."""
    reach: _Reach = _Reach.NONE


def find_claims(outline: Outline) -> list[Claim]:
    walk = _Walk(outline)
    for block in outline.blocks:
        walk.visit(block)
    claims = walk.claims + [claim for entry in walk.entries for claim in entry.claims(outline)]
    return sorted(claims, key=lambda claim: claim.name_span)


class _Walk:
    def __init__(self, outline: Outline) -> None:
        self.outline, self.text = outline, outline.text
        self.entries: list[Entry] = []
        self.claims: list[Claim] = []
        self._scopes: list[_Scope] = []
        self._previous: Block | None = None
        self._awaits_default: Entry | None = None
        self._examples = 0

    def visit(self, block: Block) -> None:
        awaiting, self._awaits_default = self._awaits_default, None
        if awaiting and (announced := read_announced_default(self.text, block, awaiting.names)):
            awaiting.statements += announced
        elif block.part in (Part.PARAGRAPH, Part.ITEM):
            self._visit_text(block)
        elif block.part is Part.CODE and is_property_list(self.text, block):
            self._leave(block.depth)
            self._describe(block, (Label.OTHER, block.start), is_about_other=False)
        elif block.part is Part.CODE:
            self._leave(block.depth)
            claims = code_claims(self.outline, block, self._qualifiers(), MAX_EXAMPLES - self._examples)
            self._examples += sum(claim.form == Form.EXAMPLE for claim in claims)
            self.claims += claims
        elif block.part is Part.TABLE:
            self._leave(block.depth)
            self.entries += table_entries(self.outline, block.rows, self._qualifiers(), self._owner())
        else:
            self._visit_title(block)
        self._previous = block

    def _owner(self) -> Entry | None:
        return self._scopes[-1].entry if self._scopes else None

    def _qualifiers(self) -> tuple[str, ...]:
        return tuple([scope.title for scope in self._scopes if scope.title])

    def _leave(self, depth: int, reach: tuple[_Reach, ...] = (_Reach.ALL,)) -> None:
        """Ends the scopes that a block at this depth is outside of."""
        scopes = self._scopes
        while scopes and scopes[-1].depth >= depth and not (scopes[-1].depth == depth and scopes[-1].reach in reach):
            scopes.pop()
        del scopes[MAX_NESTING:]

    def _enter(self, block: Block, depth: int, title: str, entry: Entry, reach: _Reach = _Reach.NONE) -> None:
        self.entries.append(entry)
        self._scopes.append(_Scope(depth, block.start, title, entry, reach))

    def _visit_title(self, block: Block) -> None:
        written = self.text[block.start : min(block.end, block.start + 400)]
        title = self.outline.title(block.start, block.end)
        is_heading = block.part is Part.HEADING
        depth = block.depth + _HEADING_DEPTH * is_heading
        term = None if block.part is Part.SYMBOL else read_term(self.text, block.start, block.end)
        if term and term.sequel is Sequel.WORDS and not _names_key_despite_words(term, title, is_heading):
            term = None
        if self._joins_previous(block, term, title, depth):
            return
        self._leave(depth, ())
        owner = self._owner()
        label = None if term and "`" in written else label_named(title)
        if label and (label is Label.DEFAULT or not title.islower()) and owner and owner.keys:
            self._scopes.append(_Scope(depth, self._scopes[-1].start, "", None if label is Label.EXAMPLE else owner))
            self._awaits_default = owner if label is Label.DEFAULT else None
            return
        if term and not (label and not title.islower()):
            is_one_case = term.keys[0].name.islower() or term.keys[0].name.isupper()
            is_certain = term.is_distinct or (term.is_marked and "`" in written) or (not is_heading and is_one_case)
            entry = Entry(term.keys, self._qualifiers(), is_certain, term.unit)
            entry.traits = 0 if is_certain or is_one_case else Trait.LOOSE
            title = term.keys[0].name if is_certain else title
            if term.sequel is not Sequel.NOTHING and is_heading:
                entry.description = term.end, block.end
        else:
            entry = Entry(self._keys_inside(block, written), self._qualifiers(), False, traits=Trait.LOOSE)
        reach = _Reach.ALL if block.part is Part.ANCHOR else _Reach.NONE
        self._enter(block, depth, title, entry, reach)
        if entry.keys:
            entry.statements += shifted(stated_defaults(written), block.start)

    def _joins_previous(self, block: Block, term: Term | None, title: str, depth: int) -> bool:
        """Stacked terms share a description, and an anchor shares that of the heading below it."""
        previous, entry = self._previous, self._owner()
        if not previous or not entry or not entry.keys or previous.part not in (Part.TERM, Part.ANCHOR):
            return False
        scope = self._scopes[-1]
        if block.part is Part.HEADING:
            if previous.part is not Part.ANCHOR:
                return False
            self._leave(depth, ())
            entry.qualifiers = self._qualifiers()
            self._scopes.append(_Scope(depth, scope.start, title, entry))
            return True
        if block.depth != previous.depth or not term:
            return False
        for key in term.keys:
            entry.keys = with_spelling(entry.keys, key)
        entry.unit, entry.is_certain = entry.unit or term.unit, entry.is_certain or term.is_distinct
        return True

    def _keys_inside(self, block: Block, written: str) -> list[Key]:
        """The one key in a title such as "Port (`server.port`)"."""
        if block.part is not Part.HEADING or not any(mark in written for mark in "`(（"):
            return []
        keys = keys_in(without_markup(written).text)
        offset = written.find(keys[0][0]) if len(keys) == 1 else -1
        return [Key(keys[0][0], block.start + offset, block.start + offset + len(keys[0][0]))] if offset >= 0 else []

    def _visit_text(self, block: Block) -> None:
        text = self.text
        label = label_at(text, block.start, block.end)
        term = None
        start = None if label else _MAY_START_WITH_KEY.match(text, block.start)
        if start and (not start["word"] or start["word"].islower() or may_state_default(text[block.start : block.end])):
            term = read_term(text, block.start, block.end)
        is_label = label or text.startswith(("Default", "默认"), block.start)
        self._leave(block.depth, (_Reach.ALL, _Reach.LABELS) if is_label else (_Reach.ALL,))
        owner = self._owner()
        if owner and owner.keys and block.part is Part.ITEM:
            owner.statements += read_choice(text, block)
        if label and label[0] is Label.EXAMPLE and block.part is Part.ITEM:
            self._scopes.append(_Scope(block.depth, block.start, "", None))
        elif term and self._starts_entry(block, term):
            return
        elif not label and _LONE_BOLD_LINE.fullmatch(text, block.start, block.end):
            self._leave(block.depth, ())
        else:
            self._describe(block, label, is_about_other=bool(term and term.is_distinct and term.is_marked))

    def _starts_entry(self, block: Block, term: Term) -> bool:
        owner, name = self._owner(), term.keys[0].name
        is_item, is_alone = block.part is Part.ITEM, term.sequel in (Sequel.NOTHING, Sequel.LINE_END)
        is_code = self.text.find("`", block.start, term.keys[0].start) >= 0
        has_owner = bool(owner and owner.is_certain)
        if owner and has_owner and not is_item and name in owner.names:
            return False
        if owner and starts_with_property(self.text, block):
            return False
        if not _reads_as_term(term, is_item, is_code, has_owner):
            return False
        if not is_item or (self._scopes and self._scopes[-1].reach is _Reach.LABELS):
            self._leave(block.depth, ())
        is_certain = term.is_distinct or (is_code and not has_owner and term.sequel is not Sequel.NOTHING)
        traits = Trait.LOOSE if term.sequel is Sequel.WORDS else 0
        entry = Entry(term.keys, self._qualifiers(), is_certain, term.unit, traits)
        parent = self._owner()
        reach = _Reach.NONE
        if not is_item and term.sequel is not Sequel.WORDS and not (parent and parent.is_certain):
            reach = _Reach.ALL if is_alone else _Reach.LABELS
        elif is_item and term.sequel is Sequel.NOTHING and term.is_distinct and not (parent and parent.is_certain):
            reach = _Reach.LABELS
        entry.statements += read_typed_default(self.text, term.end, block.end)
        self._enter(block, block.depth, name, entry, reach)
        if term.sequel is not Sequel.NOTHING:
            entry.description = block.start if term.sequel is Sequel.WORDS else term.end, block.end
        self._describe(block, None, is_about_other=False)
        return True

    def _describe(self, block: Block, label: tuple[Label, int] | None, is_about_other: bool) -> None:
        written = self.text[block.start : block.end]
        statements = stated_defaults(written)
        owner = self._owner()
        if self._scopes and not owner:
            return
        if owner:
            if (":" in written or "：" in written) and (owner.keys or len(written) < 600):
                read_properties(owner, self.text, block.start, block.end)
            if label and label[0] is Label.DEFAULT and not self.text[label[1] : block.end].strip(" :"):
                self._awaits_default = owner
            if not owner.description and (not label or label[0] is Label.DESCRIPTION):
                owner.description = label[1] if label else block.start, block.end
        if not statements:
            return
        statements = shifted(statements, block.start)
        if owner and not owner.keys and any(each.directness == Directness.LABEL for each in statements):
            self._name_after_title(owner)
        own = []
        if owner:
            own = [each for each in statements if is_own(self.text, owner, self._scopes[-1].start, block, each)]
            if is_about_other and not any(name in written[:200] for name in owner.names):
                own = [each for each in own if each.directness == Directness.LABEL]
            owner.statements += own
        others = [each for each in statements if each not in own]
        if owner and owner.is_certain and not may_be_a_topic(owner):
            others = [each for each in others if each.subject]
        self.claims += loose_claims(self.outline, block, others, self._qualifiers())

    def _name_after_title(self, entry: Entry) -> None:
        """A section that labels a default describes a setting, even if its title spells the name in words."""
        scope = self._scopes[-1]
        if _NAME_IN_WORDS.fullmatch(scope.title) and self.text.startswith(scope.title, scope.start):
            entry.keys = [Key(scope.title, scope.start, scope.start + len(scope.title))]


def _reads_as_term(term: Term, is_item: bool, is_code: bool, has_owner: bool) -> bool:
    """Whether a paragraph or item describes the key that it starts with. Below another key, that takes more."""
    name = term.keys[0].name
    is_plainly_a_key = term.is_marked or "_" in name
    if term.sequel is Sequel.WORDS:
        return term.is_distinct and is_plainly_a_key and (is_item or not has_owner)
    if term.sequel is not Sequel.SEPARATOR and not is_item and not is_plainly_a_key:
        return False
    return term.is_distinct or is_code or (name.islower() if has_owner else term.is_marked or is_item)


def _names_key_despite_words(term: Term, title: str, is_heading: bool) -> bool:
    """ "max_size 最大长度" and "port number" name a key; "GitHub login" and "Getting started" do not."""
    name = term.keys[0].name
    rest = title.partition(name)[2].split()
    if not is_heading:
        return term.is_distinct or term.is_marked or (name.islower() and len(rest) == 1)
    return term.is_distinct and (term.is_marked or name[0].islower() or "_" in name) and not "".join(rest).isascii()
