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

-- The views below are for people and scripts; docs/api.md describes them. `number` is the id of a row of `regions`.

CREATE VIEW contexts AS
SELECT
  regions.id AS number,
  'mcp://' || (SELECT value FROM meta WHERE key = 'namespace') || '/'
    || replace(replace(replace(replace(replace(replace(replace(
         path, '%', '%25'), '#', '%23'), '?', '%3F'), ' ', '%20'),
         char(9), '%09'), char(160), '%C2%A0'), char(12288), '%E3%80%80')
    || iif(qualified_name = '', '', '#')
    || replace(replace(replace(replace(replace(replace(
         qualified_name, '%', '%25'), '#', '%23'), ' ', '%20'),
         char(9), '%09'), char(160), '%C2%A0'), char(12288), '%E3%80%80') AS id,
  iif(regions.type = '', files.type, regions.type) AS type,
  iif(format = 'commit', 'commit', kind) AS kind,
  coalesce(subject, iif(kind = 'file', substr(path, length(rtrim(path, replace(path, '/', ''))) + 1), name)) AS name,
  qualified_name,
  iif(format = 'commit', NULL, path) AS path,
  line,
  end_line,
  version,
  iif(format = 'commit', 'git:' || substr(path, length('/commit/') + 1), path) AS source_uri,
  scope
FROM regions
JOIN files ON files.id = regions.id >> 16 AND regions.id BETWEEN files.id << 16 AND (files.id << 16) + 65535
LEFT JOIN commit_subjects ON commit_subjects.id = regions.id;

CREATE VIEW context_tags AS
SELECT contexts.id AS context_id, tag, number
FROM (
  SELECT id AS number, lower(name) AS tag FROM regions
  WHERE kind NOT IN ('file', 'chunk', 'commit', 'failure', 'section', 'described')
  UNION
  SELECT value_tags.id, value FROM value_tags, json_each(tags)
  UNION
  SELECT value_tags.id, substr(value, 1, instr(value || ':', ':') - 1) FROM value_tags, json_each(tags)
  UNION
  SELECT regions.id, value FROM regions, json_each('[' || replace(json_quote(tags), '\n', '","') || ']') WHERE tags != ''
)
JOIN contexts USING (number);

-- It applies the rules of ctx_lsp/analysis/graph/pointers.py, and links names only where equality leaves no doubt.
-- It sees neither the analysis of settings nor the files' text, so it differs from the commands:
--   code to config: only for a key of several words that is read as the config writes it, in any component
--   an imported Go package, C# namespace or Java wildcard: every file of it, used or not
--   a doc to a definition: only for a name of several words or with its owner, and with at most three definitions
--   a doc or test to a setting's places, and code through its imports: absent
--   a CI failure: to the file, not to the definition at the failing line, and from every run
-- For many queries, copy it once: CREATE TEMP TABLE links AS SELECT * FROM context_links.
CREATE VIEW context_links AS
WITH
  candidates AS (
    SELECT
      seeks.id AS source, offers.id AS target, item, rank, way, reach, seeks.line,
      seeker.type AS source_type, offerer.type AS target_type, seeker.path AS source_path, offerer.path AS target_path
    FROM link_seeks AS seeks
    JOIN link_offers AS offers USING (key)
    JOIN files AS seeker ON seeker.id = seeks.id >> 16
    JOIN files AS offerer ON offerer.id = offers.id >> 16
    WHERE CASE
      WHEN way = 1 THEN seeker.scope = ''
        OR instr(seeker.scope, substr(offerer.scope, length(rtrim(offerer.scope, replace(offerer.scope, '/', ''))) + 1))
      WHEN reach IN (0, 5) OR cut = 0 THEN 1
      WHEN reach = 4 THEN EXISTS (SELECT 1 FROM files WHERE path = substr(offerer.path, 1, cut) || 'go.mod')
      WHEN reach != 1 AND substr(seeker.path, 1, cut) != substr(offerer.path, 1, cut) THEN 0
      WHEN reach = 3 THEN 1
      ELSE NOT EXISTS (SELECT 1 FROM files WHERE path = substr(offerer.path, 1, cut) || '__init__.py')
    END
  ),
  placed AS (
    SELECT *, rank() OVER (
      PARTITION BY source, item
      ORDER BY rank, iif(reach = 5, 0, (
        WITH RECURSIVE shared (length) AS (
          SELECT 0
          UNION ALL
          SELECT length + instr(substr(source_path, length + 1), '/') FROM shared
          WHERE instr(substr(source_path, length + 1), '/') > 0
            AND substr(source_path, 1, length + instr(substr(source_path, length + 1), '/'))
              = substr(target_path, 1, length + instr(substr(source_path, length + 1), '/'))
        )
        SELECT max(length) FROM shared
      )) DESC, iif(reach = 3, target_path, ''), iif(reach = 3, target, 0)
    ) AS place
    FROM candidates
  ),
  pointers AS (SELECT *, count(*) OVER (PARTITION BY source, item) AS ties FROM placed WHERE place = 1),
  nameable AS MATERIALIZED (
    SELECT number, name, qualified_name, type FROM contexts
    WHERE type IN ('source_code', 'config_schema') AND kind NOT IN ('file', 'chunk', 'module')
  ),
  named AS (
    SELECT link_mentions.*, number, count(*) OVER (PARTITION BY link_mentions.id, name, qualifier) AS namesakes
    FROM link_mentions JOIN nameable USING (name)
    WHERE iif(
      qualifier = '',
      name GLOB '*[a-zA-Z0-9]_[a-zA-Z]*' OR name GLOB '*[a-z][A-Z]*',
      substr('.' || qualified_name, -length(qualifier || name) - 2) = '.' || qualifier || '.' || name
    )
  ),
  keys AS MATERIALIZED (
    SELECT number, name AS key FROM contexts
    WHERE kind = 'key' AND type = 'config_schema' AND (name GLOB '*[_.-]*' OR name GLOB '*[a-z][A-Z]*')
    UNION
    SELECT number, qualified_name FROM contexts
    WHERE kind = 'key' AND type = 'config_schema' AND qualified_name != name
  ),
  links (source, target, type, reason) AS (
    SELECT
      source, target,
      CASE
        WHEN way = 1 OR way = 0 AND source_type = 'test_case' AND target_type = 'source_code' THEN 'tests'
        WHEN way = 0 THEN 'depends_on'
        WHEN source_type = 'documentation' AND target_type != 'documentation' THEN 'documents'
        ELSE 'mentions'
      END,
      CASE
        WHEN way = 0 THEN 'imports it on line ' || line
        WHEN way = 1 THEN 'is named after it'
        WHEN way = 2 AND source_type = 'commit' THEN 'changed it'
        ELSE 'names it on line ' || line
      END
    FROM pointers
    WHERE source_path != target_path AND (reach >= 4 OR ties <= iif(way = 0, 2, 1))
    UNION ALL
    SELECT id, number, 'documents', 'names it on line ' || line FROM named WHERE namesakes <= 3
    UNION ALL
    SELECT
      (
        SELECT id FROM regions
        WHERE id BETWEEN claims.id >> 16 << 16 AND claims.id | 65535 AND claims.name_line BETWEEN line AND end_line
        ORDER BY id DESC LIMIT 1
      ),
      number, 'reads', 'reads ' || key || ' on line ' || name_line
    FROM claims JOIN keys ON key = claims.name JOIN files ON files.id = claims.id >> 16
    WHERE form = 'read' AND files.type = 'source_code'
    UNION ALL
    SELECT sources.number, targets.number, declared_links.type,
      iif(reason = '', 'stated in ' || files.path || ':' || declared_links.line, reason)
    FROM declared_links
    JOIN files ON files.id = declared_links.id >> 16
    JOIN contexts AS sources ON sources.path = source_path AND sources.qualified_name = source_name
    JOIN contexts AS targets ON targets.path = target_path AND targets.qualified_name = target_name
  )
SELECT sources.id AS source_id, targets.id AS target_id, links.type, min(reason) AS reason,
  source AS source_number, target AS target_number
FROM links
JOIN contexts AS sources ON sources.number = source
JOIN contexts AS targets ON targets.number = target
GROUP BY source, target, links.type;
