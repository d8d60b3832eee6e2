"""What the index holds, and what it could not read."""

import sqlite3
from collections.abc import Mapping

from ctx_lsp.extract.formats import CODE_READER, FORMATS, describe_file
from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.files import FileRecord, Problem, Purpose
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.records import split_lines
from ctx_lsp.text.purposes import purpose_of

BINARY = "binary"
_NEVER_COMPARED = (Purpose.VENDORED, Purpose.DATA, Purpose.TEST, Purpose.HISTORY, Purpose.TOOLING)
_ALSO_VIDEO = (".ts", ".mts")


def count_files(connection: sqlite3.Connection) -> int:
    return int(connection.execute("SELECT count(*) FROM files WHERE format != 'commit'").fetchone()[0])


def count_contexts(connection: sqlite3.Connection) -> dict[str, int]:
    query = f"""
        SELECT iif(regions.type = '', files.type, regions.type), count(*)
        FROM regions JOIN files ON files.id = regions.id >> {ORDINAL_BITS} GROUP BY 1"""
    return {type.value: 0 for type in ContextType} | dict(connection.execute(query))


def skipped_files(connection: sqlite3.Connection) -> list[Problem]:
    query = "SELECT path, problem FROM sources WHERE problem != '' AND path NOT IN (SELECT path FROM files)"
    return sorted(map(Problem._make, connection.execute(query)))


def _damage(connection: sqlite3.Connection) -> list[tuple[str, Problem]]:
    """Each with its file's format."""
    query = """
        SELECT format, path, problems FROM files WHERE problems != ''
        UNION ALL SELECT format, path, problem FROM sources CROSS JOIN files USING (path) WHERE problem != ''"""
    rows = connection.execute(query)
    return [(format, Problem(path, message)) for format, path, column in rows for message in split_lines(column)]


def damaged_files(connection: sqlite3.Connection) -> list[Problem]:
    return sorted(problem for _, problem in _damage(connection))


def config_problems(
    connection: sqlite3.Connection, buffers: Mapping[str, FileRecord | None], skipped_buffers: Mapping[str, str]
) -> list[Problem]:
    def with_format(problem: Problem) -> tuple[str, Problem]:
        return describe_file(problem.path, "").format, problem

    saved = [*_damage(connection), *map(with_format, skipped_files(connection))]
    found = [(format, problem) for format, problem in saved if problem.path not in buffers]
    found += [with_format(Problem(path, cause)) for path, cause in skipped_buffers.items()]
    for info, _, facts in filter(None, buffers.values()):
        found += [(info.format, Problem(info.path, message)) for message in facts.problems]
    return sorted(problem for format, problem in found if _may_hide_a_conflict(format, problem))


def _may_hide_a_conflict(format: str, problem: Problem) -> bool:
    type, reader, _ = FORMATS[format]
    is_compared = purpose_of(problem.path) not in _NEVER_COMPARED
    if type is ContextType.CONFIG or problem.path.endswith("/"):  # A folder may hold anything.
        return is_compared or not problem.message.endswith("not compared")
    is_video = problem.message == BINARY and problem.path.lower().endswith(_ALSO_VIDEO)
    if is_video or problem.message.startswith("minified"):
        return False
    states_values = reader == CODE_READER or reader.startswith("docs.")
    return states_values and is_compared
