"""The kinds of value. None stands for one that cannot be evaluated."""

from dataclasses import dataclass, field

from ctx_lsp.text.values.amounts import Amount, divided
from ctx_lsp.text.values.units import Unit, shared_meanings


@dataclass(frozen=True, slots=True)
class Number:
    amount: Amount
    unit: Unit | None = None
    digits: str = field(default="", compare=False)
    """As written, where the amount alone would lose something: `0027`, `3.10`, `+49`. Octal is given as `027`."""
    is_quoted: bool = field(default=False, compare=False)

    @property
    def is_padded(self) -> bool:
        return self.digits[:1] == "0" and self.digits.isdecimal()

    @property
    def is_octal(self) -> bool:
        return self.is_padded and int(self.digits) != self.amount

    @property
    def readings(self) -> "tuple[Number, ...]":
        """Text such as `027` is decimal or octal, as the program that reads it chooses."""
        if self.is_padded and max(self.digits) < "8" and (octal := int(self.digits, 8)) != self.amount:
            return self, Number(octal, self.unit)
        return (self,)

    def to(self, unit: Unit | None) -> "Number":
        """Converted where both units measure the same thing, and unchanged otherwise."""
        if self.unit is None or unit is None or unit == self.unit or not (shared := shared_meanings(self.unit, unit)):
            return self
        own, other = shared[0]
        return Number(divided(self.amount * own.factor, other.factor), unit)


@dataclass(frozen=True, slots=True)
class Flag:
    on: bool


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    exact: str = field(default="", compare=False)
    """With the spaces and quotes inside its own quotes, which `text` is without."""


@dataclass(frozen=True, slots=True)
class Member:
    """A member of an enumeration, which docs spell by its name or by its value."""

    name: str
    value: "Value | None" = None


@dataclass(frozen=True, slots=True)
class Items:
    items: "tuple[Value, ...]"


@dataclass(frozen=True, slots=True)
class Unset:
    """Null, or the empty string."""

    word: str = field(default="not set", compare=False)
    """How to show it: `none` may be one of a setting's choices."""


Value = Number | Flag | Text | Member | Items | Unset
