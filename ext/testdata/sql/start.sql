-- A start that depends on inputs. With the states in plain sight, it is a logistic regression on the first rows.
SELECT hmm_init() > 0;
--> 1
CREATE TABLE visits AS
SELECT p.key AS person, t.key AS t, 30 + p.key % 2 * 20 AS age,
       iif(t.key = 0, iif(p.key / 2 % 4 < 1 + p.key % 2 * 2, 'ill', 'well'), iif((p.key + t.key) % 3, 'well', 'ill')) AS seen
FROM json_each(hmm_split(hex(zeroblob(40)), '')) p, json_each('[0, 0, 0]') t;

-- A quarter of the young begin ill, and three quarters of the old. The log odds ratio is log 9, with a variance of
-- 1/10 + 1/30 + 1/10 + 1/30. Only the first row needs the input.
INSERT INTO hmm_save SELECT 'onset', hmm_fit_labeled(person, t, seen, iif(t = 0, age, NULL), seen,
  '{"start_on": ["age"], "smoothing": 0, "std_errors": true}') FROM visits;
SELECT path, other, -20 * value, 20 * std_error FROM hmm_estimates('onset') WHERE parameter = 'start_coef' AND state = 'well';
--> $.start_coef.well.age|age|2.19722…|0.516…
SELECT hmm_model('onset') ->> 'format', hmm_model('onset') ->> '$.fit.parameters', count(*) FROM hmm_dynamics WHERE parameter = 'start_coef';
--> 3|6|2

-- Every function goes by the first step's inputs.
SELECT hmm_prob('onset', '[["ill", 50]]') ->> 'prob', hmm_viterbi('onset', '[["ill", 30]]') ->> 'prob';
--> 0.75000…|0.25000…
SELECT hmm_forecast('onset', '[]', '[50]') ->> '$[0].states.ill', hmm_filter('onset', '[[null, 30]]') ->> '$.probs.ill';
--> 0.75000…|0.25000…
SELECT hmm_filter('onset', '[[null, null]]', hmm_filter('onset', '[[null, 30]]')) ->> 'length';
--> 2
SELECT max(alpha), (SELECT max(prob) FROM hmm_paths('onset', '[[null, 50]]', 2)) FROM hmm_trellis('onset', '[[null, 50]]');
--> 0.75000…|0.75000…
SELECT round(avg(hmm_sample('onset', '[50]', key) ->> '$.path[0]' = 'ill'), 1) IN (0.7, 0.8) FROM json_each(hmm_split(hex(zeroblob(500)), ''));
--> 1
CREATE VIRTUAL TABLE health USING hmm(visits, model='onset', by=person, time=t, value=(seen, age));
SELECT DISTINCT age, predicted FROM health WHERE t = 0 ORDER BY 1;
--> 30|well
--> 50|ill
SELECT hmm_loglik('onset', '[["ill", null]]');
--> error: is a missing input, which the start depends on

-- It combines with each kind of time.
SELECT key, round(hmm_fit_labeled(person, t, seen, age, seen, json_patch(value, '{"start_on": ["age"]}')) ->> '$.start_coef.well.age' * -20, 3)
FROM visits, json_each('[{"step": 1}, {"time": "continuous"}, {"durations": true}, {"transition_on": ["age"]}]') GROUP BY key;
--> 0|2.197
--> 1|2.197
--> 2|2.197
--> 3|2.197

-- Its rows can be edited, a plain model can be given it, and it cannot also be stationary.
DELETE FROM hmm_dynamics;
SELECT hmm_model('onset') -> 'start_coef', round(hmm_fit(person, t, seen, age, '{"init": "onset", "start_on": ["age"]}') ->> '$.start_coef.well.age' * -20, 3) FROM visits;
--> NULL|2.197
SELECT hmm_fit(person, t, seen, age, '{"states": 2, "start_on": ["age"], "start": "stationary"}') FROM visits;
--> error: a stationary start follows the transitions, and cannot depend on inputs

-- The steps ahead need no input that only the start reads.
CREATE TABLE entry AS SELECT json('{"family": "gaussian", "inputs": ["z"], "start": {"a": 0.5, "b": 0.5}, "start_coef": {"b": {"z": 1}},
  "center": {"z": 1}, "transition": {"a": {"a": 1}, "b": {"a": 0.5, "b": 0.5}},
  "emission": {"a": {"mean": 0, "variance": 1}, "b": {"mean": 50, "variance": 1}}}') AS m;
SELECT hmm_forecast(m, '[[50, 1]]', 2) ->> '$[1].states.b', hmm_forecast(m, '[[50, 1]]') ->> '$[0].states.b',
       json_array_length(hmm_sample(m, '[1, null, null]'), '$.path') FROM entry;
--> 0.25|0.5|3
SELECT hmm_forecast(m, '[]', 2) FROM entry;
--> error: the value at position 0 is a missing input, which the start depends on
SELECT hmm_fit(json('[[0, 1], [50, 2]]'), json_object('init', json_remove(m, '$.start_coef'), 'start_on', json('["z"]'),
  'freeze', 'start')) FROM entry;
--> error: option start_on has no effect on a start that is frozen

-- A stray row does not pass for the real one.
SELECT hmm_init() > 0;
--> 1
INSERT INTO hmm_save SELECT 'entry', m FROM entry;
CREATE VIEW entry_id AS SELECT id FROM hmm_models WHERE name = 'entry';
INSERT INTO hmm_dynamics (model_id, parameter, value, state, input) SELECT id, 'center', 9, 'a', 'z' FROM entry_id;
SELECT hmm_model('entry');
--> error: a row of center has the state "a", but that parameter has none
UPDATE hmm_dynamics SET parameter = 'start_coef', next_state = 'b' WHERE value = 9;
SELECT hmm_model('entry');
--> error: a row of start_coef has the next_state "b", but that parameter has none
UPDATE hmm_dynamics SET parameter = 'step', state = '', next_state = '' WHERE value = 9;
SELECT hmm_model('entry');
--> error: a row of step has the input "z", but that parameter has none
DELETE FROM hmm_dynamics WHERE value = 9;
UPDATE hmm_dynamics SET value = 9e999 WHERE parameter = 'center' AND model_id IN entry_id;
SELECT hmm_model('entry');
--> error: center of input "z" is

-- A refit that is aligned may add, drop and reorder inputs, but for those that the earlier emissions read.
CREATE TABLE refit AS SELECT key / 10 AS g, key AS t, 50 * (key / 5 % 2) + sin(key * key) AS y, key % 7 AS z, 100 + key % 3 AS w
FROM json_each(hmm_split(hex(zeroblob(50)), ''));
CREATE TABLE sloped AS SELECT json_set(m, '$.emission.a.mean', 5050, '$.emission.b.mean', 5000, '$.inputs', json('["z", "w"]'),
  '$.emission.a.coef.w', -49.5, '$.emission.b.coef.w', -49.5, '$.emission.a.variance', 1e4, '$.emission.b.variance', 1e4) AS m FROM entry;
SELECT round(hmm_fit(g, t, y, json_object('states', 2, 'align', json(m))) ->> '$.emission.b.mean') FROM refit, entry;
--> 50.0
SELECT round(hmm_fit(g, t, y, w, z, json_object('states', 2, 'inputs', json('["w", "z"]'), 'transition_on', json('["w"]'),
  'align', json(m))) ->> '$.emission.a.mean') FROM refit, sloped;
--> 50.0
SELECT hmm_fit(g, t, y, json_object('states', 2, 'align', json(m))) FROM refit, sloped;
--> error: the emissions of the model of option align depend on the input "w", which the fit lacks

-- In continuous time no sequence begins in an end, so it has no slope, whichever state the others are compared with.
SELECT DISTINCT hmm_fit(g.key, t.key, iif(t.key = 3, 'gone', s.value * g.value + (g.key + t.key) % 3 * 0.1), g.key / 4,
  '{"states": ["lo", "hi"], "ends": ["gone"], "time": "continuous", "start_on": ["age"]}') ->> '$.start_coef.gone.age' = 0
FROM json_each('[0, 0, 0, 1, 0, 1, 1, 1]') AS g, json_each('[0, 1, 2, 3]') AS t, json_each('[-10, 10]') AS s GROUP BY s.key;
--> 1
