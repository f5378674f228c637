-- Real time, inputs to transitions and durations.

-- value has no type, since a step may be a number or a span such as '5m'.
CREATE TABLE hmm_dynamics (
  model_id   INTEGER NOT NULL,
  parameter  TEXT NOT NULL,
  value      CONSTRAINT "value may not be NULL" CHECK (value IS NOT NULL),
  state      TEXT NOT NULL DEFAULT '',
  next_state TEXT NOT NULL DEFAULT '',
  input      TEXT NOT NULL DEFAULT '',
  PRIMARY KEY (model_id, parameter, state, next_state, input)
) WITHOUT ROWID;

UPDATE hmm_schema SET version = 3;
