-- Keeps a fit's report through a renaming and a row's place through a REPLACE, and
-- lets INSERT OR IGNORE INTO hmm_save keep a model. The tables that users edit are unchanged.

-- Scratch for the triggers below: what the row being inserted is about to replace.
CREATE TABLE hmm_replaced (name TEXT UNIQUE, row INTEGER, unchanged INTEGER);

-- Each trigger now says for itself whether its edit outdates the report.
DROP TRIGGER IF EXISTS hmm_revisions_update;

-- States, channels and symbols are in order of rowid, and a REPLACE gives its row a new one. So
-- the old one is noted before the insert and put back after it. hmm_save works while its model has
-- no revision, which skips all this.
DROP TRIGGER IF EXISTS hmm_states_insert;
DROP TRIGGER IF EXISTS hmm_states_update;
DROP TRIGGER IF EXISTS hmm_states_delete;

CREATE TRIGGER hmm_states_replace BEFORE INSERT ON hmm_states
WHEN NEW.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_replaced;
  INSERT INTO hmm_replaced (row, unchanged)
    SELECT rowid, start IS NEW.start AND stop IS NEW.stop AND unknown IS NEW.unknown FROM hmm_states
    WHERE model_id = NEW.model_id AND state = NEW.state;
END;

CREATE TRIGGER hmm_states_insert AFTER INSERT ON hmm_states
WHEN NEW.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  UPDATE hmm_states SET rowid = (SELECT row FROM hmm_replaced)
    WHERE rowid = NEW.rowid AND EXISTS (SELECT 1 FROM hmm_replaced);
  DELETE FROM hmm_fits WHERE model_id = NEW.model_id AND NOT EXISTS (SELECT 1 FROM hmm_replaced WHERE unchanged);
  UPDATE hmm_revisions SET revision = random() WHERE model_id = NEW.model_id;
END;

CREATE TRIGGER hmm_states_update AFTER UPDATE ON hmm_states BEGIN
  DELETE FROM hmm_fits WHERE model_id IN (OLD.model_id, NEW.model_id) AND (
    (NEW.model_id, NEW.start, NEW.stop, NEW.unknown)
      IS NOT (OLD.model_id, OLD.start, OLD.stop, OLD.unknown));
  UPDATE hmm_revisions SET revision = random() WHERE model_id IN (OLD.model_id, NEW.model_id);
END;

CREATE TRIGGER hmm_states_delete AFTER DELETE ON hmm_states
WHEN OLD.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_fits WHERE model_id = OLD.model_id;
  UPDATE hmm_revisions SET revision = random() WHERE model_id = OLD.model_id;
END;

DROP TRIGGER IF EXISTS hmm_channels_insert;
DROP TRIGGER IF EXISTS hmm_channels_update;
DROP TRIGGER IF EXISTS hmm_channels_delete;

CREATE TRIGGER hmm_channels_replace BEFORE INSERT ON hmm_channels
WHEN NEW.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_replaced;
  INSERT INTO hmm_replaced (row, unchanged)
    SELECT rowid, family IS NEW.family AND independent IS NEW.independent FROM hmm_channels
    WHERE model_id = NEW.model_id AND channel = NEW.channel;
END;

CREATE TRIGGER hmm_channels_insert AFTER INSERT ON hmm_channels
WHEN NEW.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  UPDATE hmm_channels SET rowid = (SELECT row FROM hmm_replaced)
    WHERE rowid = NEW.rowid AND EXISTS (SELECT 1 FROM hmm_replaced);
  DELETE FROM hmm_fits WHERE model_id = NEW.model_id AND NOT EXISTS (SELECT 1 FROM hmm_replaced WHERE unchanged);
  UPDATE hmm_revisions SET revision = random() WHERE model_id = NEW.model_id;
END;

CREATE TRIGGER hmm_channels_update AFTER UPDATE ON hmm_channels BEGIN
  DELETE FROM hmm_fits WHERE model_id IN (OLD.model_id, NEW.model_id) AND (
    (NEW.model_id, NEW.family, NEW.independent)
      IS NOT (OLD.model_id, OLD.family, OLD.independent));
  UPDATE hmm_revisions SET revision = random() WHERE model_id IN (OLD.model_id, NEW.model_id);
END;

CREATE TRIGGER hmm_channels_delete AFTER DELETE ON hmm_channels
WHEN OLD.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_fits WHERE model_id = OLD.model_id;
  UPDATE hmm_revisions SET revision = random() WHERE model_id = OLD.model_id;
END;

-- A name that changes when its old state or channel is gone is following a renaming, and is no edit.
DROP TRIGGER IF EXISTS hmm_emissions_insert;
DROP TRIGGER IF EXISTS hmm_emissions_update;
DROP TRIGGER IF EXISTS hmm_emissions_delete;

CREATE TRIGGER hmm_emissions_replace BEFORE INSERT ON hmm_emissions
WHEN NEW.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_replaced;
  INSERT INTO hmm_replaced (row, unchanged)
    SELECT rowid, prob IS NEW.prob FROM hmm_emissions
    WHERE model_id = NEW.model_id AND state = NEW.state AND symbol = NEW.symbol AND channel = NEW.channel;
END;

CREATE TRIGGER hmm_emissions_insert AFTER INSERT ON hmm_emissions
WHEN NEW.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  UPDATE hmm_emissions SET rowid = (SELECT row FROM hmm_replaced)
    WHERE rowid = NEW.rowid AND EXISTS (SELECT 1 FROM hmm_replaced);
  DELETE FROM hmm_fits WHERE model_id = NEW.model_id AND NOT EXISTS (SELECT 1 FROM hmm_replaced WHERE unchanged);
  UPDATE hmm_revisions SET revision = random() WHERE model_id = NEW.model_id;
END;

CREATE TRIGGER hmm_emissions_update AFTER UPDATE ON hmm_emissions BEGIN
  DELETE FROM hmm_fits WHERE model_id IN (OLD.model_id, NEW.model_id) AND (
    (NEW.model_id, NEW.prob, NEW.symbol)
      IS NOT (OLD.model_id, OLD.prob, OLD.symbol)
    OR NEW.state <> OLD.state
      AND EXISTS (SELECT 1 FROM hmm_states WHERE model_id = OLD.model_id AND state = OLD.state)
    OR NEW.channel <> OLD.channel
      AND EXISTS (SELECT 1 FROM hmm_channels WHERE model_id = OLD.model_id AND channel = OLD.channel));
  UPDATE hmm_revisions SET revision = random() WHERE model_id IN (OLD.model_id, NEW.model_id);
END;

CREATE TRIGGER hmm_emissions_delete AFTER DELETE ON hmm_emissions
WHEN OLD.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_fits WHERE model_id = OLD.model_id;
  UPDATE hmm_revisions SET revision = random() WHERE model_id = OLD.model_id;
END;

DROP TRIGGER IF EXISTS hmm_transitions_insert;
DROP TRIGGER IF EXISTS hmm_transitions_update;
DROP TRIGGER IF EXISTS hmm_transitions_delete;

CREATE TRIGGER hmm_transitions_insert AFTER INSERT ON hmm_transitions
WHEN NEW.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_fits WHERE model_id = NEW.model_id;
  UPDATE hmm_revisions SET revision = random() WHERE model_id = NEW.model_id;
END;

CREATE TRIGGER hmm_transitions_update AFTER UPDATE ON hmm_transitions BEGIN
  DELETE FROM hmm_fits WHERE model_id IN (OLD.model_id, NEW.model_id) AND (
    (NEW.model_id, NEW.prob)
      IS NOT (OLD.model_id, OLD.prob)
    OR NEW.state <> OLD.state
      AND EXISTS (SELECT 1 FROM hmm_states WHERE model_id = OLD.model_id AND state = OLD.state)
    OR NEW.next_state <> OLD.next_state
      AND EXISTS (SELECT 1 FROM hmm_states WHERE model_id = OLD.model_id AND state = OLD.next_state));
  UPDATE hmm_revisions SET revision = random() WHERE model_id IN (OLD.model_id, NEW.model_id);
END;

CREATE TRIGGER hmm_transitions_delete AFTER DELETE ON hmm_transitions
WHEN OLD.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_fits WHERE model_id = OLD.model_id;
  UPDATE hmm_revisions SET revision = random() WHERE model_id = OLD.model_id;
END;

DROP TRIGGER IF EXISTS hmm_parameters_insert;
DROP TRIGGER IF EXISTS hmm_parameters_update;
DROP TRIGGER IF EXISTS hmm_parameters_delete;

CREATE TRIGGER hmm_parameters_insert AFTER INSERT ON hmm_parameters
WHEN NEW.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_fits WHERE model_id = NEW.model_id;
  UPDATE hmm_revisions SET revision = random() WHERE model_id = NEW.model_id;
END;

CREATE TRIGGER hmm_parameters_update AFTER UPDATE ON hmm_parameters BEGIN
  DELETE FROM hmm_fits WHERE model_id IN (OLD.model_id, NEW.model_id) AND (
    (NEW.model_id, NEW.value, NEW.parameter, NEW.component)
      IS NOT (OLD.model_id, OLD.value, OLD.parameter, OLD.component)
    OR NEW.state <> OLD.state
      AND EXISTS (SELECT 1 FROM hmm_states WHERE model_id = OLD.model_id AND state = OLD.state)
    OR NEW.channel <> OLD.channel
      AND EXISTS (SELECT 1 FROM hmm_channels WHERE model_id = OLD.model_id AND channel = OLD.channel)
    OR NEW.other_channel <> OLD.other_channel
      AND EXISTS (SELECT 1 FROM hmm_channels WHERE model_id = OLD.model_id AND channel = OLD.other_channel));
  UPDATE hmm_revisions SET revision = random() WHERE model_id IN (OLD.model_id, NEW.model_id);
END;

CREATE TRIGGER hmm_parameters_delete AFTER DELETE ON hmm_parameters
WHEN OLD.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_fits WHERE model_id = OLD.model_id;
  UPDATE hmm_revisions SET revision = random() WHERE model_id = OLD.model_id;
END;

DROP TRIGGER IF EXISTS hmm_save_staged_insert;

-- hmm_save_cell reads numbers to the last bit, which older versions of SQLite do not.
CREATE TRIGGER hmm_save_staged_insert INSTEAD OF INSERT ON hmm_save_staged BEGIN
  -- A user's conflict clause overrides this REPLACE, so a name that exists meets that clause.
  DELETE FROM hmm_replaced;
  INSERT INTO hmm_replaced (name, unchanged) SELECT name, 1 FROM hmm_models WHERE name = NEW.name;
  REPLACE INTO hmm_replaced (name, unchanged) VALUES (NEW.name, 0);
  SELECT RAISE(IGNORE) FROM hmm_replaced WHERE unchanged;
  DELETE FROM hmm_replaced;

  INSERT INTO hmm_models (name) SELECT NEW.name WHERE NOT EXISTS (SELECT 1 FROM hmm_models WHERE name = NEW.name);
  -- Deleting the revision deletes the model's rows.
  INSERT INTO hmm_revisions SELECT id, name, 0 FROM hmm_models
    WHERE name = NEW.name AND id NOT IN (SELECT model_id FROM hmm_revisions);
  DELETE FROM hmm_revisions WHERE model_id = (SELECT id FROM hmm_models WHERE name = NEW.name);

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

  INSERT INTO hmm_revisions SELECT id, name, random() FROM hmm_models WHERE name = NEW.name;
END;

UPDATE hmm_schema SET version = 2;
