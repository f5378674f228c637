-- Models as rows. Everything but hmm_save works without the extension loaded.
--
-- Names are TEXT so that 0 and '0' are the same.

CREATE TABLE hmm_schema (version INTEGER NOT NULL);

CREATE TABLE hmm_models (
  id   INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT UNIQUE
       CONSTRAINT "a model's name may not be all digits or start with {"
       CHECK (name GLOB '*[^0-9]*' AND ltrim(name, char(32, 9, 10, 13)) NOT GLOB '{*')
);

-- In order of rowid, as are channels and symbols.
CREATE TABLE hmm_states (
  model_id INTEGER NOT NULL,
  state    TEXT NOT NULL,
  start    REAL,
  stop     REAL,
  unknown  REAL,
  UNIQUE (model_id, state)
);

CREATE TABLE hmm_transitions (
  model_id   INTEGER NOT NULL,
  state      TEXT NOT NULL,
  next_state TEXT NOT NULL,
  prob       REAL NOT NULL,
  PRIMARY KEY (model_id, state, next_state)
) WITHOUT ROWID;

CREATE TABLE hmm_emissions (
  model_id INTEGER NOT NULL,
  state    TEXT NOT NULL,
  symbol   TEXT NOT NULL,
  prob     REAL NOT NULL,
  channel  TEXT NOT NULL DEFAULT '0',
  UNIQUE (model_id, state, symbol, channel)
);

-- A model with one unnamed channel needs no row here.
CREATE TABLE hmm_channels (
  model_id    INTEGER NOT NULL,
  channel     TEXT NOT NULL,
  family      TEXT NOT NULL,
  independent INTEGER NOT NULL DEFAULT 0,
  UNIQUE (model_id, channel)
);

-- 004_integrity.sql says why value has a CHECK.
CREATE TABLE hmm_parameters (
  model_id      INTEGER NOT NULL,
  state         TEXT NOT NULL,
  parameter     TEXT NOT NULL,
  value         REAL CONSTRAINT "value may not be NULL" CHECK (value IS NOT NULL),
  channel       TEXT NOT NULL DEFAULT '0',
  component     INTEGER NOT NULL DEFAULT 0,
  other_channel TEXT NOT NULL DEFAULT '',
  PRIMARY KEY (model_id, state, parameter, channel, component, other_channel)
) WITHOUT ROWID;

CREATE TABLE hmm_fits (
  model_id INTEGER PRIMARY KEY,
  fit      TEXT NOT NULL
);

-- Any edit gives a model a new revision, by which connections notice it. It is
-- random because a counter would repeat itself after a rollback.
CREATE TABLE hmm_revisions (
  model_id INTEGER PRIMARY KEY,
  name     TEXT,
  revision INTEGER NOT NULL,
  UNIQUE (name, model_id)
);

-- hmm_save validates a model and lays it out as rows before hmm_save_staged writes any.
CREATE VIEW hmm_save (name, model) AS SELECT NULL, NULL WHERE 0;
CREATE VIEW hmm_save_staged (name, tables) AS SELECT NULL, NULL WHERE 0;

INSERT INTO hmm_schema VALUES (1);
