"""A key's new name, as each of its places would spell it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ctx_lsp.model.errors import UserError
from ctx_lsp.text.key_paths import SEPARATOR, Steps, is_variable, letters_of, path_of, split_key
from ctx_lsp.text.words import split_identifier

CAMEL = ""
"""As the gap between words."""


def gap_of(names: Iterable[str]) -> str | None:
    """What most of these names have between their words. None if each is one word."""
    steps = (step for name in names for step in split_key(name) if not is_variable(step))
    gaps = Counter(
        found[0] for step in steps if (found := re.search(r"(?<=[^\W_])[-_](?=[^\W_])|(?<=[a-z\d])(?=[A-Z])", step))
    )
    return min(gaps, key=lambda gap: (-gaps[gap], gap)) if gaps else None


def in_the_style_of(old: str, new: str, gap: str) -> str:
    """One step. `gap` stands between its words where `old` is a single word."""
    words = split_identifier(new)
    if is_variable(old):
        return ("_" if "_" in old or gap != CAMEL else "").join(words).upper()
    gap = own if (own := gap_of([old])) is not None else CAMEL if old[0].isupper() else gap
    if gap == CAMEL:
        words = (words[0], *map(str.capitalize, words[1:]))
    styled = gap.join(words)
    return styled[0].upper() + styled[1:] if old[0].isupper() else styled


def steps_from_variable(old: Steps, variable: str, gap: str) -> Steps:
    """The key that a variable's new name stands for. The steps that it still starts and ends with stay."""
    if len(parts := split_key(variable)) == len(old):
        return tuple(
            step if letters_of(step) == letters_of(part) else in_the_style_of(step, part, gap)
            for step, part in zip(old, parts, strict=True)
        )
    words, first, last = list(split_identifier(variable)), 0, len(old)
    while last - first > 1 and (count := _count_spelling(words[:-1], old[first])):
        words, first = words[count:], first + 1
    while last - first > 1 and (count := _count_spelling([word[::-1] for word in words[:0:-1]], old[last - 1][::-1])):
        words, last = words[:-count], last - 1
    if last - first > 1:
        raise UserError(f"{variable} does not show where the steps of {'.'.join(old)} end; rename it where it has them")
    return (*old[:first], in_the_style_of(old[first], "_".join(words), gap), *old[last:])


def _count_spelling(words: Sequence[str], step: str) -> int:
    """How many of the first words spell the step, or 0."""
    return next((count for count in range(1, len(words) + 1) if "".join(words[:count]) == letters_of(step)), 0)


def respelled(written: str, old: Steps, new: Steps) -> str | None:
    """`written` has the last steps of `old`, or all. None if the change is in a section that it leaves out."""
    parts = SEPARATOR.split(written)
    steps, separators = parts[::2], parts[1::2]
    if letters_of(written) == letters_of("".join(old)):
        if len(steps) != len(old) or len(old) != len(new):
            return _as_a_whole(written, old, new, separators)
    elif len(old) != len(new) or path_of(old[: -len(steps)]) != path_of(new[: -len(steps)]):
        return None
    parts[::2] = map(_step, steps, old[-len(steps) :], new[-len(steps) :])
    return "".join(parts)


def _step(written: str, old: str, new: str) -> str:
    if old == new or written == old:
        return written if old == new else new
    is_joined = len(split_identifier(written)) < len(split_identifier(old))
    gap = gap_of([new])
    styled = in_the_style_of(written, new, "_" if gap is None else gap)
    return styled.replace("_", "").replace("-", "") if is_joined else styled


def _as_a_whole(written: str, old: Steps, new: Steps, separators: list[str]) -> str:
    """For a spelling with other steps than the key's: a variable, or a name that gains or loses one."""
    if separators or written == old[0]:
        like = split_key(written)[-1]
        steps = (step if like == old[-1] else in_the_style_of(like, step, "_") for step in new)
        return (separators[0] if separators else ".").join(steps)
    if len(split_identifier(written)) == len(old) < len(split_identifier(".".join(old))):
        new = path_of(new)  # Spring's `SHOP_HOLDTIME`.
    return in_the_style_of(written, "_".join(new), "_")
