"""Settings in a doc's code blocks: examples, annotated config files and pasted `--help` output."""

import re

from ctx_lsp.extract.docs.entries import Entry, shifted
from ctx_lsp.extract.docs.outline import Block, Outline
from ctx_lsp.extract.docs.terms import Key, read_term
from ctx_lsp.extract.prose.defaults import labelled_defaults, may_state_default, stated_defaults
from ctx_lsp.extract.prose.names import is_compound
from ctx_lsp.model.facts import Claim, Form, Trait

MAX_EXAMPLES_IN_BLOCK = 40
_NAME = r"[A-Za-z][A-Za-z0-9_.-]{1,80}+"
_ASSIGNMENT = re.compile(
    rf"""^[ \t]*+(?:export[ ]|-e[ ]|-[ ]|ENV[ ]|\$[ ]|(?P<macro>\#define[ ]++))?"?(?P<name>{_NAME})"?
    (?(macro)[ \t]|(?:[ \t]*+=|:[ \t]))[ \t]*+
    (?P<value>"[^"\n]{{0,120}}+"|'[^'\n]{{0,120}}+'|\[[^\[\]\n]{{0,120}}+\]|[\w./:@%+-]{{1,120}}+)
    (?=[,;]?[ \t]*+(?:$|\#|//|\\$)|(?<![:,])[ ][a-z./])""",
    re.VERBOSE | re.MULTILINE,
)
_LINE = re.compile(
    rf"""^(?P<indent>[ \t]*+)(?:
      (?P<flag>--?[A-Za-z][^\n]*+(?:\n\n?(?P=indent)[ \t]++(?!--?[A-Za-z])\S[^\n]*+)*+)
    | \[(?P<table>{_NAME})\][ \t]*+$
    | (?P<off>[\#;](?={_NAME}[ ]?[=:])|\[[ ]|-[ ]|export[ ]|\#define[ ]++)?"?(?P<name>{_NAME})"?
      (?:[ \t]*+[=:]|(?<=[A-Z\d])[ \t])(?P<rest>[^\n]*+)(?P<below>(?:\n(?P=indent)[\#;][ ]{{3}}[^\n]*+)*+)
    | (?P<comment>(?:\#|//|;|/?\*)[^\n]*+)
    | [^\n]*+)""",
    re.VERBOSE | re.MULTILINE,
)
_POINTS_AT_THE_VALUE = re.compile(
    r"[Dd]efault(?: value)?(?::| is)? (?:as )?(?:shown|below|follows)|默认值?如下"
    r"|[ \t](?:#|//) ?\(?(?:[Dd]efault|默认值?)\)?$"
)
_TRAILING_COMMENT = re.compile(r"\s(?:#|//|/\*|;|\|(?= default))")


def code_claims(outline: Outline, block: Block, qualifiers: tuple[str, ...], examples_left: int) -> list[Claim]:
    text, claims = outline.text, []
    room = min(examples_left, MAX_EXAMPLES_IN_BLOCK)
    for found in _ASSIGNMENT.finditer(text, block.start, block.end) if room > 0 else ():
        if _is_setting(found["name"], found["value"]):
            spans = outline.span(*found.span("name")), outline.span(*found.span("value"))
            claims.append(Claim(found["name"], Form.EXAMPLE, spans[0], found["value"], spans[1], qualifiers))
            if len(claims) == room:
                break
    if may_state_default(text[block.start : block.end]):
        claims += [claim for entry in _annotated_entries(text, block, qualifiers) for claim in entry.claims(outline)]
    return claims


def _is_setting(name: str, value: str) -> bool:
    """Assigning one variable to another is a program, not an example of a setting."""
    is_key = is_compound(name) or (name.isupper() and len(name) > 3) or ("-" in name and name.islower())
    is_variable = not name.isupper() and value[0].isalpha() and ("_" in value or "." in value)
    return is_key and not is_variable and not name.startswith(("self.", "this."))


def _annotated_entries(text: str, block: Block, qualifiers: tuple[str, ...]) -> list[Entry]:
    entries = []
    parents: list[tuple[int, str]] = []
    comment_start = None
    for line in _LINE.finditer(text, block.start, block.end):
        if line["comment"]:
            comment_start = line.start() if comment_start is None else comment_start
            continue
        keys, annotation, trailing = [], (0, 0), None
        if line["table"]:
            parents = [(-1, line["table"])]
        elif line["flag"] and (term := read_term(text, *line.span("flag"))):
            keys, annotation, parents = term.keys, (term.end, line.end()), []
        elif line["name"]:
            parents = [parent for parent in parents[:16] if parent[0] < len(line["indent"])]
            if trailing := _TRAILING_COMMENT.search(text, *line.span("rest")):
                annotation = trailing.start(), line.end()
            elif line["below"]:  # A comment that is indented under a key is about that key.
                annotation = line.span("below")
            elif comment_start is not None and line["rest"].strip(" {["):
                annotation = comment_start, line.start()
            keys = [Key(line["name"], *line.span("name"))]
        statements = shifted(stated_defaults(text[annotation[0] : annotation[1]]), annotation[0])
        if not statements and line["name"] and _POINTS_AT_THE_VALUE.search(text, *annotation):
            start, end = line.span("rest")
            statements = shifted(labelled_defaults(text[start : trailing.start() if trailing else end]), start)
        if statements:
            traits = 0 if line["flag"] else Trait.LOOSE
            entry = Entry(keys, (*qualifiers, *[name for _, name in parents]), False, "", traits, annotation)
            entry.statements = statements
            entries.append(entry)
        if line["name"] and not line["rest"].strip(" {"):
            parents.append((len(line["indent"]), line["name"]))
        comment_start = None
    return entries
