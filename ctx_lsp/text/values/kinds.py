"""The kinds of value. None stands for one that cannot be evaluated."""

from dataclasses import dataclass, field

from ctx_lsp.text.values.units import Unit


@dataclass(frozen=True, slots=True)
class Number:
    amount: float
    unit: Unit | None = None

    def to(self, unit: Unit | None) -> "Number":
        """Converted where both units measure the same thing, and unchanged otherwise."""
        if self.unit is None or unit is None or unit.dimension != self.unit.dimension:
            return self
        return Number(float(f"{self.amount * self.unit.factor / unit.factor:.15g}"), unit)


@dataclass(frozen=True, slots=True)
class Flag:
    on: bool


@dataclass(frozen=True, slots=True)
class Text:
    text: str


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
