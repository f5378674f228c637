-- Models as rows. Everything but hmm_save works without the extension loaded.
--
-- Names are TEXT so that 0 and '0' are the same. Triggers stand in for foreign
-- keys, which are off by default. No statement in a trigger can meet a conflict,
-- because a user's OR IGNORE or OR REPLACE would override its handling.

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

-- parameter is mean, variance, covariance, weight, rate, unknown or tokens.
CREATE TABLE hmm_parameters (
  model_id      INTEGER NOT NULL,
  state         TEXT NOT NULL,
  parameter     TEXT NOT NULL,
  value         REAL NOT NULL,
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

CREATE TRIGGER hmm_revisions_update AFTER UPDATE OF revision ON hmm_revisions BEGIN
  DELETE FROM hmm_fits WHERE model_id = OLD.model_id;
END;

CREATE TRIGGER hmm_revisions_delete AFTER DELETE ON hmm_revisions BEGIN
  DELETE FROM hmm_states WHERE model_id = OLD.model_id;
  DELETE FROM hmm_transitions WHERE model_id = OLD.model_id;
  DELETE FROM hmm_emissions WHERE model_id = OLD.model_id;
  DELETE FROM hmm_channels WHERE model_id = OLD.model_id;
  DELETE FROM hmm_parameters WHERE model_id = OLD.model_id;
  DELETE FROM hmm_fits WHERE model_id = OLD.model_id;
END;

-- OR REPLACE removes a model of the same name without firing hmm_models_delete.
CREATE TRIGGER hmm_models_insert AFTER INSERT ON hmm_models BEGIN
  DELETE FROM hmm_revisions WHERE name = NEW.name AND model_id <> NEW.id;
  UPDATE hmm_revisions SET name = NEW.name WHERE model_id = NEW.id;
  INSERT INTO hmm_revisions SELECT NEW.id, NEW.name, random()
    WHERE NOT EXISTS (SELECT 1 FROM hmm_revisions WHERE model_id = NEW.id);
END;

CREATE TRIGGER hmm_models_update AFTER UPDATE ON hmm_models BEGIN
  SELECT RAISE(ABORT, 'a model keeps its id; save it under another name instead') WHERE NEW.id <> OLD.id;
  DELETE FROM hmm_revisions WHERE name = NEW.name AND model_id <> NEW.id;
  UPDATE hmm_revisions SET name = NEW.name WHERE model_id = NEW.id;
END;

CREATE TRIGGER hmm_models_delete AFTER DELETE ON hmm_models BEGIN
  DELETE FROM hmm_revisions WHERE model_id = OLD.id;
END;

CREATE TRIGGER hmm_states_rename AFTER UPDATE OF state ON hmm_states WHEN NEW.state <> OLD.state BEGIN
  UPDATE hmm_transitions SET state = NEW.state WHERE model_id = OLD.model_id AND state = OLD.state;
  UPDATE hmm_transitions SET next_state = NEW.state WHERE model_id = OLD.model_id AND next_state = OLD.state;
  UPDATE hmm_emissions SET state = NEW.state WHERE model_id = OLD.model_id AND state = OLD.state;
  UPDATE hmm_parameters SET state = NEW.state WHERE model_id = OLD.model_id AND state = OLD.state;
END;

CREATE TRIGGER hmm_channels_rename AFTER UPDATE OF channel ON hmm_channels WHEN NEW.channel <> OLD.channel BEGIN
  UPDATE hmm_emissions SET channel = NEW.channel WHERE model_id = OLD.model_id AND channel = OLD.channel;
  UPDATE hmm_parameters SET channel = NEW.channel WHERE model_id = OLD.model_id AND channel = OLD.channel;
  UPDATE hmm_parameters SET other_channel = NEW.channel WHERE model_id = OLD.model_id AND other_channel = OLD.channel;
END;

CREATE TRIGGER hmm_states_insert AFTER INSERT ON hmm_states BEGIN
  UPDATE hmm_revisions SET revision = random() WHERE model_id = NEW.model_id;
END;
CREATE TRIGGER hmm_states_update AFTER UPDATE ON hmm_states BEGIN
  UPDATE hmm_revisions SET revision = random() WHERE model_id IN (OLD.model_id, NEW.model_id);
END;
CREATE TRIGGER hmm_states_delete AFTER DELETE ON hmm_states BEGIN
  UPDATE hmm_revisions SET revision = random() WHERE model_id = OLD.model_id;
END;

CREATE TRIGGER hmm_transitions_insert AFTER INSERT ON hmm_transitions BEGIN
  UPDATE hmm_revisions SET revision = random() WHERE model_id = NEW.model_id;
END;
CREATE TRIGGER hmm_transitions_update AFTER UPDATE ON hmm_transitions BEGIN
  UPDATE hmm_revisions SET revision = random() WHERE model_id IN (OLD.model_id, NEW.model_id);
END;
CREATE TRIGGER hmm_transitions_delete AFTER DELETE ON hmm_transitions BEGIN
  UPDATE hmm_revisions SET revision = random() WHERE model_id = OLD.model_id;
END;

CREATE TRIGGER hmm_emissions_insert AFTER INSERT ON hmm_emissions BEGIN
  UPDATE hmm_revisions SET revision = random() WHERE model_id = NEW.model_id;
END;
CREATE TRIGGER hmm_emissions_update AFTER UPDATE ON hmm_emissions BEGIN
  UPDATE hmm_revisions SET revision = random() WHERE model_id IN (OLD.model_id, NEW.model_id);
END;
CREATE TRIGGER hmm_emissions_delete AFTER DELETE ON hmm_emissions BEGIN
  UPDATE hmm_revisions SET revision = random() WHERE model_id = OLD.model_id;
END;

CREATE TRIGGER hmm_channels_insert AFTER INSERT ON hmm_channels BEGIN
  UPDATE hmm_revisions SET revision = random() WHERE model_id = NEW.model_id;
END;
CREATE TRIGGER hmm_channels_update AFTER UPDATE ON hmm_channels BEGIN
  UPDATE hmm_revisions SET revision = random() WHERE model_id IN (OLD.model_id, NEW.model_id);
END;
CREATE TRIGGER hmm_channels_delete AFTER DELETE ON hmm_channels BEGIN
  UPDATE hmm_revisions SET revision = random() WHERE model_id = OLD.model_id;
END;

CREATE TRIGGER hmm_parameters_insert AFTER INSERT ON hmm_parameters BEGIN
  UPDATE hmm_revisions SET revision = random() WHERE model_id = NEW.model_id;
END;
CREATE TRIGGER hmm_parameters_update AFTER UPDATE ON hmm_parameters BEGIN
  UPDATE hmm_revisions SET revision = random() WHERE model_id IN (OLD.model_id, NEW.model_id);
END;
CREATE TRIGGER hmm_parameters_delete AFTER DELETE ON hmm_parameters BEGIN
  UPDATE hmm_revisions SET revision = random() WHERE model_id = OLD.model_id;
END;

-- hmm_save validates a model and lays it out as rows before hmm_save_staged writes any.
CREATE VIEW hmm_save (name, model) AS SELECT NULL, NULL WHERE 0;
CREATE VIEW hmm_save_staged (name, tables) AS SELECT NULL, NULL WHERE 0;

CREATE TRIGGER hmm_save_insert INSTEAD OF INSERT ON hmm_save BEGIN
  INSERT INTO hmm_save_staged VALUES (NEW.name, hmm_save_rows(NEW.name, NEW.model));
END;

-- hmm_save_cell reads numbers to the last bit, which older versions of SQLite do not.
CREATE TRIGGER hmm_save_staged_insert INSTEAD OF INSERT ON hmm_save_staged BEGIN
  INSERT INTO hmm_models (name) SELECT NEW.name WHERE NOT EXISTS (SELECT 1 FROM hmm_models WHERE name = NEW.name);
  DELETE FROM hmm_states WHERE model_id = (SELECT id FROM hmm_models WHERE name = NEW.name);
  DELETE FROM hmm_transitions WHERE model_id = (SELECT id FROM hmm_models WHERE name = NEW.name);
  DELETE FROM hmm_emissions WHERE model_id = (SELECT id FROM hmm_models WHERE name = NEW.name);
  DELETE FROM hmm_channels WHERE model_id = (SELECT id FROM hmm_models WHERE name = NEW.name);
  DELETE FROM hmm_parameters WHERE model_id = (SELECT id FROM hmm_models WHERE name = NEW.name);

  INSERT INTO hmm_states (model_id, state, start, stop, unknown)
    SELECT m.id, hmm_save_cell(r.value, 0), hmm_save_cell(r.value, 1), hmm_save_cell(r.value, 2),
           hmm_save_cell(r.value, 3)
    FROM hmm_models m CROSS JOIN json_each(NEW.tables, '$.states') r WHERE m.name = NEW.name;

  INSERT INTO hmm_transitions (model_id, state, next_state, prob)
    SELECT m.id, hmm_save_cell(r.value, 0), hmm_save_cell(r.value, 1), hmm_save_cell(r.value, 2)
    FROM hmm_models m CROSS JOIN json_each(NEW.tables, '$.transitions') r WHERE m.name = NEW.name;

  INSERT INTO hmm_emissions (model_id, state, symbol, prob, channel)
    SELECT m.id, hmm_save_cell(r.value, 0), hmm_save_cell(r.value, 1), hmm_save_cell(r.value, 2),
           hmm_save_cell(r.value, 3)
    FROM hmm_models m CROSS JOIN json_each(NEW.tables, '$.emissions') r WHERE m.name = NEW.name;

  INSERT INTO hmm_channels (model_id, channel, family, independent)
    SELECT m.id, hmm_save_cell(r.value, 0), hmm_save_cell(r.value, 1), hmm_save_cell(r.value, 2)
    FROM hmm_models m CROSS JOIN json_each(NEW.tables, '$.channels') r WHERE m.name = NEW.name;

  INSERT INTO hmm_parameters (model_id, state, parameter, value, channel, component, other_channel)
    SELECT m.id, hmm_save_cell(r.value, 0), hmm_save_cell(r.value, 1), hmm_save_cell(r.value, 2),
           hmm_save_cell(r.value, 3), hmm_save_cell(r.value, 4), hmm_save_cell(r.value, 5)
    FROM hmm_models m CROSS JOIN json_each(NEW.tables, '$.parameters') r WHERE m.name = NEW.name;

  INSERT INTO hmm_fits (model_id, fit)
    SELECT m.id, hmm_save_cell(r.value, 0)
    FROM hmm_models m CROSS JOIN json_each(NEW.tables, '$.fits') r WHERE m.name = NEW.name;
END;

INSERT INTO hmm_schema VALUES (1);
