-- Regressions of symbols, of lognormal values and of channels that covary.
SELECT hmm_init();
--> 4
INSERT INTO hmm_save (name, model) VALUES ('choice', '{"inputs": ["price"], "start": [1], "transition": [[1]],
  "emission": [{"buy": 0.5, "pass": 0.5, "coef": {"pass": {"price": 2}}}]}');
SELECT hmm_model('choice') ->> 'format', hmm_model('choice') -> '$.emission.0';
--> 3|{"buy":0.5,"pass":0.5,"coef":{"buy":{"price":0.0},"pass":{"price":2.0}}}
SELECT hmm_forecast('choice', '[]', '[1]') ->> '$[0].obs.pass', hmm_loglik('choice', '[["buy", 1], ["buy", null]]');
--> 0.880797…|-2.126928…
SELECT hmm_forecast('choice', '[]', '[null]') -> '$[0].obs', hmm_sample('choice', '[50, -50, null]', 1) -> 'obs';
--> {"buy":null,"pass":null}|[["pass",50.0],["buy",-50.0],[null,null]]
SELECT parameter, other_channel, value FROM hmm_parameters ORDER BY 1;
--> coef:buy|price|0.0
--> coef:pass|price|2.0
UPDATE hmm_parameters SET value = -2 WHERE parameter = 'coef:pass';
SELECT path, parameter, other, value FROM hmm_estimates('choice') WHERE value < 0;
--> $.emission."0".coef.pass.price|coef|price|-2.0
-- With a number, that key is a symbol like any other.
SELECT hmm_loglik('{"start": [1], "transition": [[1]], "emission": [{"coef": 0.5, "x": 0.5}]}', '["coef"]');
--> -0.693…
SELECT hmm_fit(1, key, value ->> 0, value ->> 1, '{"states": 1, "regress_on": "x"}') FROM json_each('[["coef", 1], ["a", 2]]');
--> error: cannot have the symbol "coef"
SELECT hmm_model('{"inputs": ["x"], "start": [1], "transition": [[1]], "emission": [{"a": 1, "coef": {"b": {"x": 1}}}]}');
--> error: coef of state "0" names the undeclared symbol "b"
SELECT hmm_model('{"start": [1], "transition": [[1]], "emission": [{"a": 1, "coef": {"a": {"x": 1}}}]}');
--> error: coef of state "0" needs inputs

-- One state on a sign has the odds of each cell of the table, and their textbook error: sqrt(1/30 + 1/10 + 1/20 + 1/40).
CREATE TABLE cells AS WITH RECURSIVE n (t) AS (SELECT 0 UNION ALL SELECT t + 1 FROM n WHERE t < 99)
SELECT t, iif(t < 10 OR t >= 60, 'yes', 'no') AS answer, t >= 40 AS sign, exp(t % 2 + 3 * (t >= 40)) AS size, t % 3 + 0.5 AS x FROM n;
SELECT exp(value), std_error FROM hmm_estimates((SELECT hmm_fit(1, t, answer, 2020 + sign,
  '{"states": 1, "regress_on": "year", "smoothing": 0, "std_errors": true}') FROM cells)) WHERE path LIKE '%yes.year';
--> 6.0000…|0.456…
SELECT m ->> 'format', m ->> '$.emission.0.log_mean', m ->> '$.emission.0.log_sd', m ->> '$.emission.0.coef.year', m -> 'center'
FROM (SELECT hmm_fit(1, t, size, 2020 + sign, '{"states": 1, "family": "lognormal", "regress_on": "year"}') AS m FROM cells);
--> 3|3.5000…|0.5000…|3.0000…|{"year":2021.0}
SELECT hmm_fit(1, t, answer, t < 10 OR t >= 60, '{"states": 1, "regress_on": "x"}') ->> '$.fit.warnings[0].code' FROM cells;
--> separated

-- A list reaches symbols and lognormal values only if nothing else can regress. An object chooses.
SELECT o.key, (SELECT group_concat(DISTINCT channel) FROM hmm_estimates(m) WHERE parameter = 'coef')
FROM (SELECT o.key, hmm_fit(1, t, answer, size, x, sign, json_set(o.value, '$.states', 1, '$.channels', json('["a", "s", "x"]'))) AS m
  FROM cells, json_each('[
  {"family": ["categorical", "lognormal", "gaussian"], "regress_on": ["sign"]},
  {"family": ["categorical", "lognormal", "lognormal"], "regress_on": ["sign"]},
  {"family": ["categorical", "lognormal", "gaussian"], "regress_on": {"a": ["sign"], "s": [], "x": "sign"}}]') o GROUP BY o.key) o;
--> 0|x
--> 1|a,s,x
--> 2|a,x
SELECT hmm_fit(1, t, x / 3, sign, '{"family": "beta", "regress_on": {"0": ["sign"]}}') FROM cells;
--> error: option regress_on does not apply to channel "0", of the beta family
SELECT hmm_fit(1, t, x, sign, '{"regress_on": {"y": ["sign"]}}') FROM cells;
--> error: option regress_on names the undeclared channel "y"
SELECT hmm_fit(1, t, x, size, sign, '{"regress_on": {"0": ["sign"]}, "covariance": "full"}') FROM cells;
--> error: regress on the same inputs
SELECT hmm_fit(1, t, 'word' || t, sign, '{"regress_on": ["sign"]}') FROM cells;
--> error: a channel with 100 symbols cannot regress on inputs, since the limit is 32

-- A vector autoregression, for all channels at once and channel by channel.
INSERT INTO hmm_save (name, model) VALUES ('joint', '{"family": "gaussian", "channels": ["u", "v"], "inputs": ["x"],
  "start": [1], "transition": [[1]], "emission": [{"mean": [1, 2], "covariance": [[1, 0.5], [0.5, 2]],
  "coef": {"x": [10, 0]}, "ar": [[[0.5, 0.1], [-1, 0]]]}]}'),
  ('apart', '{"family": {"k": "categorical", "u": "gaussian", "v": "gaussian"}, "inputs": ["x"], "start": [1], "transition": [[1]],
  "emission": [{"k": {"a": 1}, "u": {"mean": 1, "covariance": {"u": 1, "v": 0.5}, "coef": {"x": 10}, "ar": [{"u": 0.5, "v": 0.1}]},
  "v": {"mean": 2, "variance": 2, "ar": [{"u": -1}]}}]}');
SELECT hmm_model('joint') ->> 'format', hmm_model('joint') -> '$.emission.0', hmm_model('apart') -> '$.emission.0.v';
--> 3|{"mean":[1.0,2.0],"covariance":[[1.0,0.5],[0.5,2.0]],"coef":{"x":[10.0,0.0]},"ar":[[[0.5,0.1],[-1.0,0.0]]]}|{"mean":2.0,"covariance":{"u":0.5,"v":2.0},"coef":{"x":0.0},"ar":[{"u":-1.0,"v":0.0}]}
SELECT value -> 'obs' FROM json_each(hmm_forecast('joint', '[]', '[1, 0]', hmm_filter('joint', '[[4, 10, 0]]')));
--> {"u":{"mean":14.0,"variance":1.0},"v":{"mean":-2.0,"variance":2.0}}
--> {"u":{"mean":7.8,"variance":1.32},"v":{"mean":-12.0,"variance":3.0}}
SELECT hmm_loglik('joint', '[[4, 10, 0], [13, null, 1]]'), hmm_loglik('apart', '[["a", 4, 10, 0], ["a", 13, null, 1]]');
--> -1.4189385…|-1.4189385…
SELECT count(*), sum(hmm_model(name) ->> path = value) FROM hmm_models, hmm_estimates(name) WHERE name IN ('joint', 'apart');
--> 27|27
SELECT emits FROM hmm_summary('joint');
--> {"u":{"mean":2.0,"variance":1.0},"v":{"mean":0.0,"variance":2.0}}
SELECT hmm_model(json_set(hmm_model('joint'), '$.emission.0.ar', json('[0.5]')));
--> error: several channels need a matrix for each lag
SELECT hmm_model(json_set(hmm_model('apart'), '$.emission.0.u.ar[0].k', 1));
--> error: ar of state "0" names "k"; a channel follows only the Gaussian channels

-- A range of a decoded table has the lags of every channel, and the results of the whole history.
INSERT INTO hmm_save (name, model) VALUES ('switching', '{"family": "gaussian", "start": [0.5, 0.5],
  "transition": [[0.9, 0.1], [0.2, 0.8]], "emission": [
  {"mean": [0, 0], "covariance": [[1, 0.5], [0.5, 2]], "ar": [[[0.5, 0.1], [-0.3, 0]], [[0, 0.2], [0, 0.1]]]},
  {"mean": [2, 1], "variance": [2, 1], "ar": [[[0, -0.4], [0.3, 0.2]]]}]}');
CREATE TABLE pairs (t INTEGER PRIMARY KEY, u, v);
INSERT INTO pairs SELECT key, value ->> 0, iif(key % 17, value ->> 1, NULL) FROM json_each(hmm_sample('switching', 3000, 1), '$.obs');
CREATE VIRTUAL TABLE paired USING hmm(pairs, model='switching', time=t, value=(u, v));
CREATE TABLE whole AS SELECT t, state, prob, p_value, expected_low FROM paired;
SELECT count(*), count(p.p_value), sum(p.state = w.state AND abs(p.prob - w.prob) < 1e-9),
  sum(abs(p.p_value - w.p_value) + abs((p.expected_low ->> 1) - (w.expected_low ->> 1)) < 1e-9)
FROM paired p CROSS JOIN whole w USING (t) WHERE p.t BETWEEN 1700 AND 1733;
--> 34|30|34|30
SELECT hmm_fit(1, t, answer, sign, '{"observed": true, "regress_on": ["sign"]}') FROM cells;
--> error: observed states emit only themselves
-- A series that is measured half as often never follows a whole step.
SELECT hmm_fit(1, t, u, iif(t % 2, v, NULL), '{"states": 1, "lags": 1, "covariance": "full"}') FROM pairs;
--> error: channel 1 has no observations at steps that have the inputs and the lags of all the channels
