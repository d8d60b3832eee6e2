"""`${SIZE:-1}` falls back on -1 for Spring, and on 1 for a shell, Compose, Logback and Log4j."""

import re

from ctx_lsp.model.facts import Claim, Facts, Form

_SPRING_FILE = re.compile(r"(?:^|/)(?:application|bootstrap)(?:-[^/]*)?\.ya?ml[^/]*$|\.properties[^/]*$", re.IGNORECASE)
_SHELL_FILE = re.compile(r"(?:logback|log4j|compose)[^/]*$", re.IGNORECASE)
_SPRING_SIGN = re.compile(
    r"""^spring[:.] | springframework\.org
    | \$\{ (?: [A-Z_][A-Z0-9_]*+:(?![-=?+\s]|\d++:) | [\w-]++\.[\w.-]++: )""",
    re.MULTILINE | re.VERBOSE,
)
_SHELL_SIGN = re.compile(r"\$\{[\w.]++:-[^\d.-]")
_FORMATS = ("yaml", "properties", "xml", "json", "toml", "ini")


def with_signed_fallbacks(path: str, format: str, text: str, facts: Facts) -> Facts:
    """Only the path can tell the two apart, so this follows extraction. `facts` may be those of either reading."""
    if format not in _FORMATS or ":-" not in text:
        return facts
    lines, operator = text.split("\n"), ":" if _is_spring(path, text) else ":-"

    def reread(claim: Claim) -> Claim:
        _, start, number, end = claim.name_span
        line, span = lines[number - 1], claim.value_span
        if claim.form != Form.READ or not span or not line.startswith(":-", end - 1) or line[start - 2] != "{":
            return claim
        span = span._replace(column=end + len(operator))
        return claim._replace(value=line[span.column - 1 : span.end_column - 1], value_span=span)

    return facts._replace(claims=tuple(map(reread, facts.claims)))


def _is_spring(path: str, text: str) -> bool:
    if _SHELL_FILE.search(path):
        return False
    return bool(_SPRING_FILE.search(path) or (_SPRING_SIGN.search(text) and not _SHELL_SIGN.search(text)))
