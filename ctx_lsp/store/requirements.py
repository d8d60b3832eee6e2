"""What the index needs of the SQLite that Python was built with."""

import sqlite3
from contextlib import closing

from ctx_lsp.model.errors import UserError

OLDEST_SQLITE = (3, 35)
"""The first with `AS MATERIALIZED`."""
_FEATURES = {"FTS5": "CREATE VIRTUAL TABLE probe USING fts5(word)", "JSON": "SELECT * FROM json_each('[]')"}
_REMEDY = "install ctx-lsp with a Python that brings its own, as `uv tool install --managed-python` does"


def require_capable_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        oldest = ".".join(map(str, OLDEST_SQLITE))
        raise UserError(f"this Python has SQLite {sqlite3.sqlite_version}, but {oldest} or later is needed; {_REMEDY}")
    with closing(sqlite3.connect(":memory:")) as connection:
        for feature, statement in _FEATURES.items():
            try:
                connection.execute(statement)
            except sqlite3.OperationalError as error:
                raise UserError(f"this Python's SQLite was built without {feature}; {_REMEDY}") from error
