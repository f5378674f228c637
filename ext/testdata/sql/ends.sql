-- Ends: states that are never left and always seen.
.read models.inc
INSERT INTO hmm_save VALUES
  ('steps', '{"family": "gaussian", "ends": ["dead"], "start": {"alive": 1},
    "transition": {"alive": {"alive": 0.75, "dead": 0.25}}, "emission": {"alive": {"mean": 0, "variance": 1}}}'),
  ('rates', '{"states": ["dead", "well", "gone"], "ends": ["gone", "dead"], "start": {"well": 1},
    "rates": {"well": {"dead": 2, "gone": 1}}, "emission": {"well": {"x": 0.5, "y": 0.5}}}');
SELECT hmm_model('steps');
--> {"format":3,"family":"gaussian","states":["alive","dead"],"ends":["dead"],"start":{"alive":1.0},"transition":{"alive":{"alive":0.75,"dead":0.25},"dead":{"dead":1.0}},"emission":{"alive":{"mean":0.0,"variance":1.0}}}
SELECT hmm_model('rates') -> 'ends', hmm_model(hmm_model('rates')) = hmm_model('rates');
--> ["dead","gone"]|1
SELECT group_concat(path, ' ') FROM hmm_estimates('steps');
--> $.start.alive $.transition.alive.alive $.transition.alive.dead $.emission.alive.mean $.emission.alive.variance
SELECT state, mean_stay > 1e300, emits IS NULL FROM hmm_summary('steps');
--> alive|0|0
--> dead|1|1

-- A missing value says that the step is in no end, and repeats of an end score nothing.
SELECT exp(hmm_loglik('steps', '[null, null, null]')), exp(hmm_loglik('steps', '[null, null, "dead"]')),
  exp(hmm_loglik('steps', '[null, null, "dead", "dead"]')), hmm_prob('steps', '[null, 1, "dead"]') ->> 'missing';
--> 0.5625|0.1875|0.1875|1
SELECT state, predicted, predicted_probs ->> 'dead', expected, p_value, residual FROM hmm_steps('steps', '[0, 0, "dead", "dead"]');
--> alive|alive|0.0|0.0|1.0|0.0
--> alive|alive|0.25|0.0|1.0|0.0
--> dead|alive|0.25|0.0|NULL|NULL
--> dead|dead|1.0|NULL|NULL|NULL
SELECT value ->> 'survival', value -> 'states', value ->> '$.obs.mean' FROM json_each(hmm_forecast('steps', '[0]', 2));
--> 0.75|{"alive":0.75,"dead":0.25}|0.0
--> 0.5625|{"alive":0.5625,"dead":0.4375}|0.0
SELECT hmm_forecast('steps', '[0, "dead"]', 1);
--> [{"survival":0.0,"states":{"alive":0.0,"dead":1.0},"obs":null}]
SELECT s ->> '$.obs[#-1]', s ->> '$.path[#-2]', json_array_length(s, '$.obs') < 100 FROM (SELECT hmm_sample('steps', 100000000, 1) AS s);
--> dead|alive|1

-- An end is entered at exactly its time: after three steps in which it was not, or with the density 2 exp(-3 t).
SELECT exp(hmm_loglik(json_set(hmm_model('steps'), '$.step', 1), '[{"t": 0}, {"t": 3, "value": "dead"}]'));
--> 0.140625
SELECT round(hmm_loglik('rates', '[{"t": 0}, {"t": 0.1, "value": "dead"}]') - ln(2), 12),
  round(hmm_loglik('rates', '[{"t": 0}, {"t": 0.1}]'), 12);
--> -0.3|-0.3
SELECT round(predicted_probs ->> 'dead', 6) FROM hmm_steps('rates', '[{"t": 0}, {"t": 100, "value": "gone"}]') WHERE pos = 1;
--> 0.666667
SELECT s ->> '$.obs[1].t' BETWEEN '2024-01-01 00:00:00' AND '2024-01-09', hmm_loglik(m, s -> 'obs') > -30
FROM (SELECT m, hmm_sample(m, '["2024-01-01", "2025-01-01"]', 1) AS s
      FROM (SELECT json_set(hmm_model('rates'), '$.time_unit', '1d') AS m));
--> 1|1

-- Rows that cannot be.
SELECT hmm_viterbi('steps', '[0, "dead", 1]');
--> error: the value at position 2 comes after an end, which is never left
SELECT hmm_loglik('steps', '[0, "dead", null]');
--> error: position 2 comes after an end
SELECT hmm_filter('steps', '[1]', hmm_filter('steps', '[0, "dead"]'));
--> error: position 0 comes after an end
SELECT hmm_loglik('rates', '[{"t": 0}, {"t": 1, "value": "dead"}, {"t": 2, "value": "gone"}]');
--> error: position 2 comes after an end
SELECT hmm_loglik('rates', '[{"t": 0, "value": "dead"}]');
--> error: is an end, which in continuous time cannot come first
SELECT hmm_loglik('rates', '[{"t": 0, "value": "x"}, {"t": 0, "value": "dead"}]');
--> error: position 1 is an end at the same time as the row before it

-- Models that cannot be.
SELECT hmm_model(json_set(hmm_model('steps'), '$.transition.dead', json('{"alive": 1}')));
--> error: transition of state "dead" leads out of an end
SELECT hmm_model(json_set(hmm_model('rates'), '$.rates.dead', json('{"well": 1e-30}')));
--> error: rates of state "dead" leads out of an end
SELECT hmm_model(json_set(hmm_model('steps'), '$.emission.dead', json('{"mean": 1, "variance": 1}')));
--> error: but an end emits nothing
SELECT hmm_model(json_set(hmm_model('rates'), '$.start', json('[0.5, 0.5, 0]')));
--> error: in continuous time no sequence begins in an end
SELECT hmm_model(json_set(hmm_model('steps'), '$.ends', 'died'));
--> error: ends names the undeclared state "died"
SELECT hmm_model(json_set(json_remove(hmm_model('rates'), '$.symbols'), '$.emission.well', json('{"dead": 1}')));
--> error: the end "dead" is also a symbol
SELECT hmm_model(json_set(hmm_model('rates'), '$.emission.well.x', 0.25));
--> error: emission of state "well" sums to 0.75

-- As rows, an end follows a renaming, and the data then use the new name.
SELECT parameter, value, state FROM hmm_dynamics WHERE model_id = (SELECT id FROM hmm_models WHERE name = 'steps');
--> ends|1.0|dead
UPDATE hmm_states SET state = '999' WHERE state = 'dead' AND model_id = (SELECT id FROM hmm_models WHERE name = 'steps');
SELECT hmm_viterbi('steps', '[0, 999, "999"]') -> 'path', hmm_viterbi('steps', column1, column2) -> 'path'
FROM (VALUES (1, 0.5), (2, 999.0));
--> ["alive",999,999]|["alive",999]
INSERT INTO hmm_parameters (model_id, state, parameter, value) SELECT id, '999', 'mean', 1 FROM hmm_models WHERE name = 'steps';
SELECT hmm_model('steps');
--> error: state "999" is an end, which emits nothing

-- With one other state, the rate is the deaths over the time at risk, and a last contact is a row without a value.
CREATE TABLE visits (patient, years, fev, died, stage);
INSERT INTO visits VALUES (1, 0, 90.5, 0, 'a'), (1, 1, 85.5, 0, 'b'), (1, 3, 1e9, 1, 'z'),
  (2, 0, 70.5, 0, 'a'), (2, 5, NULL, 0, NULL), (3, 0, NULL, 0, NULL), (3, 2, NULL, 0, NULL),
  (4, 0, 81.5, 0, 'b'), (4, 6, NULL, 1, NULL), (4, 7, NULL, 1, NULL);
CREATE VIEW lungs AS SELECT patient, years, iif(died, 'dead', fev) AS fev, stage FROM visits;
INSERT INTO hmm_save SELECT 'lungs', hmm_fit(patient, years, fev, stage,
  '{"states": 2, "ends": "dead", "time": "continuous", "smoothing": 0, "std_errors": true}') FROM lungs;
SELECT m -> 'states', round(m ->> '$.rates.0.dead', 6), m ->> '$.emission.0[0].mean', m -> '$.symbols[1]',
  m ->> '$.fit.observations', m ->> '$.fit.parameters' FROM (SELECT hmm_model('lungs') AS m);
--> [0,"dead"]|0.125|82.0|["a","b"]|6|4
SELECT round(std_error / value, 3) FROM hmm_estimates('lungs') WHERE parameter = 'rates';
--> 0.707
SELECT round(hmm_update(m, counts, '{"smoothing": 0}') ->> '$.rates.0.dead', 6)
FROM (SELECT m, hmm_counts(m, obs) AS counts FROM (SELECT json_set(hmm_model('lungs'), '$.rates.0.dead', 3) AS m),
  (SELECT hmm_seq(years, json_object('t', years, 'value', json_array(fev, stage))) AS obs FROM lungs GROUP BY patient));
--> 0.125
SELECT hmm_fit(patient, years, iif(fev = 'dead', 1, stage), '{"observed": true, "ends": 1, "step": 1}') -> 'states' FROM lungs;
--> ["a","b",1]
SELECT hmm_fit(patient, years, iif(fev = 'dead', 0, fev), '{"states": 3, "ends": 0}') -> 'states' FROM lungs;
--> [1,2,0]
SELECT hmm_fit_labeled(patient, years, fev, iif(fev = 'dead', NULL, stage), '{"ends": "dead"}') -> 'states' FROM lungs;
--> ["a","b","dead"]
SELECT hmm_fit(patient, years, fev, '{"states": 3, "ends": ["dead", "lost"]}') ->> '$.fit.warnings'
  LIKE '%lost_" is an end that no step enters%' FROM lungs;
--> 1
SELECT hmm_fit_labeled(patient, years, fev, stage, '{"ends": "dead"}') FROM lungs;
--> error: sequence "1": the value at position 2 and its label disagree on an end
SELECT hmm_fit(patient, years, fev, '{"states": 1, "ends": "dead"}') FROM lungs;
--> error: the ends count among the states
SELECT hmm_fit(patient, years, fev, '{"ends": "dead", "stop": true}') FROM lungs;
--> error: option stop does not combine with ends
SELECT hmm_fit(patient, years, fev, '{"ends": "dead", "moves": {"a": ["dead"], "dead": ["a"]}}') FROM lungs;
--> error: option moves leads out of "dead"
SELECT hmm_fit(patient, years, fev, stage, '{"ends": "lost", "init": "lungs"}') FROM lungs;
--> error: option ends does not match the starting model
SELECT hmm_fit(patient, years, iif(died, 'dead', NULL), '{"ends": "dead"}') FROM visits;
--> error: the first channel holds nothing but ends
SELECT hmm_fit(patient, years, iif(died, 'dead', stage), '{"ends": "dead", "observed": true, "moves": {"a": ["b", "dead"], "b": []}}')
FROM visits;
--> error: the state goes from "b" at position 1 (t = 1) to "dead" at position 2 (t = 3)

-- A symbol that only ever comes last is pointed out, and as an end it leaves nobody alive a year later.
CREATE TABLE panel AS
WITH RECURSIVE patients(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM patients WHERE n < 60)
SELECT n, value ->> 't' AS t, value ->> 'value' AS seen FROM patients, json_each(hmm_sample('{"ends": ["dead"], "start": {"well": 1},
  "rates": {"well": {"ill": 0.3}, "ill": {"well": 0.2, "dead": 0.3}}, "emission": {"well": {"fine": 1}, "ill": {"poor": 1}}}', 8, n), '$.obs');
SELECT w.value ->> 'message' LIKE 'the symbol "dead" only ever ends a sequence%option ends'
FROM json_each((SELECT hmm_fit(n, t, seen, '{"states": 2, "time": "continuous"}') FROM panel), '$.fit.warnings') w
WHERE w.value ->> 'code' = 'only_ends';
--> 1
SELECT m -> '$.fit.warnings', hmm_forecast(m, '[{"t": 0, "value": "fine"}, {"t": 1, "value": "dead"}]', '[2]') ->> '$[0].survival'
FROM (SELECT hmm_fit(n, t, seen, '{"time": "continuous", "ends": "dead"}') AS m FROM panel);
--> []|0.0
SELECT hmm_fit(value, '{"states": 1}') -> '$.fit.warnings' LIKE '%only_ends%'
FROM json_each('[["a", "a", "z"], ["a", "a", "a"], ["a", "z"]]');
--> 0

-- In a decoded table, errors='skip' leaves out the rows that cannot be.
CREATE TABLE calls (who, t, said);
INSERT INTO calls VALUES (1, 0, 'x'), (1, 1, 'dead'), (1, 2, 'y'), (1, 3, 'dead'), (2, 0, 'gone'), (3, 0, 'y'), (3, 1, 'oops');
CREATE INDEX calls_in_order ON calls (who, t);
CREATE VIRTUAL TABLE strict USING hmm(calls, model='rates', by=who, time=t, value=said);
CREATE VIRTUAL TABLE lenient USING hmm(calls, model='rates', by=who, time=t, value=said, errors='skip');
SELECT state FROM strict WHERE who = 1;
--> error: comes after an end
SELECT who, t, state, problem FROM lenient WHERE who < 3 ORDER BY who, t;
--> 1|0|well|NULL
--> 1|1|dead|NULL
--> 1|2|NULL|in column "said", the row comes after an end
--> 1|3|dead|NULL
--> 2|0|NULL|in column "said", no time leads up to this end
SELECT who, state FROM lenient WHERE from_end = 0;
--> 1|dead
--> 3|well
SELECT problem IS NOT NULL FROM lenient WHERE who = 1 AND t = 2;
--> 1

-- An end has no slopes to store.
INSERT INTO hmm_save VALUES ('choices', '{"ends": ["z"], "inputs": ["x"], "start": {"a": 1},
  "transition": {"a": {"a": 0.5, "z": 0.5}}, "emission": {"a": {"l": 0.5, "r": 0.5, "coef": {"r": {"x": 1}}}}}');
SELECT exp(hmm_loglik('choices', '[["r", 0], ["z", 0]]'));
--> 0.25

-- A hidden fit names the row whose end the moves or the start rule out.
CREATE TABLE course AS SELECT p.key AS who, h.key AS t,
  iif(h.key = 11, 'dead', 10 * (h.key / 4) + (h.key * 7 + p.key * 3) % 10 / 7.0) AS y
FROM json_each('[0, 1, 2, 3, 4, 5]') p, json_each(hmm_split('abcdefghijkl', '')) h
UNION ALL VALUES (9, 0, 0.5), (9, 1, 10.5), (9, 2, 'dead');
SELECT hmm_fit(who, t, y, '{"states": 4, "moves": "next", "start": "first", "ends": "dead"}') FROM course;
--> error: sequence "9": no chain of allowed moves leads to the end "dead" at position 2 (t = 2) in time
SELECT hmm_fit(who, t, y, '{"states": 4, "moves": "next", "start": "first", "ends": "dead", "restarts": 1}') FROM course;
--> error: sequence "9": no chain of allowed moves leads to the end "dead"
SELECT hmm_fit(who, t, y, '{"states": 4, "moves": "next", "start": "first", "ends": "dead", "clusters": 2}') FROM course;
--> error: sequence "9": no chain of allowed moves leads to the end "dead"
SELECT hmm_fit(who, t, y, '{"states": 4, "moves": "next", "ends": ["lost", "dead"], "time": "continuous"}') FROM course;
--> error: no chain of allowed moves leads to the end "dead"
SELECT hmm_fit(who, t, y, '{"states": 3, "start": "first", "ends": "dead"}') FROM course WHERE who < 9 OR t = 2;
--> error: sequence "9": it begins with the end "dead" at position 0 (t = 2)
SELECT hmm_fit(who, t, y, '{"moves": {"well": ["ill"]}, "ends": "dead"}') FROM course;
--> error: option moves has no move into the end "dead"
SELECT m -> 'states', json_array_length(m, '$.fit.candidates'), w.value ->> 'message' LIKE '%sequence "9"%position 2%'
FROM (SELECT hmm_fit(who, t, y, json_object('moves', 'next', 'start', 'first', 'ends', 'dead', 'criterion', value)) AS m
  FROM course, json_each('["bic", "held_out"]') GROUP BY value), json_each(m, '$.fit.warnings') w
WHERE w.value ->> 'code' = 'no_more_states';
--> [0,1,"dead"]|2|1
--> [0,1,"dead"]|2|1

-- A state with no moves out of it is no forgotten end.
SELECT hmm_fit(n, t, seen, '{"observed": true, "time": "continuous", "moves": {"fine": ["poor"], "poor": ["fine", "dead"]}}')
  -> '$.fit.warnings' FROM panel;
--> []

-- The options of a fit go with its own result as the starting model.
INSERT INTO hmm_save (name, model) SELECT 'course', hmm_fit(who, t, y, '{"states": ["u", "v"], "ends": "dead"}') FROM course;
SELECT hmm_fit(who, t, y, '{"states": ["u", "v"], "ends": "dead", "init": "course"}') -> 'states' FROM course;
--> ["u","v","dead"]

-- In a step that is an object, the first channel may come anywhere.
SELECT hmm_fit(value, '{"states": 2, "ends": "dead"}') -> 'channels' FROM json_each('[
  [{"z": 1.5, "a": 2.5}, {"z": 2.5, "a": 1.5}, {"a": "n/a", "z": "dead"}], [{"z": 1.7, "a": 2.1}, {"z": 0.5, "a": 3.5}]]');
--> ["z","a"]
SELECT hmm_fit(value, '{"states": 2, "ends": "dead", "regress_on": "x"}') -> 'states' FROM json_each('[
  [{"x": 1.5, "y": 2.5}, {"x": 2.5, "y": 1.5}, {"x": 1.5, "y": "dead"}], [{"x": 1.7, "y": 2.1}, {"x": 0.5, "y": 3.9}]]');
--> [0,"dead"]

-- A number cannot be both an end and a count.
SELECT hmm_fit(value, '{"states": 2, "ends": 4, "family": "poisson"}') FROM json_each('[[1, 6, 4], [2, 3, 5]]');
--> error: the end 4 lies among the values of the first channel
INSERT INTO hmm_save (name, model)
SELECT 'counts', hmm_fit(value, '{"states": 2, "ends": 4, "family": "poisson"}') FROM json_each('[[3, 3, 4], [2, 3, 3]]');
SELECT count(hmm_sample('counts', 50, key)) FROM json_each(hmm_split('abcdefghijkl', ''));
--> error: the value 4 was drawn, which is also the name of an end

-- A stay without an end is beyond format 2.
SELECT hmm_fit(who, t, y, json_object('states', 2, 'durations', json('true'), 'first_stay', 'fresh', 'moves', json(value)))
  ->> 'format' FROM course, json_each('[{"0": [1], "1": [0]}, {"0": [1]}]') WHERE y <> 'dead' GROUP BY key;
--> 2
--> 3

-- No move leads out of an end, so what follows it needs no inputs.
INSERT INTO hmm_save (name, model) VALUES ('hazard', '{"ends": ["dead"], "inputs": ["x"], "start": {"w": 1},
  "rates": {"w": {"dead": 0.1}}, "transition_coef": {"w": {"dead": {"x": 1}}}, "emission": {"w": {"w": 1}}}');
CREATE TABLE padded (who, t, y, x);
INSERT INTO padded VALUES (1, 0, 'w', 1), (1, 1, 'dead', NULL), (1, 5, 'dead', NULL), (2, 0, 'w', 1), (2, 1, 'dead', NULL), (2, 5, 'w', 1),
  (3, 0, 'w', 0), (3, 1, 'w', 0), (3, 2, 'dead', 0), (3, 3, 'dead', NULL), (4, 0, 'w', 1), (4, 1, 'w', 1), (4, 2, 'dead', 1), (4, 4, 'dead', NULL);
SELECT round(hmm_loglik('hazard', t, y, x), 9) = round(ln(0.1) + 1 - 0.1 * exp(1), 9) FROM padded WHERE who = 1;
--> 1
SELECT hmm_forecast('hazard', '[{"t": 0, "value": ["w", 1]}, {"t": 1, "value": ["dead", null]}]', '[{"t": 5, "value": 1}]') ->> '$[0].survival';
--> 0.0
SELECT hmm_filter('hazard', '[{"t": 5, "value": ["dead", null]}]',
  hmm_filter('hazard', '[{"t": 0, "value": ["w", 1]}, {"t": 1, "value": ["dead", null]}]')) ->> 'state';
--> dead
CREATE VIRTUAL TABLE unpadded USING hmm(padded, model='hazard', by=who, time=t, value=(y, x), errors='skip');
SELECT who, t, state, problem FROM unpadded WHERE who < 3 AND t > 0 ORDER BY who, t;
--> 1|1|dead|NULL
--> 1|5|dead|NULL
--> 2|1|dead|NULL
--> 2|5|NULL|in column "y", the row comes after an end
SELECT round(hmm_fit(who, t, y, x, o.value) FILTER (WHERE x IS NOT NULL) ->> '$.fit.log_likelihood', 3)
  = round(hmm_fit(who, t, y, x, o.value) ->> '$.fit.log_likelihood', 3)
FROM padded, json_each('[{"states": 2, "ends": "dead", "transition_on": "x"},
  {"states": 2, "ends": "dead", "transition_on": "x", "step": 1},
  {"states": 2, "ends": "dead", "transition_on": "x", "time": "continuous"}]') o WHERE who > 2 GROUP BY o.key;
--> 1
--> 1
--> 1
