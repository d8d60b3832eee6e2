-- What search and workspace symbols look up. Every id and rowid is that of a row of `regions` and `contexts`.

-- Each line is indexed once, in its innermost context; `path` is filled for a file's own context.
-- The text is not stored here. camelCase is split and CJK text is cut into pairs before it is inserted.
CREATE VIRTUAL TABLE contexts_fts USING fts5(
  body, name, path, content = '', columnsize = 0, tokenize = 'porter unicode61 remove_diacritics 2'
);
INSERT INTO contexts_fts (contexts_fts, rank) VALUES ('hashsize', 16000000);
-- Merging the few large segments of a first build would only delay its end.
INSERT INTO contexts_fts (contexts_fts, rank) VALUES ('automerge', 16), ('crisismerge', 32);
CREATE VIRTUAL TABLE word_places USING fts5vocab(contexts_fts, instance);

-- Under the id of a file's own context: the characters of each context's `body`, without spaces, as two bytes
-- each, the high one first; and their sum.
CREATE TABLE file_lengths (id INTEGER PRIMARY KEY, length INTEGER NOT NULL, of_contexts BLOB NOT NULL);

-- The types and functions that the contexts of code without a grammar declare. `key` is as in `symbols`.
CREATE TABLE declarations (
  key TEXT NOT NULL,
  id INTEGER NOT NULL,
  name TEXT NOT NULL,
  kind TEXT NOT NULL,
  PRIMARY KEY (key, id, name, kind)
) WITHOUT ROWID;

-- `key` is a name without case and separators, `spelling` a short hash of the name as written.
-- `rank` puts the likelier definitions first, and orders the rest by a hash of their path.
CREATE TABLE symbols (
  key TEXT NOT NULL,
  rank INTEGER NOT NULL,
  id INTEGER NOT NULL,
  spelling INTEGER NOT NULL,
  PRIMARY KEY (key, rank, id)
) WITHOUT ROWID;

-- The words and the initials of each name that has several words.
CREATE VIRTUAL TABLE symbol_words USING fts5(
  words, content = '', columnsize = 0, detail = none, tokenize = "ascii tokenchars '_'"
);
