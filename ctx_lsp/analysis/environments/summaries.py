"""A setting's values in a few words: "70 in prod · 55 in staging · 40 elsewhere"."""

from collections import Counter
from collections.abc import Callable, Sequence

from ctx_lsp.model.environments import DEFAULT, InForce, Source

_MOST_VALUES, _MOST_NAMES = 4, 3


def shown(winner: Source, as_code: Callable[[str], str] = str) -> str:
    return "unknown" if winner.doubt else "not set" if winner.value is None else as_code(winner.value or '""')


def summary(in_force: Sequence[InForce], current: str = "", as_code: Callable[[str], str] = str) -> str:
    """Empty where they are all the same. The current environment comes first, and then the commonest value."""
    groups: dict[str, dict[str, None]] = {}
    outcomes = dict.fromkeys((each.environment, shown(each.winner, as_code)) for each in in_force)
    counts = Counter(environment for environment, _ in outcomes)
    for each in in_force:
        name = f"{each.environment} ({each.target})" if counts[each.environment] > 1 else each.environment
        groups.setdefault(shown(each.winner, as_code), {})[name] = None
    if len(groups) < 2 and (DEFAULT in counts or len(counts) > _MOST_NAMES or "unknown" in groups):
        return ""

    def place(value: str) -> tuple[bool, bool, int]:
        names = groups[value]
        return current not in names, DEFAULT in names and len(names) <= _MOST_NAMES + 1, -len(names)

    ordered = sorted(groups, key=place)
    is_whole = len(ordered) <= _MOST_VALUES + 1
    parts = [
        f"{value} elsewhere"
        if value == ordered[-1] and DEFAULT in groups[value] and current not in groups[value]
        else f"{value} in {_named(groups[value], current)}"
        for value in ordered[: None if is_whole else _MOST_VALUES]
    ]
    return " · ".join(parts + [f"{len(ordered) - _MOST_VALUES} more values"] * (not is_whole))


def _named(environments: dict[str, None], current: str) -> str:
    names = sorted(environments, key=lambda name: (name != current, name != DEFAULT))
    return ", ".join(names) if len(names) <= _MOST_NAMES else f"{names[0]} and {len(names) - 1:,} more"
