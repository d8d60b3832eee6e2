"""Tells a commented-out setting from prose."""

import re

from ctx_lsp.extract.config.tree import Node, Outline, Token, token_at
from ctx_lsp.model.facts import Form

_SETTING = re.compile(
    r"""(?:[#;!]++|//++)(?P<gap>[ \t]*+)(?P<dash>-[ ])?(?:export[ \t]++)?
        (?P<quote>["']?)(?P<key>[^\W\d][\w.\-/\[\]]*+)(?P=quote)
        (?:[ \t]*+(?P<separator>=(?![=>])|:(?!//))[ \t]*+|[ \t]++|$)
        (?P<value>"(?:[^"\\\n]|\\.)*+"(?=[ \t,;]*+(?:[#;]|//|$))|(?:[^ \t\n]|[ \t]++(?![#;]|//|$))*+)
        [ \t,;]*+(?P<remark>.*)""",
    re.VERBOSE,
)
_LABELS = re.compile(
    r"""notes?|todo|fixme|xxx|hack|nb|see|refs?|references?|docs?|examples?|e\.?g\.?|i\.e\.?|defaults?|usage|warning
    |important|authors?|copyright|licen[cs]e|spdx-.*|coding|vim?|noqa|nosec|pragma|yamllint|yaml-language-server
    |renovate|ctx-lsp|zizmor|checkov|syntax|escape|true|false|yes|no|on|off|https?|since|deprecated|hint|tip|valid
    |options|values|range|units?|required|optional|from|link|todos|or|and""",
    re.IGNORECASE | re.VERBOSE,
)
_WORD = r"""(?:"[^"]*+"|'[^']*+'|[^\s"',，。；：（]++)"""
_SIMPLE_VALUE = re.compile(rf"{_WORD}*+(?:,[ \t]?{_WORD}++)*+|\[.*\]|\{{.*\}}|\$\{{.*\}}|-?[\d.]++ ?[A-Za-z]{{1,12}}")
_LITERAL = re.compile(r"""-?\d[\w.:%/]*+|true|false|yes|no|on|off|["'].*|[.~]?/\S*+|\w++://\S++""", re.IGNORECASE)
_COMPOUND_KEY = re.compile(r"[A-Za-z0-9][_.-][A-Za-z0-9]|[a-z][A-Z]")
_UNFINISHED_SENTENCE = re.compile(r"[^\W\d]{2,} [^\W\d]+,?$")


def commented_setting(outline: Outline, start: int, end: int, separators: str) -> Node | None:
    """The setting in a comment that has a line to itself. If there is none, the comment is recorded as prose.

    `separators` holds what the format allows after a key: `=`, `:`, or a space.
    """
    text = outline.text
    found = _SETTING.match(text, start, end) if end - start < 1000 else None
    if found is None or not _is_setting(found, separators):
        outline.comments.append((start, end))
        return None
    value_end = found.end("value") - found["value"].endswith((",", ";"))
    value = token_at(text, found.start("value"), value_end)
    node = Node(Token(found["key"], *found.span("key")), value if value.text else None, form=Form.COMMENTED)
    node.start, node.end = start, max(node.end, value_end)
    if found["remark"]:
        outline.comments.append(found.span("remark"))
    return node


def _is_setting(found: re.Match[str], separators: str) -> bool:
    key, separator, value = found["key"], found["separator"] or " ", found["value"].rstrip(",;")
    if found["dash"] and separators != ":":
        return False
    if separator not in separators or _LABELS.fullmatch(key) or key[-1] in ".-/" or value.startswith(","):
        return False
    is_compound = bool(_COMPOUND_KEY.search(key))
    if not key.isascii() and not (separator == "=" and _LITERAL.fullmatch(value)):
        return False
    if separator == " ":
        return _is_directive(found, value, is_compound)
    if separator == ":" and not found["quote"]:
        if key[0].isupper() and "_" not in key and "." not in key and not (is_compound and _LITERAL.fullmatch(value)):
            return False
        if not value.isascii() and value.strip("•") and not _LITERAL.fullmatch(value):
            return False
    if _SIMPLE_VALUE.fullmatch(value):
        return not (value.endswith(".") and value[-2:-1].isalnum()) and (bool(value) or is_compound or not found["gap"])
    is_tight = found.end("key") + 1 == found.start("value")
    return separator == "=" and (not found["gap"] or (is_tight and is_compound and value.count(" ") < 3))


def _is_directive(found: re.Match[str], value: str, is_compound: bool) -> bool:
    """`key value` looks like any two words, so it needs more signs than the other styles."""
    words = value.split()
    if not found["gap"]:
        if not words:
            return is_compound
        if value.endswith(".") or len(words) > 4:
            return False
        return is_compound or (found["key"].islower() and len(words) == 1) or bool(_LITERAL.fullmatch(words[0]))
    if not words or value.endswith((".", ":", ")")) or not (is_compound or found["key"].islower()):
        return False
    if _UNFINISHED_SENTENCE.search(found.string, max(0, found.start() - 40), max(0, found.start() - 1)):
        return is_compound and len(words) == 1 and bool(_LITERAL.fullmatch(value))
    return all(_LITERAL.fullmatch(word) for word in words) or (len(words) == 1 and is_compound)
