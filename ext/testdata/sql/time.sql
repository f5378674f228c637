-- Real time, inputs to transitions and durations, through every function.
SELECT hmm_init();
--> 4
CREATE TABLE base AS SELECT '{"family": "gaussian", "states": ["a", "b"], "start": [0.5, 0.5],
  "transition": [[0.9, 0.1], [0.2, 0.8]], "emission": [{"mean": 0, "variance": 1}, {"mean": 3, "variance": 1}]}' AS doc;
INSERT INTO hmm_save SELECT 'plain', doc FROM base;
INSERT INTO hmm_save SELECT 'step', json_set(doc, '$.step', '10s') FROM base;
INSERT INTO hmm_save SELECT 'rates', json_set(json_remove(doc, '$.transition'), '$.rates', json('[[-0.1, 0.1], [0.2, -0.2]]'), '$.time_unit', '1s') FROM base;
INSERT INTO hmm_save SELECT 'driven', json_set(doc, '$.inputs', json('["x"]'), '$.transition_coef', json('{"a": {"b": {"x": 2}}}')) FROM base;
INSERT INTO hmm_save SELECT 'stays', json_set(doc, '$.transition', json('[[0, 1], [1, 0]]'), '$.duration', json('[{"mean": 9, "size": 3}, {"mean": 5, "size": 0.5}]')) FROM base;

SELECT name, json_remove(hmm_model(id), '$.family', '$.states', '$.start', '$.emission', '$.transition') FROM hmm_models;
--> plain|{"format":1}
--> step|{"format":2,"step":"10s"}
--> rates|{"format":2,"rates":{"a":{"b":0.1},"b":{"a":0.2}},"time_unit":"1s"}
--> driven|{"format":2,"inputs":["x"],"transition_coef":{"a":{"b":{"x":2.0}},"b":{"a":{"x":0.0}}}}
--> stays|{"format":2,"duration":{"a":{"mean":9.0,"size":3.0},"b":{"mean":5.0,"size":0.5}}}
SELECT min(hmm_model(hmm_model(id)) = hmm_model(id)) FROM hmm_models;
--> 1

CREATE TABLE r (t INTEGER, v REAL, x REAL);
INSERT INTO r VALUES (0, 0.1, NULL), (10, 2, 1), (41, 3.5, -1), (49, 1, 0.5);
CREATE TABLE timed AS SELECT hmm_seq(t, json_object('t', t, 'value', v)) AS obs FROM r;

-- A gap is as many missing rows, however the times are spelled and given.
SELECT hmm_loglik('step', t, v) = hmm_loglik('step', datetime(t, 'unixepoch'), v), hmm_loglik('step', t, v) = hmm_loglik('step', json_array(t, rowid), v),
       hmm_loglik('step', t, v) = (SELECT hmm_loglik('step', obs) FROM timed),
       abs(hmm_loglik('step', t, v) - hmm_loglik('plain', '[0.1, 2, null, null, 3.5, 1]')) < 1e-12 FROM r;
--> 1|1|1|1
SELECT group_concat(abs(running - (SELECT hmm_loglik('rates', t, v) FROM r WHERE t <= w.t)) < 1e-12, '')
FROM (SELECT t, hmm_loglik('rates', t, v) OVER (ORDER BY t) AS running FROM r) w;
--> 1111
SELECT t, observed, state, run FROM timed, hmm_steps('step', obs);
--> 0|0.1|a|0
--> 10|2.0|b|1
--> 41|3.5|b|2
--> 49|1.0|a|3
SELECT count(*), round(sum(prob) / (SELECT hmm_prob('rates', obs) ->> 'prob' FROM timed), 9) FROM timed, hmm_paths('rates', obs, 99);
--> 16|1.0
SELECT abs(gamma - (SELECT hmm_posterior('rates', obs) ->> '$.probs[1].a' FROM timed)) < 1e-12 FROM timed, hmm_trellis('rates', obs) WHERE pos = 1 AND state = 'a';
--> 1
SELECT hmm_viterbi('step', '[]') -> 'path', hmm_filter('rates', '[]') ->> 'length';
--> []|0

-- Two states relax at the sum of their rates, and a gap of 0 changes nothing.
SELECT hmm_forecast(json_set(hmm_model('rates'), '$.start', json('[1, 0]')), '[{"t": 5}]', '[5, 15, 1e20]') ->> ('$[' || value || '].states.b') FROM json_each('[0, 1, 2]');
--> 0.0
--> 0.31673764387737…
--> 0.33333333333333…

-- A filter remembers its time and its ages, and starts afresh when the model's dynamics change.
SELECT hmm_filter('step', '[{"t": 41, "value": 3.5}, {"t": 49, "value": 1}]', hmm_filter('step', '[{"t": 0, "value": 0.1}, {"t": 10, "value": 2}]')) ->> 'log_prob' - hmm_loglik('step', obs) BETWEEN -1e-12 AND 1e-12 FROM timed;
--> 1
SELECT hmm_filter('stays', '[3.5, 1]', hmm_filter('stays', '[0.1, 2]')) ->> 'log_prob' - hmm_loglik('stays', '[0.1, 2, 3.5, 1]') BETWEEN -1e-12 AND 1e-12;
--> 1
SELECT hmm_filter('stays', '[0]') -> 'ages', hmm_filter('stays', '[0]', hmm_filter('plain', '[0]')) -> 'restarted',
       hmm_filter('step', '[{"t": 0}]', hmm_filter('plain', '[0]')) -> 'restarted';
--> {"a":[1.0],"b":[1.0]}|true|true
SELECT hmm_filter('step', '[{"t": 5, "value": 1}]', hmm_filter('step', '[{"t": 30, "value": 1}]'));
--> error: t 5 is earlier than the previous t 30; give the steps in order of time
SELECT hmm_filter('driven', '[[1, null]]', hmm_filter('driven', '[[1, null]]'));
--> error: position 0 is a missing input

-- Samples can be read back.
SELECT hmm_sample('step', 2, 1) -> 'obs', hmm_sample('rates', '["2024-01-01", "2024-01-03"]', 1) ->> '$.obs[1].t';
--> [{"t":0,"value":…},{"t":10,"value":…}]|2024-01-03
SELECT hmm_sample(json_set(hmm_model('step'), '$.inputs', json('["x"]')), '[{"t": 0, "value": 7}]', 1) -> 'obs';
--> [{"t":0,"value":[…,7.0]}]
SELECT name, state, round(share, 3), round(mean_stay, 3) FROM hmm_models, hmm_summary(id) WHERE name IN ('rates', 'stays') AND state = 'a';
--> rates|a|0.667|10.0
--> stays|a|0.643|9.0
SELECT path, channel, other, value FROM hmm_models, hmm_estimates(id) WHERE state = 'a' AND parameter NOT IN ('start', 'transition', 'mean', 'variance');
--> $.rates.a.b|NULL|b|0.1
--> $.transition_coef.a.b.x|x|b|2.0
--> $.duration.a.mean|NULL|NULL|9.0
--> $.duration.a.size|NULL|NULL|3.0

-- Bad times.
SELECT hmm_viterbi('step', '[1, 2]');
--> error: the step at position 0 is 1, but a model in real time needs {"t": time, "value": step}
SELECT hmm_viterbi('step', t / 10, v) FROM r WHERE t < 45;
--> error: t 1 is no more than half a step after t 0; give a shorter step
SELECT hmm_viterbi('step', '[{"t": 0}, {"t": "2024-01-01"}]');
--> error: at position 1, t 2024-01-01 is not the same kind of time as t 0
SELECT hmm_viterbi('step', '[{"t": null}]');
--> error: t is NULL
SELECT hmm_viterbi('rates', '[{"t": 0}, {"t": 1e99}]');
--> error: is too far from
SELECT hmm_viterbi(json_set(hmm_model('step'), '$.step', 10), '[{"t": "2024-01-01"}]');
--> error: step is the bare number 10; give it a unit
SELECT hmm_viterbi(json_remove(hmm_model('rates'), '$.time_unit'), '[{"t": "2024-01-01"}]');
--> error: give it a "time_unit"
SELECT * FROM hmm_runs('step', '[1, 2]', '[0]');
--> error: needs a time for each of the 2 steps, but there are 1
CREATE VIRTUAL TABLE backward USING hmm(r, model='driven', time=v, value=v);
SELECT count(state) FROM backward;
--> 4
UPDATE r SET v = 9 WHERE t = 0;
SELECT count(state) FROM backward;
--> error: in column "x" of the row with rowid 1, the value at position 3 is a missing input
SELECT hmm_fit(1, column1, column2, column3, '{"states": 1, "regress_on": ["day"]}') FROM (VALUES (1, 0.5, 'Sun'), (2, 1.5, 'Mon'));
--> error: value "Sun" at position 0 is not a number, which an input must be; make an input of 0 or 1 for each category
SELECT hmm_fit(column1, column2, column3, '{"states": 1}') FROM (VALUES ('a', 1, 0.5), ('a', 2, 1.5), ('b', 1, 2), ('b', 2, 3)) GROUP BY column1;
--> error: sequence "b": the values are whole numbers

-- Bad models and options.
SELECT hmm_model(json_set(hmm_model('stays'), '$.step', 1, '$.cycle', 4));
--> error: duration does not combine
SELECT hmm_model(json_set(hmm_model('rates'), '$.step', 1));
--> error: step and continuous time do not combine
SELECT hmm_model(json_set(hmm_model('step'), '$.step', '1 month'));
--> error: step is "1 month"; it must be a number above 0, or a span
SELECT hmm_model(json_set(hmm_model('rates'), '$.rates.a.b', -1));
--> error: rates of state "a" holds -1
SELECT hmm_model(json_set(hmm_model('plain'), '$.duration', hmm_model('stays') -> 'duration'));
--> error: transition of state "a" leads to the state itself
SELECT hmm_model(json_remove(hmm_model('stays'), '$.duration.b.size'));
--> error: the size in duration of state "b" holds null
SELECT hmm_fit(1, t, v, '{"time": "continuous", "durations": true}') FROM r;
--> error: the options time and durations do not combine
SELECT hmm_fit(1, t, v, '{"states": 2, "durations": true, "start": "stationary"}') FROM r;
--> error: a stationary start does not combine
SELECT hmm_fit(1, t, v, '{"init": "step", "step": "1m"}') FROM r;
--> error: option step does not match the starting model

-- Fits of every kind, from rows, from arrays, with labels, and by counts.
CREATE TABLE times AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 599) SELECT i, 10 * (i + i / 2 * 2 + i / 100 * 50) AS t FROM n;
CREATE TABLE d AS SELECT o.key AS i, o.value ->> 't' AS t, o.value ->> 'value' AS v, o.key % 5 - 2 AS x, s ->> ('$.path[' || o.key || ']') AS label
FROM (SELECT hmm_sample('step', hmm_seq(i, t), 3) AS s FROM times), json_each(s, '$.obs') o;
CREATE TABLE kinds (options TEXT, timed INTEGER, driven INTEGER);
INSERT INTO kinds VALUES ('{"step": 10}', 1, 0), ('{"time": "continuous"}', 1, 0), ('{"transition_on": "x"}', 0, 1), ('{"durations": true}', 0, 0);
CREATE TABLE arrays AS SELECT json_set(options, '$.smoothing', 0) AS options, hmm_seq(i, label) AS labels,
  hmm_seq(i, CASE WHEN timed THEN json_object('t', t, 'value', v) WHEN driven THEN json_array(v, x) ELSE v END) AS obs
FROM kinds, d GROUP BY kinds.rowid;
CREATE TABLE fits AS SELECT options, obs, hmm_fit(obs, json_set(options, '$.states', 2, '$.tol', 1e-9)) AS fitted,
  hmm_fit_labeled(obs, labels, options) AS labeled, hmm_fit(obs, options) AS auto, hmm_fit(obs, json_set(options, '$.init', 'plain')) AS extended
FROM arrays GROUP BY rowid;
SELECT fitted ->> '$.fit.parameters', fitted ->> '$.fit.converged', json_array_length(auto, '$.states'), labeled -> 'states',
       abs(fitted ->> '$.fit.log_likelihood' - hmm_loglik(fitted, obs)) < 1e-6, abs(hmm_loglik(extended, obs) - hmm_loglik(fitted, obs)) < 0.01,
       hmm_loglik(fitted, obs) - hmm_loglik(labeled, obs) BETWEEN 0 AND 6
FROM fits;
--> 7|1|2|["a","b"]|1|1|1
--> 7|1|2|["a","b"]|1|1|1
--> 9|1|2|["a","b"]|1|1|1
--> 9|1|2|["a","b"]|1|1|1
SELECT hmm_loglik(next, obs) > hmm_loglik(labeled, obs), abs(hmm_loglik(next, obs) - (SELECT hmm_fit(value, json_object('init', json(labeled), 'max_iter', 1, 'tol', 0)) FROM json_each(json_array(obs))) ->> '$.fit.log_likelihood') < 1e-6
FROM (SELECT labeled, obs, hmm_update(labeled, counts) AS next FROM (SELECT rowid AS id, labeled, obs, hmm_counts(labeled, obs) AS counts FROM fits GROUP BY rowid) GROUP BY id);
--> 1|1
--> 1|1
--> 1|1
--> 1|1
SELECT hmm_fit(1, datetime(t, 'unixepoch'), v, '{"states": 2, "time": "continuous"}') ->> 'time_unit',
       round(hmm_fit(1, datetime(t, 'unixepoch'), v, '{"states": 2, "time": "continuous"}') ->> '$.rates.0.1' / (hmm_fit(1, t, v, '{"states": 2, "time": "continuous"}') ->> '$.rates.0.1'))
FROM d;
--> 1d|86400.0
SELECT round(m ->> '$.start.0' * (m ->> '$.rates.0.1') / (m ->> '$.start.1' * (m ->> '$.rates.1.0')), 9)
FROM (SELECT hmm_fit(1, t, v, '{"states": 2, "time": "continuous", "start": "stationary"}') AS m FROM d);
--> 1.0
SELECT hmm_fit(1, t, v, '{"init": "rates", "freeze": "$.rates.a.b", "restarts": 3}') ->> '$.rates.a.b',
       hmm_fit(1, i, v, x, '{"init": "driven", "freeze": "$.transition_coef.a", "restarts": 3}') ->> '$.transition_coef.a.b.x',
       hmm_fit(1, i, v, '{"init": "stays", "freeze": "$.duration.b.size", "restarts": 3}') ->> '$.duration.b.size'
FROM d;
--> 0.1|2.0|0.5

-- The warning is for irregular times that the fit ignores or rounds.
SELECT hmm_fit(1, t, v, 2) ->> '$.fit.warnings[0].code', hmm_fit(1, t, v, '{"states": 2, "step": 10}') -> '$.fit.warnings',
       hmm_fit(1, i, v, '{"states": 2, "step": 0.7}') ->> '$.fit.warnings[0].code',
       hmm_fit(1, date('2000-01-01', '+' || i || ' months'), v, 2) -> '$.fit.warnings', hmm_fit(1, i + i / 5 * 2, v, 2) -> '$.fit.warnings'
FROM d;
--> irregular_time|[]|irregular_time|[]|[]

-- Rows can be edited, follow a renaming, and go with their model.
UPDATE hmm_dynamics SET value = 60 WHERE parameter = 'step';
UPDATE hmm_states SET state = 'low' WHERE state = 'a';
UPDATE hmm_channels SET channel = 'rain' WHERE channel = 'x';
SELECT hmm_model('step') -> 'step', hmm_model('rates') -> 'rates', hmm_model('driven') -> '$.transition_coef.low', hmm_model('stays') -> '$.duration.low';
--> 60|{"low":{"b":0.1},"b":{"low":0.2}}|{"b":{"rain":2.0}}|{"mean":9.0,"size":3.0}
DELETE FROM hmm_dynamics WHERE parameter = 'duration_size' AND state = 'b';
SELECT hmm_model('stays');
--> error: hmm_dynamics lacks the duration_size of state "b"
INSERT INTO hmm_dynamics (model_id, parameter, value) SELECT id, 'pace', 1 FROM hmm_models WHERE name = 'plain';
SELECT hmm_model('plain');
--> error: in hmm_dynamics, the parameter "pace" is unknown
DELETE FROM hmm_models;
SELECT count(*) FROM hmm_dynamics;
--> 0
