"""Tables of settings, and tables of the properties of one setting."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ctx_lsp.extract.docs.entries import Entry, shifted
from ctx_lsp.extract.docs.labels import Label, label_named
from ctx_lsp.extract.docs.outline import Cell, Outline, Row
from ctx_lsp.extract.docs.properties import add_spellings
from ctx_lsp.extract.docs.terms import ALIAS_LABEL, Key, Sequel, read_term, with_spelling
from ctx_lsp.extract.prose.defaults import StatedDefault, labelled_defaults, stated_defaults
from ctx_lsp.extract.prose.markup import plain_title
from ctx_lsp.extract.prose.names import same_key
from ctx_lsp.extract.prose.units import UNIT, stated_unit, unit_alone
from ctx_lsp.extract.prose.wordings import Directness
from ctx_lsp.model.facts import Form, Trait

_KEY_HEADER = re.compile(
    r"name|key|option|param|propert|setting|\bvar|\benv|flag|field|config|arg|attr|directive|macro|define|symbol|\bcli\b"
    r"|\bprops?\b|input|short|long|alias|switch|command.line|参数|配置|名|属性|变量|字段|选项|宏|键",
    re.IGNORECASE,
)
_FORMER_HEADER = re.compile(r"\b(?:old|previous|former|before|legacy|deprecated)\b|旧|原", re.IGNORECASE)
_DEFAULT_HEADER = re.compile(
    r"(?:\w++\s)?defaults?(?:\s(?:values?|to))?(?:\s?(?:\(.*\)|(?:in|on|for|if|when)\s.*|\W++))?|def\.?"
    r"|(?:required|type)\s?(?:/|or|and|&)\s?default|initial(?:\svalue)?|.{0,4}(?:默认|缺省|初始)值?(?:\s?[(（].*)?",
    re.IGNORECASE,
)
_MAX_READINGS = 16
_FEWEST_LISTED, _MOST_LISTED = 5, 200
_LISTED_NUMBER = re.compile(rf"[`*]*+(?:(?:GP)?IO ?|GP)?(0x[\da-fA-F]++|-?\d++(?:\.\d++)?(?: ?{UNIT})?)[`*]*+")
_LISTED_NAME = re.compile(r"[`*]*+([A-Za-z][\w.-]++(?: \w++){0,3})[`*]*+\s*+(?:$|[(（/])")
_ALIAS_LABEL = re.compile(rf"{ALIAS_LABEL}|(?i:name)")
_TRAILING_VALUE = re.compile(rf"\((-?\d++(?:\.\d++)?(?: ?{UNIT})?|true|false)(?: [a-z/]{{1,5}})?\)\.?\Z")


class _Columns:
    def __init__(self, headers: list[str]) -> None:
        self.headers = headers
        self.labels = [
            None if _FORMER_HEADER.search(header) else
            Label.DEFAULT if _DEFAULT_HEADER.fullmatch(header) else label_named(header)
            for header in headers
        ]  # fmt: skip
        self.defaults = self.labelled(Label.DEFAULT)
        self.descriptions = self.labelled(Label.DESCRIPTION)
        free = [index for index, label in enumerate(self.labels) if label is None or headers[index].endswith("ies")]
        free += [0] if headers[0].lower() == "options" else []
        free = [index for index in sorted(free) if not _FORMER_HEADER.search(headers[index])]
        self.named_keys = [index for index in free if _KEY_HEADER.search(headers[index])]
        self.keys = self.named_keys or [index for index in free if index < 2]
        self.descriptions = (
            self.descriptions or [index for index in free if index not in (self.named_keys or self.keys[:1])][-1:]
        )

    def labelled(self, label: Label) -> list[int]:
        return [index for index, each in enumerate(self.labels) if each is label]


def table_entries(
    outline: Outline, rows: Sequence[Row], qualifiers: tuple[str, ...], owner: Entry | None
) -> list[Entry]:
    """An entry for each row that describes a key. A table of properties adds to `owner` instead."""
    text = outline.text
    if not rows or not rows[0]:
        return []
    if len(rows[0]) == 2 and len(rows) < 16:
        titles = [_plain(text, row[0]) if len(row) == 2 else "" for row in rows]
        if any(label_named(title) is Label.DEFAULT for title in titles) and not _lists_keys(titles):
            if owner:
                _add_properties(text, owner, list(zip(titles, [row[-1] for row in rows if row], strict=False)))
            return []
    columns = _Columns([_plain(text, cell) for cell in rows[0]])
    if columns.defaults and not columns.named_keys and len(rows) == 2 and owner and owner.keys:
        _add_properties(text, owner, list(zip(columns.headers, rows[1], strict=False)))
        return []
    fitted = [row if len(row) <= len(rows[0]) else _fitted(outline, row, columns) for row in rows[1:]]
    entries = [_row_entry(text, row, columns, qualifiers) for row in fitted if row]
    return [entry for entry in entries if entry] + _listed_numbers(text, rows, columns, qualifiers)


def _listed_numbers(text: str, rows: Sequence[Row], columns: _Columns, qualifiers: tuple[str, ...]) -> list[Entry]:
    """Columns of numbers under any header, as in a table of wiring. The code shows whether they are its values."""
    whole = [row for row in rows[1:] if len(row) == len(rows[0])]
    entries = []
    for index, header in enumerate(columns.headers if len(whole) >= _FEWEST_LISTED and not columns.defaults else ()):
        numbers = [(row, found) for row in whole if (found := _LISTED_NUMBER.fullmatch(text, *row[index]))]
        if len(numbers) < max(_FEWEST_LISTED, len(whole) / 2) or columns.labels[index] is Label.BOUND:
            continue
        for row, number in numbers[:_MOST_LISTED]:
            names = (_LISTED_NAME.match(text, *cell) for cell in row[:index] + row[index + 1 :])
            if name := next((each for each in names if each and not _LISTED_NUMBER.match(each[0])), None):
                value = StatedDefault(number[1], *number.span(1), "", "", "", Form.LISTED, False)
                key = Key(name[1], *name.span(1))
                entries.append(Entry([key], (*qualifiers, header), False, stated_unit(header), statements=[value]))
    return entries


def _fitted(outline: Outline, row: Row, columns: _Columns) -> Row | None:
    """A `|` in a cell's text splits the cell. The row as it was meant, where only one reading gives a default."""
    text, width = outline.text, len(columns.headers)
    gaps = [text[left[1] : right[0]] for left, right in pairwise(row)]
    if any(gap.strip() != "|" for gap in gaps):
        return None
    extra = len(row) - width
    if gaps.count("|") == extra:  # The bars between cells have spaces around them, and these have none.
        edges = [index for index, gap in enumerate(gaps, 1) if gap != "|"]
        return [(row[first][0], row[after - 1][1]) for first, after in pairwise([0, *edges, len(row)])]
    readings = [
        [*row[:index], (row[index][0], row[index + extra][1]), *row[index + extra + 1 :]]
        for index in range(min(width, _MAX_READINGS))
        if index not in columns.defaults and index not in (columns.named_keys or columns.keys[:1])
    ] + [row[:width]]
    by_default = {
        reading[index]: reading
        for reading in reversed(readings)
        for index in columns.defaults[:1]
        if _cell_defaults(text, reading[index])
    }
    if len(by_default) > 1:
        outline.report(
            row[0][0], "this row has more cells than its header, so its default is unclear; write \\| for a bar"
        )
        return None
    return next(iter(by_default.values()), readings[0])


def _lists_keys(titles: list[str]) -> bool:
    """Whether `default` in the first column is one of several keys or choices, not a label."""
    return 2 * sum(bool(label_named(title) or _ALIAS_LABEL.fullmatch(title)) for title in titles[1:]) < len(titles) - 1


def _add_properties(text: str, entry: Entry, properties: list[tuple[str, Cell]]) -> None:
    for title, (start, end) in properties:
        label = label_named(title)
        if label is Label.DEFAULT:
            entry.statements += _cell_defaults(text, (start, end))
        elif label is Label.UNIT:
            entry.unit = unit_alone(text[start:end])
        elif label is Label.DESCRIPTION:
            entry.description = start, end
        elif _ALIAS_LABEL.fullmatch(title):
            add_spellings(entry, text, start, end)


def _row_entry(text: str, row: Row, columns: _Columns, qualifiers: tuple[str, ...]) -> Entry | None:
    def cells(indexes: list[int]) -> list[Cell]:
        return [row[index] for index in indexes if index < len(row) and row[index][0] < row[index][1]]

    entry = _keyed_entry(text, row, columns, qualifiers)
    if not entry:
        return None
    descriptions = cells(columns.descriptions)
    entry.description = descriptions[0] if descriptions else None
    for cell in cells(columns.labelled(Label.UNIT)):
        entry.unit = unit_alone(text[cell[0] : cell[1]])
    for cell in cells(columns.defaults):
        entry.statements += _cell_defaults(text, cell)
        entry.unit = entry.unit or stated_unit(columns.headers[columns.defaults[0]])
    # A filled default cell has the last word, even if it only describes the value.
    if not any(text[start:end].strip("-–— `") for start, end in cells(columns.defaults)):
        for start, end in descriptions + cells(columns.labelled(Label.OTHER)):
            entry.statements += shifted(stated_defaults(text[start:end]), start)
    if not entry.statements and columns.named_keys and len(row) == 2 and descriptions:
        _add_trailing_value(text, entry, descriptions[0])
    for cell in cells(columns.labelled(Label.BOUND)):
        entry.statements += [each._replace(form=Form.BOUND) for each in _cell_defaults(text, cell)]
    return entry


def _keyed_entry(text: str, row: Row, columns: _Columns, qualifiers: tuple[str, ...]) -> Entry | None:
    """The first key column that holds a key names the entry, and later ones give its aliases."""
    entry: Entry | None = None
    for index in columns.keys:
        term = read_term(text, *row[index]) if index < len(row) and index not in columns.descriptions else None
        if not term or (term.sequel is Sequel.WORDS and not (term.is_marked and term.is_distinct)):
            continue
        name = term.keys[0].name
        is_listed = bool(columns.named_keys or columns.defaults)
        is_certain = term.is_distinct + term.is_marked + is_listed >= 2
        if not entry or (is_certain and not entry.is_certain and not entry.keys[0].name.islower()):
            is_certain = is_certain or bool(columns.defaults and columns.named_keys and name.islower())
            entry = Entry(term.keys, qualifiers, is_certain, term.unit or stated_unit(text[term.end : row[index][1]]))
        elif len(entry.keys) == 1 and (is_certain or name.isupper() or same_key(name, entry.keys[0].name)):
            for key in term.keys:
                entry.keys = with_spelling(entry.keys, key, is_alias=True)
    return entry


def _cell_defaults(text: str, cell: Cell) -> list[StatedDefault]:
    written = text[cell[0] : cell[1]]
    found = labelled_defaults(written) or stated_defaults(written)
    return shifted([each._replace(sentence="", directness=Directness.LABEL) for each in found], cell[0])


def _add_trailing_value(text: str, entry: Entry, description: Cell) -> None:
    """A list of parameters without a default column may end each description with the value in brackets."""
    found = _TRAILING_VALUE.search(text, max(description[0], description[1] - 40), description[1])
    if found:
        entry.statements.append(StatedDefault(found[1], *found.span(1), "", "", "", Form.DOCUMENTED, False))
        entry.traits |= Trait.LOOSE


def _plain(text: str, cell: Cell) -> str:
    return plain_title(text[cell[0] : min(cell[1], cell[0] + 200)])
