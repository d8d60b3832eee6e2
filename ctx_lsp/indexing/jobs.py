"""The work that is done in worker processes."""

import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

from ctx_lsp.extract.code.earlier_tree import editing
from ctx_lsp.indexing.reading import Skipped, check_size, decode, masked_text, read_regular_file, record_of
from ctx_lsp.indexing.tasks import Access, Parsed, Task
from ctx_lsp.indexing.worker_main import cpu_limit
from ctx_lsp.model.files import COMMIT_PREFIX
from ctx_lsp.store.batch import Batch
from ctx_lsp.store.connection import connect
from ctx_lsp.store.erasing import may_cut_a_secret
from ctx_lsp.store.known_facts import KnownFacts, known_facts_in
from ctx_lsp.store.records import load_record


def prepare_batch(root: Path, database: Path, facts_from: Path, tasks: list[Task]) -> bytes:
    """The rows that bring these files up to date."""
    batch = Batch()
    with closing(connect(database)) as index, known_facts_in(facts_from) as known:
        index.execute("BEGIN")
        for task in tasks:
            with cpu_limit():
                _prepare(root, index, known if task.may_be_known or facts_from != database else None, task, batch)
    return batch.packed()


def _prepare(root: Path, index: sqlite3.Connection, known: KnownFacts | None, task: Task, batch: Batch) -> None:
    source, made, exists = task.source, None, task.access is not None
    if task.access and not source.problem:
        try:
            if task.access is Access.LOG and task.content is None:
                from ctx_lsp.indexing.logs import read_log_text

                text = read_log_text(root / source.path, task.encoding)
            else:
                data = read_regular_file(root / source.path) if task.content is None else task.content
                source = source._replace(checksum=zlib.crc32(data))
                text, problem = decode(data, task.encoding)
                source = source._replace(problem=problem)
            format = "commit" if source.path.startswith(COMMIT_PREFIX) else task.format
            made = record_of(*masked_text(source.path, text, task.access, format), known)
        except Skipped as cause:
            source = source._replace(problem=str(cause))
        except FileNotFoundError:
            exists = False
        except OSError as error:
            source = source._replace(problem=f"it cannot be read: {error.strerror}", checksum=None)
    if task.is_stored:
        batch.remove(task.file_id, old := load_record(index, task.file_id))
        if made and may_cut_a_secret(old, made[0]):
            batch.erase_earlier_texts(source.path)
    if made:
        record, hash = made
        batch.add(task.file_id, record._replace(info=record.info._replace(scope=task.scope)), hash)
    if exists:
        batch.put_source(source)
    else:
        batch.drop_source(source.path)


def parse_unsaved(
    database: Path, path: str, content: str | bytes, access: Access, encoding: str, format: str
) -> Parsed:
    """What saving `content` would put into the index."""
    try:
        # An editor can send half of a surrogate pair, which no file can hold.
        data = content.encode("utf-8", "replace") if isinstance(content, str) else content
        check_size(len(data))
        with cpu_limit(), editing(), known_facts_in(database) as known:
            text, _ = decode(data, "utf-8" if isinstance(content, str) else encoding)
            return Parsed(*record_of(*masked_text(path, text, access, format), known))
    except Skipped as cause:
        return Parsed(None, problem=str(cause))
