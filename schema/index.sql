-- The facts of each file. A region's or claim's id is (file id << 16) | its place in the file.

-- One row. `generation` changes with every commit that can change an answer; `complete` is 1 after a whole pass.
-- `remains` is described in ctx_lsp/store/erasing.py.
CREATE TABLE state (
  generation INTEGER NOT NULL,
  complete INTEGER NOT NULL,
  scopes_for TEXT NOT NULL,
  remains INTEGER NOT NULL
);
INSERT INTO state VALUES (random(), 0, '', 0);

-- `namespace` is the one in the ids that the SQL views show.
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO meta VALUES ('namespace', 'local');

-- Every file that was looked at, as it was then. One without a row in `files` was skipped, and `problem` says why.
CREATE TABLE sources (
  path TEXT PRIMARY KEY,
  reading TEXT NOT NULL,
  stamp TEXT NOT NULL,
  checksum INTEGER,
  problem TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE files (
  id INTEGER PRIMARY KEY,
  path TEXT NOT NULL UNIQUE,
  format TEXT NOT NULL,
  type TEXT NOT NULL,
  purpose TEXT NOT NULL,
  scope TEXT NOT NULL,
  hash TEXT NOT NULL,
  problems TEXT NOT NULL,
  is_ascii INTEGER NOT NULL
);
CREATE INDEX files_by_hash ON files (hash);

-- Compressed, with secrets masked.
CREATE TABLE texts (id INTEGER PRIMARY KEY, text BLOB NOT NULL);

-- `type` is empty where it is the file's. `tags` has one a line. The file's own region comes first and has no name.
-- Read the last three columns: those that they are made from only keep the rows short.
CREATE TABLE regions (
  id INTEGER PRIMARY KEY,
  short_kind NOT NULL,
  name TEXT NOT NULL,
  qualifier TEXT,
  whole_name TEXT,
  line INTEGER NOT NULL,
  end_line INTEGER NOT NULL,
  name_line INTEGER NOT NULL,
  name_column INTEGER NOT NULL,
  type TEXT NOT NULL,
  tags TEXT NOT NULL,
  checksum INTEGER NOT NULL,
  kind TEXT AS (
    CASE short_kind WHEN 0 THEN 'method' WHEN 1 THEN 'function' WHEN 2 THEN 'field' WHEN 3 THEN 'key'
    WHEN 4 THEN 'table' WHEN 5 THEN 'chunk' ELSE short_kind END
  ),
  qualified_name TEXT AS (coalesce(whole_name, qualifier || name)),
  version TEXT AS (printf('%08x', checksum + 0x80000000))
);

-- `qualifiers` and `aliases` are JSON arrays.
CREATE TABLE claims (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  form TEXT NOT NULL,
  name_line INTEGER NOT NULL,
  name_column INTEGER NOT NULL,
  name_end_line INTEGER NOT NULL,
  name_end_column INTEGER NOT NULL,
  value TEXT,
  value_line INTEGER,
  value_column INTEGER,
  value_end_line INTEGER,
  value_end_column INTEGER,
  qualifiers TEXT NOT NULL,
  unit TEXT NOT NULL,
  note TEXT NOT NULL,
  aliases TEXT NOT NULL,
  traits INTEGER NOT NULL
);

CREATE TABLE claim_terms (term TEXT NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (term, id)) WITHOUT ROWID;

-- A file's references, as compressed JSON, under the file's id. The link tables hold what is looked up of them.
CREATE TABLE refs (id INTEGER PRIMARY KEY, packed BLOB NOT NULL);

-- The facts of the files' earlier texts, newest last, so that coming back to a branch parses nothing.
CREATE TABLE retired (id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, path TEXT NOT NULL, facts BLOB NOT NULL);
CREATE INDEX retired_by_path ON retired (path);
