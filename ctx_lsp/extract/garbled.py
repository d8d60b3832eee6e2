"""Values in a text that was decoded in the wrong encoding."""

import re

from ctx_lsp.model.facts import Claim, Facts

# Besides the replacement character, the bytes of another encoding spell two-byte letters of UTF-8 by chance.
_GARBLED = re.compile("[\x80-\u07ff\ufffd]")
_GARBLED_UNIT = re.compile(f"[ `]{{0,2}}{_GARBLED.pattern}")


def without_garbled_values(facts: Facts, text: str) -> Facts:
    """The keys stay known, and nothing is compared with what their values seem to be."""
    lines = text.split("\n")

    def is_garbled(claim: Claim) -> bool:
        span = claim.value_span
        loses_its_unit = span and _GARBLED_UNIT.match(lines[span.end_line - 1], span.end_column - 1)
        return bool(loses_its_unit or _GARBLED.search(claim.value or ""))

    claims = [claim._replace(value=None, value_span=None) if is_garbled(claim) else claim for claim in facts.claims]
    return facts._replace(claims=tuple(claims))
