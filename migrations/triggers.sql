-- The triggers of the model tables. Run this after the numbered files; it replaces any earlier triggers.
--
-- Triggers stand in for foreign keys, which are off by default. No statement in them meets a conflict
-- by accident, because a user's OR IGNORE or OR REPLACE would override its handling.

-- A model has a revision, and its rows go with that.
-- OR REPLACE removes a model of the same name without firing hmm_models_delete.
DROP TRIGGER IF EXISTS hmm_models_insert;
CREATE TRIGGER hmm_models_insert AFTER INSERT ON hmm_models BEGIN
  DELETE FROM hmm_revisions WHERE name = NEW.name AND model_id <> NEW.id;
  UPDATE hmm_revisions SET name = NEW.name WHERE model_id = NEW.id;
  INSERT INTO hmm_revisions SELECT NEW.id, NEW.name, random()
    WHERE NOT EXISTS (SELECT 1 FROM hmm_revisions WHERE model_id = NEW.id);
END;

DROP TRIGGER IF EXISTS hmm_models_update;
CREATE TRIGGER hmm_models_update AFTER UPDATE ON hmm_models BEGIN
  SELECT RAISE(ABORT, 'a model keeps its id; save it under another name instead') WHERE NEW.id <> OLD.id;
  DELETE FROM hmm_revisions WHERE name = NEW.name AND model_id <> NEW.id;
  UPDATE hmm_revisions SET name = NEW.name WHERE model_id = NEW.id;
END;

DROP TRIGGER IF EXISTS hmm_models_delete;
CREATE TRIGGER hmm_models_delete AFTER DELETE ON hmm_models BEGIN
  DELETE FROM hmm_revisions WHERE model_id = OLD.id;
END;

DROP TRIGGER IF EXISTS hmm_revisions_delete;
CREATE TRIGGER hmm_revisions_delete AFTER DELETE ON hmm_revisions BEGIN
  DELETE FROM hmm_states WHERE model_id = OLD.model_id;
  DELETE FROM hmm_transitions WHERE model_id = OLD.model_id;
  DELETE FROM hmm_emissions WHERE model_id = OLD.model_id;
  DELETE FROM hmm_channels WHERE model_id = OLD.model_id;
  DELETE FROM hmm_parameters WHERE model_id = OLD.model_id;
  DELETE FROM hmm_fits WHERE model_id = OLD.model_id;
END;

DROP TRIGGER IF EXISTS hmm_revisions_delete_dynamics;
CREATE TRIGGER hmm_revisions_delete_dynamics AFTER DELETE ON hmm_revisions BEGIN
  DELETE FROM hmm_dynamics WHERE model_id = OLD.model_id;
END;

-- The other tables follow a renaming.
DROP TRIGGER IF EXISTS hmm_states_rename;
CREATE TRIGGER hmm_states_rename AFTER UPDATE OF state ON hmm_states WHEN NEW.state <> OLD.state BEGIN
  UPDATE hmm_transitions SET state = NEW.state WHERE model_id = OLD.model_id AND state = OLD.state;
  UPDATE hmm_transitions SET next_state = NEW.state WHERE model_id = OLD.model_id AND next_state = OLD.state;
  UPDATE hmm_emissions SET state = NEW.state WHERE model_id = OLD.model_id AND state = OLD.state;
  UPDATE hmm_parameters SET state = NEW.state WHERE model_id = OLD.model_id AND state = OLD.state;
END;

DROP TRIGGER IF EXISTS hmm_states_rename_dynamics;
CREATE TRIGGER hmm_states_rename_dynamics AFTER UPDATE OF state ON hmm_states WHEN NEW.state <> OLD.state BEGIN
  UPDATE hmm_dynamics SET state = NEW.state WHERE model_id = OLD.model_id AND state = OLD.state;
  UPDATE hmm_dynamics SET next_state = NEW.state WHERE model_id = OLD.model_id AND next_state = OLD.state;
END;

DROP TRIGGER IF EXISTS hmm_channels_rename;
CREATE TRIGGER hmm_channels_rename AFTER UPDATE OF channel ON hmm_channels WHEN NEW.channel <> OLD.channel BEGIN
  UPDATE hmm_emissions SET channel = NEW.channel WHERE model_id = OLD.model_id AND channel = OLD.channel;
  UPDATE hmm_parameters SET channel = NEW.channel WHERE model_id = OLD.model_id AND channel = OLD.channel;
  UPDATE hmm_parameters SET other_channel = NEW.channel WHERE model_id = OLD.model_id AND other_channel = OLD.channel;
END;

DROP TRIGGER IF EXISTS hmm_channels_rename_dynamics;
CREATE TRIGGER hmm_channels_rename_dynamics AFTER UPDATE OF channel ON hmm_channels
WHEN NEW.channel <> OLD.channel BEGIN
  UPDATE hmm_dynamics SET input = NEW.channel WHERE model_id = OLD.model_id AND input = OLD.channel;
END;

-- An edit gives its model a new revision, and drops the report unless it only renames.
-- States, channels and symbols are in order of rowid, and a REPLACE gives its row a new one. So
-- the old one is noted before the insert and put back after it. hmm_save works while its model has
-- no revision, which skips all this.
DROP TRIGGER IF EXISTS hmm_states_replace;
CREATE TRIGGER hmm_states_replace BEFORE INSERT ON hmm_states
WHEN NEW.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_replaced;
  INSERT INTO hmm_replaced (row, unchanged)
    SELECT rowid, start IS NEW.start AND stop IS NEW.stop AND unknown IS NEW.unknown FROM hmm_states
    WHERE model_id = NEW.model_id AND state = NEW.state;
END;

DROP TRIGGER IF EXISTS hmm_states_insert;
CREATE TRIGGER hmm_states_insert AFTER INSERT ON hmm_states
WHEN NEW.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  UPDATE hmm_states SET rowid = (SELECT row FROM hmm_replaced)
    WHERE rowid = NEW.rowid AND EXISTS (SELECT 1 FROM hmm_replaced);
  DELETE FROM hmm_fits WHERE model_id = NEW.model_id AND NOT EXISTS (SELECT 1 FROM hmm_replaced WHERE unchanged);
  UPDATE hmm_revisions SET revision = random() WHERE model_id = NEW.model_id;
END;

DROP TRIGGER IF EXISTS hmm_states_update;
CREATE TRIGGER hmm_states_update AFTER UPDATE ON hmm_states BEGIN
  DELETE FROM hmm_fits WHERE model_id IN (OLD.model_id, NEW.model_id) AND (
    (NEW.model_id, NEW.start, NEW.stop, NEW.unknown)
      IS NOT (OLD.model_id, OLD.start, OLD.stop, OLD.unknown));
  UPDATE hmm_revisions SET revision = random() WHERE model_id IN (OLD.model_id, NEW.model_id);
END;

DROP TRIGGER IF EXISTS hmm_states_delete;
CREATE TRIGGER hmm_states_delete AFTER DELETE ON hmm_states
WHEN OLD.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_fits WHERE model_id = OLD.model_id;
  UPDATE hmm_revisions SET revision = random() WHERE model_id = OLD.model_id;
END;

DROP TRIGGER IF EXISTS hmm_channels_replace;
CREATE TRIGGER hmm_channels_replace BEFORE INSERT ON hmm_channels
WHEN NEW.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_replaced;
  INSERT INTO hmm_replaced (row, unchanged)
    SELECT rowid, family IS NEW.family AND independent IS NEW.independent FROM hmm_channels
    WHERE model_id = NEW.model_id AND channel = NEW.channel;
END;

DROP TRIGGER IF EXISTS hmm_channels_insert;
CREATE TRIGGER hmm_channels_insert AFTER INSERT ON hmm_channels
WHEN NEW.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  UPDATE hmm_channels SET rowid = (SELECT row FROM hmm_replaced)
    WHERE rowid = NEW.rowid AND EXISTS (SELECT 1 FROM hmm_replaced);
  DELETE FROM hmm_fits WHERE model_id = NEW.model_id AND NOT EXISTS (SELECT 1 FROM hmm_replaced WHERE unchanged);
  UPDATE hmm_revisions SET revision = random() WHERE model_id = NEW.model_id;
END;

DROP TRIGGER IF EXISTS hmm_channels_update;
CREATE TRIGGER hmm_channels_update AFTER UPDATE ON hmm_channels BEGIN
  DELETE FROM hmm_fits WHERE model_id IN (OLD.model_id, NEW.model_id) AND (
    (NEW.model_id, NEW.family, NEW.independent)
      IS NOT (OLD.model_id, OLD.family, OLD.independent));
  UPDATE hmm_revisions SET revision = random() WHERE model_id IN (OLD.model_id, NEW.model_id);
END;

DROP TRIGGER IF EXISTS hmm_channels_delete;
CREATE TRIGGER hmm_channels_delete AFTER DELETE ON hmm_channels
WHEN OLD.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_fits WHERE model_id = OLD.model_id;
  UPDATE hmm_revisions SET revision = random() WHERE model_id = OLD.model_id;
END;

-- A name that changes when its old state or channel is gone is following a renaming, and is no edit.
DROP TRIGGER IF EXISTS hmm_emissions_replace;
CREATE TRIGGER hmm_emissions_replace BEFORE INSERT ON hmm_emissions
WHEN NEW.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_replaced;
  INSERT INTO hmm_replaced (row, unchanged)
    SELECT rowid, prob IS NEW.prob FROM hmm_emissions
    WHERE model_id = NEW.model_id AND state = NEW.state AND symbol = NEW.symbol AND channel = NEW.channel;
END;

DROP TRIGGER IF EXISTS hmm_emissions_insert;
CREATE TRIGGER hmm_emissions_insert AFTER INSERT ON hmm_emissions
WHEN NEW.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  UPDATE hmm_emissions SET rowid = (SELECT row FROM hmm_replaced)
    WHERE rowid = NEW.rowid AND EXISTS (SELECT 1 FROM hmm_replaced);
  DELETE FROM hmm_fits WHERE model_id = NEW.model_id AND NOT EXISTS (SELECT 1 FROM hmm_replaced WHERE unchanged);
  UPDATE hmm_revisions SET revision = random() WHERE model_id = NEW.model_id;
END;

DROP TRIGGER IF EXISTS hmm_emissions_update;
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

DROP TRIGGER IF EXISTS hmm_emissions_delete;
CREATE TRIGGER hmm_emissions_delete AFTER DELETE ON hmm_emissions
WHEN OLD.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_fits WHERE model_id = OLD.model_id;
  UPDATE hmm_revisions SET revision = random() WHERE model_id = OLD.model_id;
END;

DROP TRIGGER IF EXISTS hmm_transitions_insert;
CREATE TRIGGER hmm_transitions_insert AFTER INSERT ON hmm_transitions
WHEN NEW.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_fits WHERE model_id = NEW.model_id;
  UPDATE hmm_revisions SET revision = random() WHERE model_id = NEW.model_id;
END;

DROP TRIGGER IF EXISTS hmm_transitions_update;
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

DROP TRIGGER IF EXISTS hmm_transitions_delete;
CREATE TRIGGER hmm_transitions_delete AFTER DELETE ON hmm_transitions
WHEN OLD.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_fits WHERE model_id = OLD.model_id;
  UPDATE hmm_revisions SET revision = random() WHERE model_id = OLD.model_id;
END;

DROP TRIGGER IF EXISTS hmm_parameters_insert;
CREATE TRIGGER hmm_parameters_insert AFTER INSERT ON hmm_parameters
WHEN NEW.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_fits WHERE model_id = NEW.model_id;
  UPDATE hmm_revisions SET revision = random() WHERE model_id = NEW.model_id;
END;

DROP TRIGGER IF EXISTS hmm_parameters_update;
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

DROP TRIGGER IF EXISTS hmm_parameters_delete;
CREATE TRIGGER hmm_parameters_delete AFTER DELETE ON hmm_parameters
WHEN OLD.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_fits WHERE model_id = OLD.model_id;
  UPDATE hmm_revisions SET revision = random() WHERE model_id = OLD.model_id;
END;

DROP TRIGGER IF EXISTS hmm_dynamics_insert;
CREATE TRIGGER hmm_dynamics_insert AFTER INSERT ON hmm_dynamics
WHEN NEW.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_fits WHERE model_id = NEW.model_id;
  UPDATE hmm_revisions SET revision = random() WHERE model_id = NEW.model_id;
END;

DROP TRIGGER IF EXISTS hmm_dynamics_update;
CREATE TRIGGER hmm_dynamics_update AFTER UPDATE ON hmm_dynamics BEGIN
  DELETE FROM hmm_fits WHERE model_id IN (OLD.model_id, NEW.model_id) AND (
    (NEW.model_id, NEW.parameter, NEW.value) IS NOT (OLD.model_id, OLD.parameter, OLD.value)
    OR NEW.state <> OLD.state
      AND EXISTS (SELECT 1 FROM hmm_states WHERE model_id = OLD.model_id AND state = OLD.state)
    OR NEW.next_state <> OLD.next_state
      AND EXISTS (SELECT 1 FROM hmm_states WHERE model_id = OLD.model_id AND state = OLD.next_state)
    OR NEW.input <> OLD.input
      AND EXISTS (SELECT 1 FROM hmm_channels WHERE model_id = OLD.model_id AND channel = OLD.input));
  UPDATE hmm_revisions SET revision = random() WHERE model_id IN (OLD.model_id, NEW.model_id);
END;

DROP TRIGGER IF EXISTS hmm_dynamics_delete;
CREATE TRIGGER hmm_dynamics_delete AFTER DELETE ON hmm_dynamics
WHEN OLD.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_fits WHERE model_id = OLD.model_id;
  UPDATE hmm_revisions SET revision = random() WHERE model_id = OLD.model_id;
END;

-- The last argument is the version of the tables. hmm_save_rows refuses a model that they
-- cannot hold, or that the releases which read them would misread.
DROP TRIGGER IF EXISTS hmm_save_insert;
CREATE TRIGGER hmm_save_insert INSTEAD OF INSERT ON hmm_save BEGIN
  INSERT INTO hmm_save_staged VALUES (NEW.name, hmm_save_rows(NEW.name, NEW.model, 4));
END;

-- hmm_save_cell reads numbers to the last bit, which older versions of SQLite do not.
DROP TRIGGER IF EXISTS hmm_save_staged_insert;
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

  INSERT INTO hmm_dynamics (model_id, parameter, value, state, next_state, input)
    SELECT m.id, hmm_save_cell(r.value, 0), hmm_save_cell(r.value, 1), hmm_save_cell(r.value, 2),
           hmm_save_cell(r.value, 3), hmm_save_cell(r.value, 4)
    FROM hmm_models m CROSS JOIN json_each(NEW.tables, '$.dynamics') r WHERE m.name = NEW.name;

  INSERT INTO hmm_fits (model_id, fit)
    SELECT m.id, hmm_save_cell(r.value, 0)
    FROM hmm_models m CROSS JOIN json_each(NEW.tables, '$.fits') r WHERE m.name = NEW.name;

  INSERT INTO hmm_revisions SELECT id, name, random() FROM hmm_models WHERE name = NEW.name;
END;
