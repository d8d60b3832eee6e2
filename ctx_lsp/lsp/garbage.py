"""Looks for cycles of garbage between questions. Cached answers hold none, and the search would slow a hover."""

import gc

_YOUNG_OBJECTS, _AT_THE_LATEST = 2_000, 30_000
_ROUNDS_BEFORE_A_FULL_ONE = 500
"""That takes as long as thirty hovers."""


def collect_rarely() -> None:
    """From now on, and never among the imported modules."""
    gc.freeze()
    gc.set_threshold(_AT_THE_LATEST, 0, _ROUNDS_BEFORE_A_FULL_ONE)
    gc.enable()


def collect_if_due() -> None:
    young, _, rounds = gc.get_count()
    if young > _YOUNG_OBJECTS:
        gc.collect(1 if rounds < _ROUNDS_BEFORE_A_FULL_ONE else 2)
