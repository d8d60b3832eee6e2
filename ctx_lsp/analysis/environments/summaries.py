"""A setting's values in a few words: "70 in prod · 55 in staging · 40 elsewhere"."""

from collections.abc import Callable, Sequence

from ctx_lsp.model.environments import DEFAULT, InForce, Source

_MOST_VALUES, _MOST_NAMES = 4, 3


def shown(winner: Source, as_code: Callable[[str], str] = str) -> str:
    return "unknown" if winner.doubt else "not set" if winner.value is None else as_code(winner.value or '""')


def _is_telling(in_force: InForce) -> bool:
    """It says little that the base files leave a value open, or that a missing file might set any name."""
    return not in_force.winner.doubt or (bool(in_force.winner.name) and in_force.environment != DEFAULT)


def summary(
    in_force: Sequence[InForce],
    current: str = "",
    as_code: Callable[[str], str] = str,
    as_name: Callable[[str], str] = str,
) -> str:
    """Empty where they are all the same. The current environment comes first, and then the commonest value."""
    groups: dict[tuple[str | None, bool], dict[str, InForce]] = {}
    for each in in_force:
        groups.setdefault((each.winner.value, bool(each.winner.doubt)), {}).setdefault(each.environment, each)

    def place(group: dict[str, InForce]) -> tuple[bool, bool, int]:
        return current not in group, DEFAULT in group and len(group) <= _MOST_NAMES + 1, -len(group)

    ordered = sorted(groups.values(), key=place)
    telling = [group for group in ordered if any(map(_is_telling, group.values()))]
    if len(telling) < 2 and all(DEFAULT in each or len(each) > _MOST_NAMES for each in telling):
        return ""

    def named(each: InForce) -> str:
        has_others = sum(each.environment in group for group in ordered) > 1
        return as_name(f"{each.environment} ({each.target})" if has_others else each.environment)

    is_whole = len(ordered) <= _MOST_VALUES + 1
    parts = []
    for group in ordered[: None if is_whole else _MOST_VALUES]:
        members = sorted(group.values(), key=lambda each: (each.environment != current, each.environment != DEFAULT))
        if group is ordered[-1] and [each for each in ordered if DEFAULT in each] == [group] and current not in group:
            where = "elsewhere"
        elif len(members) <= _MOST_NAMES:
            where = f"in {', '.join(map(named, members))}"
        else:
            where = f"in {named(members[0])} and {len(members) - 1:,} more"
        parts.append(f"{shown(members[0].winner, as_code)} {where}")
    return " · ".join(parts + [f"{len(ordered) - _MOST_VALUES} more values"] * (not is_whole))
