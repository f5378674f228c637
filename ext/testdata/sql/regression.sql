-- The further families, masses at zero, regressions, constraints and standard errors.
.read models.inc
CREATE TABLE docs (name, doc, future);
INSERT INTO docs SELECT column1, '{"states": ["lo", "hi"], "start": [0.5, 0.5], "transition": [[0.9, 0.1], [0.2, 0.8]], ' || column2 || '}',
  iif(column2 LIKE '%inputs%', (SELECT json_group_array(json_array(i % 7 / 3.0, i % 2)) FROM n WHERE i < 200), 200) FROM (VALUES
  ('student', '"family": "student", "emission": [{"location": 0, "scale": 1, "df": 4}, {"location": 15, "scale": 2, "df": 1e308}]'),
  ('lognormal', '"family": "lognormal", "emission": [{"log_mean": 0, "log_sd": 0.5, "zero": 0.2}, {"log_mean": 4, "log_sd": 0.5}]'),
  ('beta', '"family": "beta", "emission": [{"mean": 0.1, "precision": 30}, {"mean": 0.8, "precision": 30}]'),
  ('vonmises', '"family": "vonmises", "emission": [{"mean": 0, "concentration": 9}, {"mean": 3, "concentration": 9}]'),
  ('negbin', '"family": "negbin", "emission": [{"mean": [2, 2], "size": [3, 1], "zero": [0.1, 0.2]}, {"mean": [900, 2], "size": [20, 1]}]'),
  ('multinomial', '"family": "multinomial", "emission": [{"probs": {"a": 0.5, "b": 0.5, "c": 0}}, {"probs": [0, 0.02, 0.98]}]'),
  ('line', '"family": "gaussian", "inputs": ["x", "y"], "emission": [{"mean": 0, "variance": 1, "coef": {"y": 2}, "ar": [0.5]},
    {"mean": 30, "variance": 1, "coef": {"y": -1}, "ar": [0.1, 0.1]}]'),
  ('mixed', '"family": {"a": "multinomial", "b": "multinomial", "page": "categorical", "n": "poisson"}, "inputs": ["x", "y"], "unknown": {"lo": {"page": 0.1}},
    "emission": [[{"probs": 0.5}, {"probs": 0.5}, {"home": 0.9}, {"rate": 1, "coef": {"x": 0.5}}],
                 [{"probs": 0.1}, {"probs": 0.9}, {"home": 0.5, "cart": 0.5}, {"rate": 40, "coef": [0.1, 0.2], "zero": 0.01}]]'));
INSERT INTO hmm_save SELECT name, doc FROM docs;
SELECT sum(hmm_model(name) = hmm_model(doc)), sum(hmm_model(hmm_model(doc)) = hmm_model(doc)), min(hmm_model(doc) ->> 'format') FROM docs;
--> 8|8|2
SELECT count(*) > 100, sum(abs((hmm_model(name) ->> path) - value) > 1e-12 * abs(value)) FROM docs, hmm_estimates(name);
--> 1|0

CREATE TABLE samples AS SELECT name, future, s -> 'obs' obs, s -> 'path' path FROM (SELECT name, future, hmm_sample(name, future, 1) s FROM docs);
SELECT count(*) FROM samples WHERE
  abs(hmm_loglik(name, obs) + (SELECT sum(surprise) FROM hmm_steps(name, obs))) < 1e-9
  AND hmm_loglik(name, obs) = (SELECT hmm_loglik(name, key, value) FROM json_each(obs))
  AND abs(hmm_loglik(name, obs) - (hmm_filter(name, json_array(obs -> '$[199]'), hmm_filter(name, json_remove(obs, '$[199]'))) ->> 'log_prob')) < 1e-9
  AND json_array_length(hmm_forecast(name, obs, future)) = 200
  AND (SELECT avg(s.state = p.value) > 0.95 AND avg(p_value < 0.1) < 0.16 AND count(expected) > 197 AND count(residual) > 197
       FROM hmm_steps(name, obs) s JOIN json_each(samples.path) p ON p.key = s.pos)
  AND abs((SELECT hmm_loglik(hmm_update(name, c), obs) FROM (SELECT hmm_counts(m, o) c FROM (SELECT name m, obs o)) GROUP BY c) -
      (SELECT hmm_fit(o, json_object('init', m, 'max_iter', 1)) ->> '$.fit.log_likelihood' FROM (SELECT name m, obs o))) < 1e-9;
--> 8
SELECT hmm_filter('line', '[[1.5, 0, 0]]') -> 'latest', hmm_forecast('line', '[[4, 0, 0], [2, 0, 0]]', '[{"y": 1}]') -> '$[0].obs';
--> [[null,1.5]]|{"mean":14.039,"variance":172.777879}

-- Rows are the model.
UPDATE hmm_channels SET channel = 'wind' WHERE channel = 'y';
UPDATE hmm_parameters SET value = 3 WHERE parameter = 'coef' AND value = 2;
SELECT hmm_model('line') -> 'inputs', hmm_model('line') -> '$.emission.lo';
--> ["x","wind"]|{"mean":0.0,"variance":1.0,"coef":{"wind":3.0},"ar":[0.5,0.0]}

-- A regression on rows, with its errors.
CREATE TABLE r AS SELECT key t, key % 10 x, 2 + 3 * (key % 10) + 40 * (key / 50 % 2) + value y
FROM json_each(hmm_sample('{"family": "gaussian", "start": [1], "transition": [[1]], "emission": [{"mean": 0, "variance": 1}]}', 400, 1), '$.obs');
INSERT INTO hmm_save SELECT 'r', hmm_fit(1, t, y, x, '{"states": ["a", "b"], "regress_on": ["x"], "shared": ["x", "variance"], "start": "stationary", "std_errors": true}') FROM r;
UPDATE hmm_states SET state = 'c' WHERE state = 'b';
SELECT path, other, round(value), round(std_error, 3), low < 3 AND 3 < high FROM hmm_estimates('r') WHERE parameter = 'coef';
--> $.emission.a.coef.x|x|3.0|0.018|1
--> $.emission.c.coef.x|x|3.0|0.018|1
SELECT hmm_model('r') ->> '$.fit.parameters', max(abs(share - (hmm_model('r') ->> ('$.start.' || state)))) < 1e-9 FROM hmm_summary('r');
--> 6|1
CREATE VIRTUAL TABLE d USING hmm(r, model='r', time=t, value=y);
SELECT state, round(expected - 3 * x) FROM d WHERE t IN (30, 80);
--> a|3.0
--> c|41.0
SELECT hmm_fit(1, t, json_object('x', x, 'y', y), '{"states": 1, "inputs": ["x"], "regress_on": ["x"]}') -> 'channels',
  hmm_fit_labeled(1, t, y, x, t / 50 % 2, '{"regress_on": "x"}') ->> '$.emission."1".coef.x' FROM r;
--> ["y"]|3.0…
SELECT m ->> '$.emission.a.mean', m ->> '$.transition.a.c', m ->> '$.fit.parameters',
  (SELECT group_concat(path) FROM hmm_estimates(m) WHERE std_error IS NULL AND parameter <> 'start') FROM (
  SELECT hmm_fit(1, t, y, x, json_object('init', json_set(hmm_model('r'), '$.emission.a.mean', 1, '$.transition.a', json('[0.75, 0.25]')),
    'freeze', json_array('$.emission.a.mean', '$.transition.a.c'), 'std_errors', 1)) m FROM r);
--> 1.0|0.25|7|$.transition.a.a,$.transition.a.c,$.emission.a.mean
SELECT state, share, mean_stay, emits FROM hmm_summary('m0') UNION ALL SELECT state, share, mean_stay, emits FROM hmm_summary('stuck') LIMIT 3;
--> A|0.5|10.0|{"0":0.9,"1":0.1}
--> B|0.5|10.0|{"0":0.2,"1":0.8}
--> 0|1.0|…|{"0":1.0,"1":0.0}
SELECT hmm_fit('[0, 1.5, 2.5, 0]', '{"family": "gamma", "states": 1}') ->> '$.emission."0".zero';
--> 0.5

-- Mistakes.
SELECT hmm_fit('a', t, 30 * x, '{"family": "vonmises"}') FROM r;
--> error: sequence "a": value 30 at position 1 is more than a full turn, so the angles look like degrees
SELECT hmm_viterbi('beta', '[0.5, 0]');
--> error: value 0 at position 1 is outside the beta family…give the emission a "zero" mass
SELECT hmm_fit(1, t, x, '{"family": "poisson", "lags": 1}') FROM r;
--> error: option lags does not apply to the poisson family
SELECT hmm_fit(1, t, y, '{"regress_on": ["x"]}') FROM r;
--> error: a step has 1 value, but needs its channels and then 1 input (x)
SELECT hmm_fit(1, t, y, '{"shared": ["lags"]}') FROM r;
--> error: option shared has "lags", which the model has not
SELECT hmm_fit(1, t, y, x, '{"init": "r", "freeze": ["$.emission.z"]}') FROM r;
--> error: the path "$.emission.z" in option freeze leads to no parameter
SELECT hmm_sample('r', 3);
--> error: model "r" has inputs (x); in place of length, give an array
SELECT hmm_fit('[0, 0, 1]', '{"init": "stuck", "start": "stationary"}');
--> error: a stationary start needs a chain
SELECT hmm_fit('[1e139,-1e139,1,2,3,1e139,-1e139,1,2,3]',
  '{"init": {"family": "gaussian", "start": [1], "transition": [[1]], "emission": [{"mean": 0, "variance": 1, "ar": [1e30]}]}}');
--> error: the values span too many orders of magnitude
