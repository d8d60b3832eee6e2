"""All that one place in a doc says about its keys, and the claims that follow."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ctx_lsp.extract.docs.outline import Cell, Outline
from ctx_lsp.extract.docs.terms import Key
from ctx_lsp.extract.prose.defaults import StatedDefault, is_plain_number
from ctx_lsp.extract.prose.markup import as_one_line, without_markup
from ctx_lsp.extract.prose.names import is_file_name
from ctx_lsp.extract.prose.ownership import own_defaults
from ctx_lsp.extract.prose.sentences import first_sentence
from ctx_lsp.extract.prose.units import stated_unit
from ctx_lsp.model.facts import Claim, Form, Trait

_DESCRIPTION_REACH = 500
_SHARED = re.compile(r"\b(?:both|all|each)\b|[均都]", re.IGNORECASE)


@dataclass
class Entry:
    keys: list[Key]
    qualifiers: tuple[str, ...]
    is_certain: bool
    """Whether the place surely describes a key. If not, only a stated default makes a claim."""
    unit: str = ""
    traits: int = 0
    description: Cell | None = None
    statements: list[StatedDefault] = field(default_factory=list)
    """With offsets into the outline's text."""

    @property
    def names(self) -> list[str]:
        return [name for key in self.keys for name in (key.name, *key.aliases)]

    def claims(self, outline: Outline) -> Iterator[Claim]:
        if not self.statements and not (self.is_certain and self.description):
            return
        start, end = self.description or (0, 0)
        description = without_markup(outline.text[start : min(end, start + _DESCRIPTION_REACH)]).text.lstrip(
            " :：-–—`*"
        )
        summary = as_one_line(first_sentence(description.lstrip()))
        for key in [key for key in self.keys if len(key.name) > 1]:
            claim = Claim(
                key.name, Form.DOCUMENTED, outline.span(key.start, key.end), None, None,
                self.qualifiers, self.unit, summary, key.aliases, self.traits,
            )  # fmt: skip
            own = own_defaults((key.name, *key.aliases), self._statements_for_one_key()) if self.statements else []
            if not any(statement.form in (Form.DOCUMENTED, Form.LISTED) for statement in own):
                if not self.is_certain or is_file_name(key.name):
                    continue
                yield claim
            for statement in own:
                unit = statement.unit
                if not unit and is_plain_number(statement.value):
                    unit = self.unit or stated_unit(description)
                yield with_statement(claim, statement._replace(unit=unit), outline)

    def _statements_for_one_key(self) -> list[StatedDefault]:
        """Where keys share a description, a default must name its key or say that it holds for all."""
        return [
            each for each in self.statements if len(self.keys) == 1 or each.subject or _SHARED.search(each.sentence)
        ]


def with_statement(claim: Claim, statement: StatedDefault, outline: Outline) -> Claim:
    return claim._replace(
        form=statement.form,
        value=statement.value,
        value_span=outline.span(statement.start, statement.end),
        unit=statement.unit,
        note=statement.sentence or claim.note,
        traits=int(claim.traits | (Trait.CONDITIONAL if statement.conditional else 0)),
    )


def shifted(statements: Sequence[StatedDefault], offset: int) -> list[StatedDefault]:
    return [each._replace(start=each.start + offset, end=each.end + offset) for each in statements]
