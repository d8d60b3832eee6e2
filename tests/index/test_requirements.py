import sqlite3

import pytest

from ctx_lsp.model.errors import UserError


def test_an_old_sqlite_is_named(project, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.31.1")
    with pytest.raises(UserError, match=r"SQLite 3\.31\.1, but 3\.35"):
        project.workspace()


def test_an_sqlite_without_full_text_search_is_named(project, monkeypatch):
    class WithoutFts5(sqlite3.Connection):
        def execute(self, statement):
            return super().execute(statement.replace("fts5", "absent"))

    monkeypatch.setattr(sqlite3, "connect", WithoutFts5)
    with pytest.raises(UserError, match="without FTS5"):
        project.workspace()
