"""`${NAME}` and its kin, as a shell and as Spring read them."""

import re

from ctx_lsp.model.environments import Parts, Placeholder, Source

_SHELL = re.compile(
    r"\$(?:(?P<dollar>\$)|(?P<bare>[A-Za-z_]\w*)|\{(?P<name>[A-Za-z_]\w*)(?P<operator>:?[-+?]|(?=\}))|[{(])|\}"
)
_SPRING = re.compile(r"\$\{(?P<name>[^:{}$]+)(?P<operator>:|(?=\}))|\$\{|[{}]")
_MAX_DEPTH = 16


def with_shell_placeholders(source: Source) -> Source:
    return _with_parts(source, _SHELL) if "$" in (source.value or "") else source


def with_spring_placeholders(source: Source) -> Source:
    value = source.value or ""
    if re.search(r"#\{|\\\$\{|\$\{random\.", value) or re.search(r"(?<![\w@])@[\w.-]+@", value):
        return source.doubted("it is worked out when the program is built or started")
    return _with_parts(source, _SPRING) if "${" in value else source


def _with_parts(source: Source, pattern: re.Pattern[str]) -> Source:
    try:
        return source._replace(parts=_parts(source.value or "", 0, pattern, 0)[0])
    except ValueError:
        return source.doubted("its placeholder is not understood")


def _parts(text: str, position: int, pattern: re.Pattern[str], depth: int) -> tuple[Parts, int]:
    """Up to the brace that closes the placeholder around them, or at the top to the end."""
    parts: list[str | Placeholder] = []
    braces = 0
    while found := pattern.search(text, position):
        parts.append(text[position : found.start()])
        position, groups = found.end(), found.groupdict()
        if found[0] == "}" and depth and not braces:
            return tuple(filter(None, parts)), position
        if found[0] in ("{", "}"):
            braces = max(0, braces + (1 if found[0] == "{" else -1))
            parts.append(found[0])
        elif groups.get("dollar"):
            parts.append("$")
        elif groups.get("bare"):
            parts.append(Placeholder(found["bare"]))
        elif found["name"] and depth < _MAX_DEPTH:
            word, position = _parts(text, position, pattern, depth + 1)
            operator = {":": "-", "?": "", ":?": ""}.get(found["operator"], found["operator"])
            parts.append(Placeholder(found["name"].strip(), operator, word if operator else ()))
        else:
            raise ValueError(text)
    if depth:
        raise ValueError(text)
    return tuple(filter(None, (*parts, text[position:]))), len(text)
