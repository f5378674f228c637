-- In a WITHOUT ROWID table whose last column is a key, PRAGMA integrity_check of SQLite 3.40 takes the
-- other columns for NULL, and reports those that are NOT NULL. Releases up to 0.2.0 made two such tables.
-- This rebuilds them with a CHECK instead, so that no column moves. Nothing is renamed, since views,
-- triggers and foreign keys would follow the old table.

SAVEPOINT hmm_rebuild;

-- What a user has added, and dropping the tables would take along. hmm_init sees to these beforehand.
CREATE TABLE main.hmm_at_risk AS
  WITH rebuilt (name, columns) AS (VALUES ('hmm_parameters', 7), ('hmm_dynamics', 6))
  SELECT o.name FROM rebuilt t JOIN main.sqlite_master o ON t.name = lower(o.tbl_name)
    WHERE o.name NOT IN (t.name, t.name || '_insert', t.name || '_update', t.name || '_delete')
  UNION SELECT c.name FROM rebuilt t, pragma_table_xinfo(t.name, 'main') c WHERE c.cid >= t.columns
  UNION SELECT o.name FROM main.sqlite_master o, pragma_foreign_key_list(o.name, 'main') k, pragma_foreign_keys
    WHERE foreign_keys AND lower(k."table") IN (SELECT name FROM rebuilt);

CREATE TABLE main.hmm_moved AS SELECT * FROM main.hmm_parameters;
DROP TABLE main.hmm_parameters;
CREATE TABLE main.hmm_parameters (
  model_id      INTEGER NOT NULL,
  state         TEXT NOT NULL,
  parameter     TEXT NOT NULL,
  value         REAL CONSTRAINT "value may not be NULL" CHECK (value IS NOT NULL),
  channel       TEXT NOT NULL DEFAULT '0',
  component     INTEGER NOT NULL DEFAULT 0,
  other_channel TEXT NOT NULL DEFAULT '',
  PRIMARY KEY (model_id, state, parameter, channel, component, other_channel)
) WITHOUT ROWID;
INSERT INTO main.hmm_parameters SELECT * FROM main.hmm_moved;
DROP TABLE main.hmm_moved;

CREATE TABLE main.hmm_moved AS SELECT * FROM main.hmm_dynamics;
DROP TABLE main.hmm_dynamics;
CREATE TABLE main.hmm_dynamics (
  model_id   INTEGER NOT NULL,
  parameter  TEXT NOT NULL,
  value      CONSTRAINT "value may not be NULL" CHECK (value IS NOT NULL),
  state      TEXT NOT NULL DEFAULT '',
  next_state TEXT NOT NULL DEFAULT '',
  input      TEXT NOT NULL DEFAULT '',
  PRIMARY KEY (model_id, parameter, state, next_state, input)
) WITHOUT ROWID;
INSERT INTO main.hmm_dynamics SELECT * FROM main.hmm_moved;
DROP TABLE main.hmm_moved;

UPDATE hmm_schema SET version = 4;

-- This comes last and rolls back, because the shell goes on after an error.
CREATE TABLE main.hmm_refusal (name
  CONSTRAINT "you have added to hmm_parameters or hmm_dynamics; upgrade with SELECT hmm_init(), which keeps that"
  CHECK (0));
INSERT OR ROLLBACK INTO main.hmm_refusal SELECT name FROM main.hmm_at_risk;
DROP TABLE IF EXISTS main.hmm_refusal;
DROP TABLE IF EXISTS main.hmm_at_risk;

RELEASE hmm_rebuild;
