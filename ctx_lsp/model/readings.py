"""What reading a text tells about an edit of it."""

from typing import NamedTuple

from ctx_lsp.model.facts import Claim, Span


class Reading(NamedTuple):
    claims: tuple[Claim, ...]
    faults: int
    """How often the reader, or the format's own parser, objects."""
    enclosed_lines: frozenset[int]
    """Lines that start inside a string or another value. Only those of claims are sure to be listed."""
    shared: tuple[Span, ...]
    """Text that also stands for other keys: a YAML node that an alias repeats."""
