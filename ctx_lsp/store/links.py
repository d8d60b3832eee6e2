"""The rows from which links are joined: what each file seeks, offers, names and declares."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from ctx_lsp.extract.commit import author_and_date
from ctx_lsp.extract.links.declared import declared_links
from ctx_lsp.extract.links.keys import Way
from ctx_lsp.extract.links.matching import offers_of, seeks_of
from ctx_lsp.model.facts import ContextType, ReferenceKind
from ctx_lsp.model.files import FileRecord
from ctx_lsp.store import tags
from ctx_lsp.store.derived import DerivedTable
from ctx_lsp.text.regions import RegionIndex

Rows = Iterator[tuple[Any, ...]]
_STEP_SEPARATOR = re.compile(r"\.|::|->|#")


@lru_cache(maxsize=16384)
def key_hash(key: str) -> int:
    """Six bytes, which SQLite stores as such: a tenth of the keys' length."""
    return int.from_bytes(blake2b(key.encode("utf-8", "replace"), digest_size=6).digest(), signed=True)


def split_mention(target: str) -> tuple[str, str]:
    """The step before the last, or "", and the last: `uart::Port.open()` gives `Port` and `open`."""
    steps = ["", *_STEP_SEPARATOR.split(target.removesuffix("()"))]
    return steps[-2], steps[-1]


def _offer_rows(record: FileRecord) -> Rows:
    rows = {(offer.ordinal, key_hash(offer.key)): (int(offer.reach), offer.cut) for offer in offers_of(record)}
    return (key + rest for key, rest in rows.items())


def _seek_rows(record: FileRecord) -> Rows:
    index = None
    for item, seek in enumerate(seeks_of(record.info, record.facts.references)):
        ordinal = 0
        if seek.way >= Way.PATH:
            index = index or RegionIndex(record.facts.regions)
            ordinal = index.ordinal_at(seek.line)
        for rank, key in enumerate(seek.keys):
            yield ordinal, key_hash(key), item, rank, int(seek.way), seek.line


def mention_rows(record: FileRecord) -> list[tuple[int, str, str, int]]:
    """What each section of a doc names: the section's ordinal, the name, its qualifier and its first line."""
    if record.info.type != ContextType.DOCUMENTATION or not record.facts.references:
        return []
    index = RegionIndex(record.facts.regions)
    lines: dict[tuple[int, str, str], int] = {}
    for kind, target, line, _ in record.facts.references:
        if kind == ReferenceKind.MENTION:
            qualifier, name = split_mention(target)
            lines.setdefault((index.ordinal_at(line), name, qualifier), line)
    return [(*key, line) for key, line in lines.items()]


def _declared_rows(record: FileRecord) -> Rows:
    if record.info.format == "descriptor":
        for ordinal, (line, link) in enumerate(declared_links(record.info.path, record.facts.references)):
            yield ordinal, line, *link


def _commit_rows(record: FileRecord) -> Rows:
    if record.info.type == ContextType.COMMIT:
        yield 0, record.text.partition("\n")[0], author_and_date(record.text)[1]


def _table(name: str, columns: str, rows: Callable[[FileRecord], Iterable[tuple[Any, ...]]]) -> DerivedTable:
    names = columns.split()
    return DerivedTable(
        f"INSERT INTO {name} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})",
        f"DELETE FROM {name} WHERE {' AND '.join(f'{column} = ?' for column in names)}",
        rows,
    )


TABLES = (
    _table("link_offers", "id key reach cut", _offer_rows),
    _table("link_seeks", "id key item rank way line", _seek_rows),
    _table("link_mentions", "id name qualifier line", mention_rows),
    _table("declared_links", "id line source_path source_name target_path target_name type reason", _declared_rows),
    _table("commit_subjects", "id subject date", _commit_rows),
    _table("value_tags", "id tags", lambda record: tags.value_tags(record).items()),
)
