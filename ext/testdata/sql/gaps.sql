-- Inputs to transitions in real time, and cycles.
SELECT hmm_init();
--> 4
INSERT INTO hmm_save (name, model) VALUES ('wear', '{
  "inputs": ["load"], "start": {"sound": 1}, "rates": {"sound": {"worn": 0.1}, "worn": {}},
  "transition_coef": {"sound": {"worn": {"load": 0.5}}},
  "emission": {"sound": {"quiet": 1}, "worn": {"noisy": 1}}}'), ('day', '{
  "family": "gaussian", "step": "6h", "cycle": "1d", "start": {"off": 0.5, "on": 0.5},
  "transition": {"off": {"off": 0.5, "on": 0.5}, "on": {"off": 0.5, "on": 0.5}},
  "cycle_coef": {"off": {"on": {"sin 1d": 2}}, "on": {"off": {"sin 1d": -2, "cos 1d": 1}}},
  "emission": {"off": {"mean": 0, "variance": 1}, "on": {"mean": 2, "variance": 1}}}'), ('heater', '{
  "inputs": ["cold"], "step": 1, "start": {"off": 1},
  "transition": {"off": {"off": 0.5, "on": 0.5}, "on": {"on": 1}}, "transition_coef": {"off": {"on": {"cold": 1}}},
  "emission": {"off": {"quiet": 1}, "on": {"humming": 1}}}');
SELECT name, hmm_model(name) ->> 'format' FROM hmm_models ORDER BY 1;
--> day|3
--> heater|3
--> wear|3

-- A rate takes the inputs at the start of its gap: 0.1 × 3 × e + 0.1 × 2. The last row needs none.
CREATE TABLE visits (t REAL, sound TEXT, load REAL);
INSERT INTO visits VALUES (0, 'quiet', 2), (3, 'quiet', 0), (5, 'quiet', NULL);
SELECT round(hmm_loglik('wear', t, sound, load), 6) FROM visits;
--> -1.015485
SELECT hmm_loglik('wear', t, sound, nullif(load, 2)) FROM visits;
--> error: the value at position 0 is a missing input, which the rates depend on until the next row
SELECT round(hmm_filter('wear', '[{"t": 3, "value": ["quiet", 0]}, {"t": 5, "value": ["quiet", 9]}]',
                        hmm_filter('wear', '[{"t": 0, "value": ["quiet", 2]}]')) ->> 'log_prob', 6);
--> -1.015485
SELECT round(hmm_forecast('wear', '[{"t": 0, "value": ["quiet", 2]}]', '[{"t": 3}]') ->> '$[0].states.sound', 6);
--> 0.442425
SELECT hmm_forecast('wear', '[{"t": 0, "value": ["quiet", null]}]', '[{"t": 3, "value": 1}]');
--> error: lacks an input that the rates depend on
SELECT hmm_filter('wear', '[{"t": 3, "value": ["quiet", 0]}]',
                  json_remove(hmm_filter('wear', '[{"t": 0, "value": ["quiet", 2]}]'), '$.inputs')) ->> 'restarted';
--> 1
SELECT hmm_model(json_set(hmm_model('wear'), '$.transition_coef.sound.sound', json('{"load": 1}')));
--> error: transition_coef of state "sound" is for the state itself

-- With a step, those of the row that is entered hold for the whole gap: 3 × log(1 / (1 + e²)).
SELECT round(hmm_loglik('heater', '[{"t": 0, "value": ["quiet", null]}, {"t": 3, "value": ["quiet", 2]}]'), 6);
--> -6.380784
SELECT hmm_loglik('heater', '[{"t": 0, "value": ["quiet", 2]}, {"t": 3, "value": ["quiet", null]}]');
--> error: the value at position 1 is a missing input

-- A cycle takes its phase from t in UTC, rounded to the step. At 06:00 its sine is 1, and at 18:00 it is -1.
SELECT round(value ->> '$.states.on', 4) FROM json_each(hmm_forecast('day', '[{"t": "2024-05-01 00:10", "value": 1}]', 3));
--> 0.8808
--> 0.7035
--> 0.1192
SELECT round(hmm_forecast('day', '[{"t": "1969-05-01", "value": 1}]', json_array(column1)) ->> '$[0].states.on', 4)
FROM (VALUES ('1969-05-01 05:00'), ('1969-06-01T08:00+02:00'), ('2924-05-01 18:00'));
--> 0.8808
--> 0.8808
--> 0.1192
SELECT hmm_forecast('day', '[]', 2);
--> error: no earlier step says what time it is
SELECT hmm_loglik('day', '[1, 2]');
--> error: a model in real time needs {"t": time, "value": step}
SELECT hmm_sample('day', 8, 1) -> 'path' = hmm_sample('day', '[0, 21600, 43200, 64800, 86400, 108000, 129600, 151200]', 1) -> 'path';
--> 1

-- It equals the same rows with NULLs between them.
CREATE TABLE meter AS SELECT value ->> 't' AS t, iif(key % 23 < 9 AND key % 5 < 3, value ->> 'value', NULL) AS kw
FROM json_each(hmm_sample('day', 392, 2), '$.obs');
SELECT abs(hmm_loglik('day', t, kw) - hmm_loglik('day', t, kw) FILTER (WHERE kw IS NOT NULL)) < 1e-9 FROM meter;
--> 1

-- The cycle is rows too.
SELECT parameter, value, state, next_state, input FROM hmm_dynamics WHERE model_id = 2 AND state <> 'on' ORDER BY 1, 5;
--> cycle|1d|||
--> cycle_coef|0.0|off|on|cos 1d
--> cycle_coef|2.0|off|on|sin 1d
--> step|6h|||
UPDATE hmm_dynamics SET value = '["12h", "1d"]' WHERE parameter = 'cycle';
SELECT hmm_model('day') -> 'cycle', hmm_model('day') -> '$.cycle_coef.off.on';
--> ["12h","1d"]|{"sin 12h":0.0,"cos 12h":0.0,"sin 1d":2.0,"cos 1d":0.0}
UPDATE hmm_dynamics SET value = '2d' WHERE parameter = 'cycle';
SELECT hmm_model('day');
--> error: which is not the sine or the cosine of the model's cycle
UPDATE hmm_dynamics SET value = '1d' WHERE parameter = 'cycle';
SELECT path, other, channel FROM hmm_estimates('day') WHERE parameter = 'cycle_coef' AND value = 2;
--> $.cycle_coef.off.on."sin 1d"|on|sin 1d

-- Bad cycles.
SELECT hmm_fit(1, t, kw, '{"cycle": "1d"}') FROM meter;
--> error: cycle needs a step
SELECT hmm_fit(1, t, kw, '{"step": "7h", "cycle": "1d"}') FROM meter;
--> error: cycle is "1d", which is 3.428571429 steps; it must be a whole number of them
SELECT hmm_fit(1, t, kw, '{"step": "6h", "cycle": 4}') FROM meter;
--> error: it must be a span such as "1d"
SELECT hmm_fit(1, t, kw, '{"step": "6h", "cycle": ["2d", "1w"]}') FROM meter;
--> error: cycle has a length of 8 steps, which does not divide the longest, 28
SELECT hmm_fit(1, t, kw, '{"time": "continuous", "cycle": "1d"}') FROM meter;
--> error: the options time and cycle do not combine
SELECT hmm_fit(1, t, kw, '{"init": "day", "cycle": "1w"}') FROM meter;
--> error: option cycle does not match the starting model
SELECT hmm_model(json_remove(hmm_model('day'), '$.cycle'));
--> error: needs a cycle

-- A fit adds a cycle or inputs to a starting model in real time, and keeps its zeros.
SELECT hmm_fit(1, t, kw, json_object('cycle', '1d', 'init', json_remove(hmm_model('day'), '$.cycle', '$.cycle_coef')))
       ->> '$.cycle_coef.off.on."sin 1d"' > 0.5 FROM meter;
--> 1
-- One unit in two wears out within a unit of time, and three in four under load, which is twice the rate.
CREATE TABLE units AS SELECT key AS id, key / 4 AS load, value AS sound
FROM json_each('["quiet", "quiet", "noisy", "noisy", "quiet", "noisy", "noisy", "noisy"]');
SELECT round(exp(m ->> '$.transition_coef.sound.worn.load'), 2), m -> '$.rates.worn' FROM (
  SELECT hmm_fit(id, column1, iif(column1, sound, 'quiet'), load, json_object('transition_on', json_array('load'),
    'init', json_remove(hmm_model('wear'), '$.inputs', '$.transition_coef'))) AS m FROM units, (VALUES (0), (1)));
--> 2.0|{}

-- Stays go on during a gap, also from one call of hmm_filter to the next.
INSERT INTO hmm_save (name, model) VALUES ('shifts', '{
  "family": "gaussian", "step": "6h", "first_stay": "ongoing", "start": {"off": 0.5, "on": 0.5},
  "transition": {"off": {"on": 1}, "on": {"off": 1}}, "duration": {"off": {"mean": 30, "size": 9}, "on": {"mean": 4, "size": 2}},
  "emission": {"off": {"mean": 0, "variance": 1}, "on": {"mean": 2, "variance": 1}}}');
SELECT hmm_model('shifts') ->> 'format',
       abs(hmm_loglik('shifts', t, kw) - hmm_loglik('shifts', t, kw) FILTER (WHERE kw IS NOT NULL)) < 1e-9 FROM meter;
--> 3|1
SELECT b ->> 'length', b ->> 'absent', abs(hmm_filter('shifts', '[{"t": 432000, "value": 2}]', b) ->> 'log_prob'
  - hmm_loglik('shifts', '[{"t": 0, "value": 0}, {"t": 216000, "value": 0}, {"t": 432000, "value": 2}]')) < 1e-9
FROM (SELECT hmm_filter('shifts', '[{"t": 0, "value": 0}, {"t": 216000, "value": 0}]') AS b);
--> 2|9|1
SELECT hmm_viterbi('shifts', '[{"t": 0, "value": -1}, {"t": 1e18, "value": 6}]') -> 'path';
--> ["off","on"]
SELECT count(*) FROM hmm_paths('shifts', '[{"t": 0, "value": 0}, {"t": 216000, "value": 0}]', 2);
--> error: paths across a gap cannot be ranked
SELECT hmm_fit(1, t, kw, json_object('durations', json('true'), 'init', json_remove(hmm_model('day'), '$.cycle', '$.cycle_coef')))
       ->> '$.duration.on.mean' > 1 FROM meter WHERE kw IS NOT NULL;
--> 1
-- A choice of states begins with one, which has no durations but keeps the step.
SELECT m ->> '$.fit.candidates[0].states', m ->> 'step', m ->> '$.duration.0.size' > 2
FROM (SELECT hmm_fit(hmm_sample('shifts', 1000, 1) -> 'obs', '{"states": [1, 2], "step": "6h", "durations": true}') AS m);
--> 1|6h|1
