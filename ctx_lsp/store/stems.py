"""The stem under which the full-text index holds a word. SQLite is asked, so the two cannot differ."""

import sqlite3
import threading
from functools import cache, lru_cache

_LOCK = threading.Lock()


@cache
def _stemmer() -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", check_same_thread=False)
    connection.executescript(
        "CREATE VIRTUAL TABLE text USING fts5(word, content = '', tokenize = 'porter unicode61 remove_diacritics 2');"
        "CREATE VIRTUAL TABLE stems USING fts5vocab(text, row)"
    )
    return connection


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    with _LOCK:
        connection = _stemmer()
        try:
            connection.execute("INSERT INTO text VALUES (?)", (word,))
            row = connection.execute("SELECT term FROM stems").fetchone()
        finally:
            connection.rollback()
    return str(row[0]) if row else word
