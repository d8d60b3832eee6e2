"""Texts that name their secrets once for many values: tables, and Kubernetes' secrets."""

import re
from collections.abc import Iterable, Iterator

from ctx_lsp.text.secrets.expressions import literals
from ctx_lsp.text.secrets.extents import entry
from ctx_lsp.text.secrets.names import Sensitivity, sensitivity_of
from ctx_lsp.text.secrets.values import Belonging, Value, secret_part

_Row = list[Value]
_HEAD_LENGTH = 2000
_INSERT = re.compile(rb"into [^\s(]{1,100}+\s*+\(([^()]{1,2000}+)\)\s*+values\s*+(?=\()")
_SQL_CELL = re.compile(
    r"""[(,]\s*+(?:[NE]?'((?:[^'\\]|\\.|'')*+)'|"([^"]*+)"|(\d++)|\w++\('([^']*+)'(?:[^()]|\([^()]*+\))*+\)
        |(?:[^,()]|\([^()]*+\))*+())\s*+(?=[,)])""",
    re.VERBOSE,
)
_NEXT_SQL_ROW = re.compile(r"\)\s*+,\s*+(?=\()")
_RULE = re.compile(r"\n\|?[ :]*+-++[ :]*+\|[-|: ]*+(?=\n)")
_PIPED_ROWS = re.compile(r"(?:\n[^\n|]*+\|.*)*+")
_PIPED_CELL = re.compile(r"(?:^|\|)[ `*]*+((?:[^|`* \n]|[`* ]++(?![|\n]|$))*+)", re.MULTILINE)
_CSV_HEADER = re.compile(r"""(?:"?[\w .-]{1,60}+"?([,;\t]))++"?[\w .-]{1,60}+"?\n""")
_KIND_SECRET = re.compile(r"""kind"?:[ ]*+["']?Secret\b""")
_NEXT_OBJECT = re.compile(r"\n(?:---|```)")
_SECRET_DATA = re.compile(r"""^([ ]*+)(?:data|stringData):[ ]*+|"(?:data|stringData)"[ ]*+:[ ]*+""", re.MULTILINE)


def tabled_secrets(text: str, lowered: bytes, format: str, names: range) -> Iterator[tuple[int, int]]:
    """`names` reaches from the first secret name in the text to the last."""
    named = [*_sql_rows(text, lowered, names)]
    if format in ("yaml", "json", "markdown", "text") and text.find("Secret", names.start, names.stop) >= 0:
        named += [("password", value) for value in _kubernetes_data(text)]
    if format == "markdown":
        named += _piped_rows(text)
    if format == "text":
        named += _csv_rows(text)
    return filter(None, (secret_part(text, value, name) for name, value in named))


def _by_column(names: list[str], rows: Iterable[_Row]) -> Iterator[tuple[str, Value]]:
    names = [name.strip('`"[] \n') for name in names]
    if columns := [index for index, name in enumerate(names) if sensitivity_of(name) >= Sensitivity.LOGIN]:
        yield from ((names[index], row[index]) for row in rows for index in columns if index < len(row))


def _cell(found: re.Match[str], place: Belonging) -> Value:
    return Value(*found.span(found.lastindex or 0), place)


def _sql_rows(text: str, lowered: bytes, names: range) -> Iterator[tuple[str, Value]]:
    def rows(position: int) -> Iterator[_Row]:
        row = []
        while found := _SQL_CELL.match(text, position):
            row.append(_cell(found, Belonging.CODE))
            position = found.end()
            if text[position] == ")":
                yield row
                row, position = [], more.end() if (more := _NEXT_SQL_ROW.match(text, position)) else len(text)

    for insert in _INSERT.finditer(lowered, max(0, names.start - _HEAD_LENGTH), names.stop + _HEAD_LENGTH):
        yield from _by_column(text[insert.start(1) : insert.end(1)].split(","), rows(insert.end()))


def _lines(text: str, start: int, end: int, cell: re.Pattern[str], place: Belonging) -> Iterator[_Row]:
    for line in re.compile(".+").finditer(text, start, end):
        yield [_cell(found, place) for found in cell.finditer(text, *line.span())]


def _piped_rows(text: str) -> Iterator[tuple[str, Value]]:
    done = 0
    for rule in _RULE.finditer(text):
        if rule.start() >= done and (body := _PIPED_ROWS.match(text, rule.end())):
            header = _PIPED_CELL.findall(text[text.rfind("\n", 0, rule.start()) + 1 : rule.start()])
            yield from _by_column(header, _lines(text, *body.span(), _PIPED_CELL, Belonging.PROSE))
            done = body.end()


def _csv_rows(text: str) -> Iterator[tuple[str, Value]]:
    if header := _CSV_HEADER.match(text, 0, _HEAD_LENGTH):
        cell = re.compile(rf'(?:^|{header[1]})(?:"((?:[^"]|"")*+)"|([^{header[1]}]*+))', re.MULTILINE)
        yield from _by_column(header[0].split(header[1]), _lines(text, header.end(), len(text), cell, Belonging.CONFIG))


def _kubernetes_data(text: str) -> Iterator[Value]:
    end = 0
    for kind in _KIND_SECRET.finditer(text):
        if kind.start() >= end:
            start = max(text.rfind("\n---", end, kind.start()), text.rfind("\n```", end, kind.start()), end)
            end = found.start() if (found := _NEXT_OBJECT.search(text, kind.end())) else len(text)
            for data in _SECRET_DATA.finditer(text, start, end):
                if data[1] is None:
                    yield from literals(text, "json", data.end(), Belonging.CONFIG, Belonging.CONFIG)
                else:
                    yield from entry(text, "yaml", data.end(), len(data[1]), Belonging.CONFIG)
