-- Every family, as a document, as rows and through every function.
.read models.inc
CREATE TABLE docs (name, doc);
INSERT INTO docs SELECT column1, '{"states": ["lo", "hi"], "start": [0.5, 0.5], "transition": [[0.9, 0.1], [0.2, 0.8]], ' || column2 || '}' FROM (VALUES
  ('normal', '"family": "gaussian", "emission": [{"mean": 0, "variance": 1}, {"mean": 5, "variance": 4}]'),
  ('diag', '"family": "gaussian", "emission": [{"mean": [0, 1], "variance": [1, 2]}, {"mean": [5, 6], "variance": [1, 2]}]'),
  ('full', '"family": "gaussian", "channels": ["x", "y"], "emission": {"lo": {"mean": {"y": 1, "x": 0}, "covariance": [[1, 0.5], [0.5, 2]]},
    "hi": {"mean": [5, 6], "covariance": [[1, 0], [0, 1]]}}'),
  ('mixture', '"family": "gaussian", "emission": [{"mean": 0, "variance": 1},
    {"weights": [0.25, 0.75], "components": [{"mean": 4, "variance": 1}, {"mean": 8, "variance": 1}]}]'),
  ('counts', '"family": "poisson", "emission": [{"rate": 1}, {"rate": 40}]'),
  ('gamma', '"family": "gamma", "emission": [{"mean": 1, "sd": 0.5}, {"mean": 40, "sd": 9}]'),
  ('two gammas', '"family": "gamma", "emission": [{"mean": [1, 2], "sd": [1, 3]}, {"mean": [40, 2], "sd": [9, 1]}]'),
  ('two counts', '"family": "poisson", "emission": [{"rate": [1, 0]}, {"rate": [9, 3]}]'),
  ('two normals', '"family": ["gaussian", "gaussian"], "emission": [[{"mean": 0, "variance": 1}, {"mean": 0, "variance": 1}],
    [{"mean": 3, "variance": 1}, {"mean": 3, "variance": 1}]]'),
  ('mixed', '"family": {"page": "categorical", "secs": "gaussian", "clicks": "poisson"}, "unknown": {"lo": {"page": 0.1}},
    "emission": {"lo": {"page": {"home": 0.9}, "secs": {"mean": 1, "variance": 1}, "clicks": {"rate": 1}},
                 "hi": {"page": {"home": 0.5, "cart": 0.5}, "secs": {"mean": 9, "variance": 1}, "clicks": {"rate": 5}}}'));
INSERT INTO hmm_save SELECT * FROM docs;
SELECT sum(hmm_model(name) = hmm_model(doc)), sum(hmm_model(hmm_model(doc)) = hmm_model(doc)) FROM docs;
--> 10|10

CREATE TABLE samples AS SELECT name, s -> 'obs' obs, s -> 'path' path FROM (SELECT name, hmm_sample(name, 300, 1) s FROM docs);
SELECT count(*) FROM samples WHERE
  abs(hmm_loglik(name, obs) + (SELECT sum(surprise) FROM hmm_steps(name, obs))) < 1e-9
  AND abs(hmm_loglik(name, obs) - (hmm_filter(name, obs) ->> 'log_prob')) < 1e-9
  AND hmm_loglik(name, obs) = (SELECT hmm_loglik(name, key, value) FROM json_each(obs))
  AND hmm_viterbi(name, obs) ->> 'path' = (SELECT path FROM hmm_paths(name, obs, 2) WHERE rank = 1)
  AND (SELECT sum(length) FROM hmm_runs(name, obs)) = 300
  AND (SELECT avg(s.state = p.value) FROM hmm_steps(name, obs) s JOIN json_each(samples.path) p ON p.key = s.pos) > 0.95
  AND abs((SELECT gamma FROM hmm_trellis(name, obs) WHERE pos = 7 AND state = 'lo') - (hmm_posterior(name, obs) ->> '$.probs[7].lo')) < 1e-9;
--> 10

-- One step of streaming is one iteration of fitting.
SELECT count(*) FROM samples WHERE abs(
  (SELECT hmm_loglik(hmm_update(name, c), obs) FROM (SELECT hmm_counts(m, o) c FROM (SELECT name m, obs o)) GROUP BY c) -
  (SELECT hmm_fit(o, json_object('init', m, 'max_iter', 1)) ->> '$.fit.log_likelihood' FROM (SELECT name m, obs o))) < 1e-9;
--> 10

-- Densities by hand.
SELECT hmm_posterior('normal', '[2]') ->> '$.probs[0].lo', hmm_loglik('normal', '["2.0"]'), hmm_loglik('counts', '[2]');
--> 0.45466…|-2.82388…|-2.386294…
SELECT hmm_loglik('full', '[{"x": 0}]'), hmm_loglik('full', '[[0, ""]]'), hmm_loglik('full', '["[0, null]"]'), hmm_prob('full', '[{}, null]');
--> -1.612082…|-1.612082…|-1.612082…|{"log_prob":0.0…,"prob":1.0,"length":2,"missing":4}
SELECT hmm_forecast('mixture', '[]') -> '$[0].obs', hmm_forecast('mixed', '[]') -> '$[0].obs';
--> {"mean":3.5,"variance":14.75}|{"page":{"home":0.7,"cart":0.25},"secs":{"mean":5.0,"variance":17.0},"clicks":{"mean":3.0,"variance":7.0}}
SELECT hmm_viterbi('two counts', '[[1, 1]]') -> 'path', hmm_viterbi('mixed', '[{"page": "new"}]');
--> ["hi"]|{"path":["lo"],"log_prob":…,"prob":0.05,"missing":2,"unknown":1}
SELECT hmm_prob(json_set(hmm_model('normal'), '$.emission.lo.variance', 1e-300), '[0,0,0,0]') -> 'prob';
--> 1e308

-- A seed gives these very digits on every platform.
SELECT hmm_sample('mixed', 2, 7) -> 'obs' = '[{"page":"home","secs":1.3939678659275863,"clicks":2},{"page":"home","secs":0.8344080226852046,"clicks":2}]',
       hmm_sample('full', 1, 7) -> 'obs' = '[{"x":-0.34970296817723673,"y":0.6291011822590264}]', hmm_sample('counts', 6, 2) -> 'obs';
--> 1|1|[50,43,37,49,33,37]

-- Values that a family cannot take.
SELECT hmm_loglik('normal', '[1, "NA"]');
--> error: value "NA" at position 1 is not a number, which the gaussian family needs
SELECT hmm_loglik('normal', 1, 9e999);
--> error: value +Inf at position 0 is infinite
SELECT hmm_loglik('counts', '[1, 2, -3]');
--> error: value -3 at position 2 is not a count
SELECT hmm_fit('s', key, value, '{"family": "poisson"}') FROM json_each('[1, 2.5]');
--> error: hmm_fit: sequence "s": value 2.5 at position 1 is not a count
SELECT hmm_fit(column1, '{"family": "gaussian"}') FROM (VALUES ('[1, 2]'), ('[1, "NaN"]'));
--> error: sequence 1: value "NaN" at position 1 is not a number
SELECT hmm_fit('[0.5, 1e200]', 1);
--> error: value 1e+200 at position 1 is too large to fit
SELECT hmm_loglik('full', '[{"x": 0, "z": 1}]');
--> error: channel "z" at position 0 is not in model "full" (its channels: x, y)
SELECT hmm_loglik('full', '[3]');
--> error: the step at position 0 is 3, but model "full" has 2 channels (x, y)

-- Rows are editable, and can be written by hand.
UPDATE hmm_channels SET channel = 'width' WHERE channel = 'x';
UPDATE hmm_parameters SET value = 0.25 WHERE parameter = 'covariance' AND state = 'lo';
SELECT hmm_model('full') -> 'channels', hmm_model('full') -> '$.emission.lo';
--> ["width","y"]|{"mean":[0.0,1.0],"covariance":[[1.0,0.25],[0.25,2.0]]}
UPDATE hmm_parameters SET value = 9 WHERE parameter = 'covariance' AND state = 'lo';
SELECT hmm_model('full');
--> error: covariance of state "lo" is not positive definite
INSERT INTO hmm_models (id, name) VALUES (99, 'by hand');
INSERT INTO hmm_states (model_id, state) VALUES (99, 'only');
INSERT INTO hmm_transitions VALUES (99, 'only', 'only', 1);
INSERT INTO hmm_parameters (model_id, state, parameter, value) VALUES (99, 'only', 'mean', 3);
SELECT hmm_model(99);
--> error: hmm_parameters lacks the "variance" of state "only"
INSERT INTO hmm_parameters (model_id, state, parameter, value) VALUES (99, 'only', 'variance', 1);
SELECT hmm_loglik(99, '[3]');
--> -0.918939…

-- Faults in documents.
CREATE VIEW one AS SELECT '{"start": [1], "transition": [[1]], ' head;
SELECT hmm_model(head || '"emission": [[1]], "emmision": 1}') FROM one;
--> error: key "emmision" in the model is unknown (the known ones: format, family,
SELECT hmm_model(head || '"emission": [{"mean": 0, "variance": 1}]}') FROM one;
--> error: give the "family"
SELECT hmm_model(head || '"family": "gaussian", "emission": [{"mean": 0, "variance": 0}]}') FROM one;
--> error: variance of state "0" is 0; it must be positive
SELECT hmm_model(head || '"family": "gaussian", "emission": [{"mean": [0, 1], "variance": [1]}]}') FROM one;
--> error: variance of state "0" has 1 value for 2 channels
SELECT hmm_model(head || '"family": "normal", "emission": [[1]]}') FROM one;
--> error: family "normal" is unknown
SELECT hmm_model(head || '"symbols": [1, "1"], "emission": [[0.5, 0.5]]}') FROM one;
--> error: symbols repeats the name "1"
SELECT hmm_model(head || '"emission": [{"a": 0.5, "a": 0.5}]}') FROM one;
--> error: emission of state "0" repeats the symbol "a"
SELECT hmm_model(head || '"stop": [0.5], "emission": [[1]]}') FROM one;
--> error: transition of state "0" sums to 1.5 with its stop of 0.5
SELECT hmm_model('{"start": {"a": 1}, "transition": {"a": {"b": 1}}, "emission": {"a": {"x": 1}}}');
--> error: transition of state "a" names the undeclared state "b"
SELECT hmm_model('{"start": [1]');
--> error: invalid model document: malformed JSON at byte 13

-- The gamma family. With sd = mean it is the exponential distribution, whose log density at 3 is -log 2 - 3/2.
SELECT hmm_loglik('{"family": "gamma", "start": [1], "transition": [[1]], "emission": [{"mean": 2, "sd": 2}]}', '[3]');
--> -2.19314718056…
SELECT m ->> 'format', round(m ->> '$.emission.0.mean'), round(m ->> '$.emission.1.mean' / 10) FROM (
  SELECT hmm_fit(obs, '{"family": "gamma"}') m FROM samples WHERE name = 'gamma');
--> 2|1.0|4.0
UPDATE hmm_parameters SET value = 3 WHERE parameter = 'sd' AND model_id = (SELECT id FROM hmm_models WHERE name = 'gamma');
SELECT hmm_model('gamma') -> '$.emission.lo', hmm_forecast('gamma', '[]') ->> '$[0].obs.mean';
--> {"mean":1.0,"sd":3.0}|20.5
SELECT hmm_viterbi('gamma', '[1, -2]');
--> error: value -2 at position 1 is outside the gamma family
SELECT hmm_model(json_set(hmm_model('gamma'), '$.emission.hi.sd', 0));
--> error: sd of state "hi" is 0; it must be from 1e-75 to 1e75
