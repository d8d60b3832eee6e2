"""Defaults that doc comments and help texts state."""

import re

from ctx_lsp.extract.code.claims.code_file import CodeFile, Range
from ctx_lsp.extract.code.claims.vocabulary import is_telling_key
from ctx_lsp.extract.prose.defaults import stated_defaults
from ctx_lsp.extract.prose.ownership import own_defaults
from ctx_lsp.model.facts import Form, Kind, Region, Trait

MENTIONS_A_DEFAULT = re.compile("efault|默认|缺省".encode())
_ACCESSOR = re.compile(r"(?:[sS]et|[wW]ith)(?:_|(?=[A-Z]))(\w+)")
_HOLDS_A_VALUE = (Kind.FIELD, Kind.CONSTANT, Kind.VARIABLE, Kind.MACRO)


def add_stated_defaults(code: CodeFile, name: Range, text: Range, written: str, traits: int = 0) -> None:
    if not MENTIONS_A_DEFAULT.search(code.source, *text):
        return
    prose = code.text(text)
    for stated in own_defaults([written], stated_defaults(prose)):
        if stated.form != Form.DOCUMENTED:
            continue
        start = text[0] + len(prose[: stated.start].encode())
        value = (start, start + len(prose[stated.start : stated.end].encode()))
        own = traits | (Trait.CONDITIONAL if stated.conditional else 0)
        code.add(Form.DOCUMENTED, name, value, written=written, note=stated.sentence, unit=stated.unit, traits=own)


def read_doc_comments(code: CodeFile) -> None:
    comments = [node for node in code.nodes("comment") if MENTIONS_A_DEFAULT.search(code.source, *node.byte_range)]
    if not comments:
        return
    described = [region for region in code.regions if _described_name(region)]
    on_line = {region.name_line: region for region in described}
    above = {line: region for region in described for line in range(region.line, region.name_line)}
    keys = {claim.name_span.line: claim.value or "" for claim in code.claims.values() if claim.form == Form.CONSTANT}
    texts: dict[Range, Region] = {}  # The comments above a definition are read once, as one text.
    for node in comments:
        line = node.start_point[0] + 1
        if region := on_line.get(line):
            texts[node.byte_range] = region
        elif region := above.get(line):
            texts[code.line_start(region.line), code.line_start(region.name_line)] = region
    for text, region in texts.items():
        start = code.line_start(region.name_line) + len(
            code.parsed.lines[region.name_line - 1][: region.name_column - 1].encode()
        )
        # The comment on a constant that holds a key is about that key.
        key = keys.get(region.name_line, "").strip("\"'")
        written = key if is_telling_key(key) else _described_name(region)
        add_stated_defaults(code, (start, start + len(region.name.encode())), text, written)


def _described_name(region: Region) -> str:
    if region.kind in _HOLDS_A_VALUE:
        return region.name
    accessor = _ACCESSOR.fullmatch(region.name) if region.kind in (Kind.METHOD, Kind.FUNCTION) else None
    return accessor[1] if accessor else ""
