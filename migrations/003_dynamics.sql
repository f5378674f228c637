-- Real time, inputs to transitions and durations.

-- parameter is step, rates, time_unit, transition_coef, duration_mean or duration_size.
-- value has no type, since a step may be a number or a span such as '5m'.
CREATE TABLE hmm_dynamics (
  model_id   INTEGER NOT NULL,
  parameter  TEXT NOT NULL,
  value      NOT NULL,
  state      TEXT NOT NULL DEFAULT '',
  next_state TEXT NOT NULL DEFAULT '',
  input      TEXT NOT NULL DEFAULT '',
  PRIMARY KEY (model_id, parameter, state, next_state, input)
) WITHOUT ROWID;

CREATE TRIGGER hmm_revisions_delete_dynamics AFTER DELETE ON hmm_revisions BEGIN
  DELETE FROM hmm_dynamics WHERE model_id = OLD.model_id;
END;

CREATE TRIGGER hmm_states_rename_dynamics AFTER UPDATE OF state ON hmm_states WHEN NEW.state <> OLD.state BEGIN
  UPDATE hmm_dynamics SET state = NEW.state WHERE model_id = OLD.model_id AND state = OLD.state;
  UPDATE hmm_dynamics SET next_state = NEW.state WHERE model_id = OLD.model_id AND next_state = OLD.state;
END;

CREATE TRIGGER hmm_channels_rename_dynamics AFTER UPDATE OF channel ON hmm_channels
WHEN NEW.channel <> OLD.channel BEGIN
  UPDATE hmm_dynamics SET input = NEW.channel WHERE model_id = OLD.model_id AND input = OLD.channel;
END;

CREATE TRIGGER hmm_dynamics_insert AFTER INSERT ON hmm_dynamics
WHEN NEW.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_fits WHERE model_id = NEW.model_id;
  UPDATE hmm_revisions SET revision = random() WHERE model_id = NEW.model_id;
END;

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

CREATE TRIGGER hmm_dynamics_delete AFTER DELETE ON hmm_dynamics
WHEN OLD.model_id IN (SELECT model_id FROM hmm_revisions) BEGIN
  DELETE FROM hmm_fits WHERE model_id = OLD.model_id;
  UPDATE hmm_revisions SET revision = random() WHERE model_id = OLD.model_id;
END;

DROP TRIGGER IF EXISTS hmm_save_insert;

-- The last argument is this version. Without it, hmm_save_rows refuses a model that earlier tables cannot hold.
CREATE TRIGGER hmm_save_insert INSTEAD OF INSERT ON hmm_save BEGIN
  INSERT INTO hmm_save_staged VALUES (NEW.name, hmm_save_rows(NEW.name, NEW.model, 3));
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

  INSERT INTO hmm_dynamics (model_id, parameter, value, state, next_state, input)
    SELECT m.id, hmm_save_cell(r.value, 0), hmm_save_cell(r.value, 1), hmm_save_cell(r.value, 2),
           hmm_save_cell(r.value, 3), hmm_save_cell(r.value, 4)
    FROM hmm_models m CROSS JOIN json_each(NEW.tables, '$.dynamics') r WHERE m.name = NEW.name;

  INSERT INTO hmm_fits (model_id, fit)
    SELECT m.id, hmm_save_cell(r.value, 0)
    FROM hmm_models m CROSS JOIN json_each(NEW.tables, '$.fits') r WHERE m.name = NEW.name;

  INSERT INTO hmm_revisions SELECT id, name, random() FROM hmm_models WHERE name = NEW.name;
END;

UPDATE hmm_schema SET version = 3;
