"""Helm, Jinja and ERB templates, made readable as the format that they generate."""

import re

_ACTION = r"\{\{(?:[^{}]|\{(?!\{)|\}(?!\})){0,2000}+\}\}+|\{%(?:[^%]|%(?!\})){0,2000}+%\}|<%(?:[^%]|%(?!>)){0,2000}+%>"
_ACTIONS = re.compile(f"(?:(?:{_ACTION})[ \t]*+)++")
_COMMENT = re.compile(
    r"""\{\#(?<![$"']\{\#)(?:[^\#{]|\#(?!\})|\{(?!\#))*+\#\}
    | \{\{-?[ ]?/\*(?:[^*/]|\*(?!/)|/(?!\*))*+\*/[ ]?-?\}\}
    | <%\#(?:[^%]|%(?![>\#]))*+%>""",
    re.VERBOSE,
)
_VISIBLE = re.compile(r"[^\n]")
_STATEMENT = re.compile(r"\{%|<%(?!=)|\{\{-?\s*(?:if|else|end|range|with|define|/\*|\$\w+\s*:?=)")


def without_template_comments(text: str) -> str:
    """The same offsets, with spaces for what renders as nothing."""
    if "{#" not in text and "<%#" not in text and ("{{" not in text or "/*" not in text):
        return text
    return _COMMENT.sub(lambda comment: _VISIBLE.sub(" ", comment[0]), text)


def without_templates(text: str) -> str:
    """The same offsets, with spaces for a line of actions and a plain word for an action inside a line.

    No-break and ideographic spaces, which come with pasted text, become spaces. Clean text is returned as it is.
    """
    if "\xa0" in text or "\u3000" in text:
        text = text.replace("\xa0", " ").replace("\u3000", " ")
    if not _has_actions(text):
        return text
    parts: list[str] = []
    done = 0
    for action in _ACTIONS.finditer(text):
        start, end = action.span()
        before = text[max(0, start - 200) : start].rpartition("\n")[2]
        is_alone = not before.strip() and text[end : end + 1] in ("\n", "")
        written = action[0].rstrip(" \t")
        if is_alone or (not before.strip() and _STATEMENT.match(written)):
            filler = _VISIBLE.sub(" ", written)
        else:
            filler = "x" * len(written)
        parts += text[done:start], filler
        done = start + len(written)
    return "".join([*parts, text[done:]]) if parts else text


def has_control_flow(text: str) -> bool:
    """A template with branches or includes need not be well-formed until it is rendered."""
    return _has_actions(text) and bool(_STATEMENT.search(text) or re.search(r"\{\{-|\|\s*n?indent\b", text))


def _has_actions(text: str) -> bool:
    return "{{" in text or "{%" in text or "<%" in text
