-- Links are joined at query time from rows that each follow from one file. Every id is that of a row of `regions`.

-- A reference (`item`) seeks several keys, of which the lowest `rank` that something offers decides.
-- `key` is a hash. `way`, `reach` and `cut` are described in ctx_lsp/extract/links/keys.py.
CREATE TABLE link_seeks (
  key INTEGER NOT NULL,
  id INTEGER NOT NULL,
  item INTEGER NOT NULL,
  rank INTEGER NOT NULL,
  way INTEGER NOT NULL,
  line INTEGER NOT NULL,
  PRIMARY KEY (key, id, item, rank)
) WITHOUT ROWID;

CREATE TABLE link_offers (
  key INTEGER NOT NULL,
  id INTEGER NOT NULL,
  reach INTEGER NOT NULL,
  cut INTEGER NOT NULL,
  PRIMARY KEY (key, id)
) WITHOUT ROWID;

-- The names in each section of a doc. `Port.open()` has the qualifier `Port` and the name `open`.
CREATE TABLE link_mentions (
  name TEXT NOT NULL,
  id INTEGER NOT NULL,
  qualifier TEXT NOT NULL,
  line INTEGER NOT NULL,
  PRIMARY KEY (name, id, qualifier)
) WITHOUT ROWID;

-- Here `id` only tells the descriptor: id >> 16.
CREATE TABLE declared_links (
  id INTEGER PRIMARY KEY,
  line INTEGER NOT NULL,
  source_path TEXT NOT NULL,
  source_name TEXT NOT NULL,
  target_path TEXT NOT NULL,
  target_name TEXT NOT NULL,
  type TEXT NOT NULL,
  reason TEXT NOT NULL
);
CREATE INDEX declared_sources ON declared_links (source_path);
CREATE INDEX declared_targets ON declared_links (target_path);

CREATE TABLE commit_subjects (id INTEGER PRIMARY KEY, subject TEXT NOT NULL, date TEXT NOT NULL);

-- A JSON list of the settings that a context states, as `name` or `name:value`.
CREATE TABLE value_tags (id INTEGER PRIMARY KEY, tags TEXT NOT NULL);
