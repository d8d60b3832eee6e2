-- The facts of each file. A region's, claim's or reference's id is (file id << 16) | its place in the file.

CREATE TABLE files (
  id INTEGER PRIMARY KEY,
  path TEXT NOT NULL UNIQUE,
  format TEXT NOT NULL,
  type TEXT NOT NULL,
  purpose TEXT NOT NULL,
  scope TEXT NOT NULL,
  hash TEXT NOT NULL,
  problems TEXT NOT NULL
);

-- Compressed, with secrets masked.
CREATE TABLE texts (id INTEGER PRIMARY KEY, text BLOB NOT NULL);

CREATE TABLE regions (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  qualified_name TEXT NOT NULL,
  line INTEGER NOT NULL,
  end_line INTEGER NOT NULL,
  name_line INTEGER NOT NULL,
  name_column INTEGER NOT NULL,
  type TEXT NOT NULL,
  tags TEXT NOT NULL,
  version TEXT NOT NULL
);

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

CREATE TABLE claim_terms (id INTEGER NOT NULL, term TEXT NOT NULL, PRIMARY KEY (term, id)) WITHOUT ROWID;

CREATE TABLE refs (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  target TEXT NOT NULL,
  line INTEGER NOT NULL,
  detail TEXT NOT NULL
);
