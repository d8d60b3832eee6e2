"""Search beside the plain design: one FTS5 table of the same contexts, with `ORDER BY rank`."""

import random
import sqlite3
from contextlib import closing
from math import ceil

from benchmarks.generated import VOCABULARY, write_components
from benchmarks.harness import p95, ratio, scratch, timed
from ctx_lsp.analysis.search.engine import search
from ctx_lsp.store.fulltext import divide_lines
from ctx_lsp.workspace import Workspace

SIZES = (100_000, 217_000)
QUERIES = 300
_SAMPLE_COMPONENTS = 20


def _mixed_queries():
    """One or two words each. A word is among the 20 commonest, the next 500 or the rest, with equal chances."""
    draw = random.Random(4)
    bands = (VOCABULARY[:20], VOCABULARY[20:520], VOCABULARY[520:])
    return [" ".join(draw.choice(draw.choice(bands)) for _ in range(draw.randint(1, 2))) for _ in range(QUERIES)]


def _plain_rows(snapshot):
    for file in snapshot.files():
        lines, regions = snapshot.lines(file.path), snapshot.regions(file.path)
        for region, parts in zip(regions, divide_lines([(each.line, each.end_line) for each in regions]), strict=True):
            yield region.name or file.path, "\n".join(line for part in parts for line in lines[part])


def _compare(workspace, file):
    with closing(sqlite3.connect(file)) as plain:
        plain.execute("CREATE VIRTUAL TABLE plain USING fts5(name, body)")
        with plain, workspace.snapshot() as snapshot:
            plain.executemany("INSERT INTO plain VALUES (?, ?)", _plain_rows(snapshot))

        def ours(query):
            with workspace.snapshot() as snapshot:
                search(snapshot, query)

        def theirs(query):
            plain.execute("SELECT * FROM plain WHERE plain MATCH ? ORDER BY rank LIMIT 10", (query,)).fetchall()

        times = [(timed(ours, query), timed(theirs, query)) for query in _mixed_queries()]
        return [p95(each) for each in zip(*times, strict=True)]


def beside_plain_fts():
    with scratch() as root, Workspace(write_components(root, _SAMPLE_COMPONENTS)) as workspace:
        workspace.refresh()
        written = _SAMPLE_COMPONENTS
        for size in SIZES:
            wanted = ceil(size * written / sum(workspace.status().contexts.values()))
            write_components(root, wanted, first=written)
            written = wanted
            workspace.refresh()
            times = _compare(workspace, root.parent / f"plain-{size}.db")
            yield ratio(f"search p95 at {size:,} contexts / plain FTS5", *times, 1)
