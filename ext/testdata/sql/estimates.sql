-- Estimates do not depend on where the data lie, and options keep their meaning where they meet.
SELECT hmm_init() > 0;
--> 1
CREATE TABLE d AS
SELECT key AS t, key / 20 % 2 AS regime, key * 7 % 6 AS year, sin(key * key) + sin(key * key * 3) AS noise,
       sin(key * key * 5) AS other, key * 7 % 6 * 0.3 + sin(key * key * 11) AS drive
FROM json_each(hmm_split(hex(zeroblob(200)), ''));
CREATE TABLE shifts AS SELECT value AS shift FROM json_each('[0, 2020, 1700000000]');

-- A slope, its error and the names of the states are the same on years and on Unix times.
-- The higher state is the steeper, so in the year 0 it would be the lower.
CREATE TABLE fits AS SELECT shift, hmm_fit(1, t, 5 * regime + (0.1 + 0.3 * regime) * year + noise, shift + year,
  '{"states": ["low", "high"], "regress_on": ["year"], "std_errors": true}') AS m FROM d, shifts GROUP BY shift;
SELECT DISTINCT state, round(value, 3), round(std_error, 3) FROM fits, hmm_estimates(m) WHERE parameter = 'coef';
--> low|0.136|0.041
--> high|0.415|0.041
SELECT shift, m ->> 'format', m -> 'center' FROM fits;
--> 0|2|NULL
--> 2020|2|NULL
--> 1700000000|3|{"year":1700000002.0}

-- So is the error of a lag in readings that lie far from 0.
SELECT DISTINCT round(value, 3), round(std_error, 4) FROM (
  SELECT hmm_fit(1, t, shift + 0.1 * drive, '{"states": 1, "lags": 1, "std_errors": true}') AS m FROM d, shifts
  GROUP BY shift), hmm_estimates(m) WHERE parameter = 'ar';
--> 0.046|0.05

-- Where rounding hides it, there is none.
SELECT std_error FROM hmm_estimates((SELECT hmm_fit(1, t, 1e12 + drive, '{"states": 1, "lags": 1, "std_errors": true}')
  FROM d)) WHERE parameter = 'ar';
--> NULL

-- Of two inputs that say the same, neither slope has an error.
SELECT parameter, std_error IS NULL FROM hmm_estimates((SELECT hmm_fit(1, t, year + noise, year, 2020 + year,
  '{"states": 1, "regress_on": ["a", "b"], "std_errors": true}') FROM d)) WHERE parameter IN ('coef', 'variance');
--> variance|0
--> coef|1
--> coef|1

-- A rate at the year 0 is too small for a number, so the document has a center. It is stored, and can be edited.
DELETE FROM fits;
INSERT INTO fits SELECT shift, hmm_fit(1, t, round(exp(0.6 * year + 0.2 * noise)), shift + year,
  '{"states": 1, "family": "poisson", "regress_on": ["year"]}') FROM d, shifts GROUP BY shift;
SELECT m ->> 'format', m -> 'center', round(m ->> '$.emission.0.coef.year', 5), round(m ->> '$.fit.log_likelihood', 5) FROM fits;
--> 2|NULL|0.61939|-735.59886
--> 3|{"year":2022.0}|0.61939|-735.59886
--> 3|{"year":1700000002.0}|0.61939|-735.59886
INSERT INTO hmm_save SELECT 'counts', m FROM fits WHERE shift = 2020;
SELECT hmm_model('counts') = m FROM fits WHERE shift = 2020;
--> 1
SELECT path, state, other, value FROM hmm_estimates('counts') WHERE parameter = 'center';
--> $.center.year|NULL|year|2022
UPDATE hmm_dynamics SET value = 2000 WHERE parameter = 'center';
UPDATE hmm_channels SET channel = 'when' WHERE channel = 'year';
SELECT hmm_model('counts') -> 'center', hmm_loglik('counts', '[[3, 2001]]') = hmm_loglik(json_remove(hmm_model('counts'), '$.center'), '[[3, 1]]');
--> {"when":2000.0}|1
SELECT hmm_model(json_set(hmm_model('counts'), '$.center.age', 3));
--> error: center names the undeclared input "age"

-- The odds of a move likewise, also in one update.
CREATE TABLE moves AS SELECT t, year, iif(lag(year) OVER (ORDER BY t) IS NULL OR drive > 0.9, 'on', 'off') AS x FROM d;
SELECT DISTINCT round(m ->> '$.transition_coef.off.on.year', 4), round(m ->> '$.fit.log_likelihood', 5) FROM (
  SELECT hmm_fit_labeled(1, t, x, shift + year, x, '{"transition_on": ["year"]}') AS m FROM moves, shifts GROUP BY shift);
--> 0.2326|-245.53403
CREATE TABLE flat AS SELECT '{"inputs": ["year"], "start": {"off": 0.5, "on": 0.5},
  "transition": {"off": {"off": 0.5, "on": 0.5}, "on": {"off": 0.5, "on": 0.5}}, "transition_coef": {"off": {"on": {"year": 0}}},
  "emission": {"off": {"off": 1}, "on": {"on": 1}}}' AS m;
SELECT count(DISTINCT round(next ->> '$.transition_coef.off.on.year', 7)) FROM (
  SELECT hmm_update(m, counts) AS next FROM flat, (SELECT shift, hmm_counts(m, obs) AS counts FROM flat,
    (SELECT shift, hmm_seq(t, x, shift + year) AS obs FROM moves, shifts GROUP BY shift) GROUP BY shift) GROUP BY shift);
--> 1

-- A frozen intercept holds where the starting model has it.
SELECT m ->> '$.emission.a.mean', m -> 'center' FROM (SELECT hmm_fit(1, t, year + noise, 2020 + year, '{"freeze": ["$.emission.a.mean"],
  "init": {"family": "gaussian", "inputs": ["year"], "start": [1], "transition": [[1]],
           "emission": {"a": {"mean": 0.1, "variance": 1, "coef": {"year": 0}}}, "states": ["a"]}}') AS m FROM d);
--> 0.1|NULL

-- A starting model reads its inputs in its own order, so options that imply another are refused.
CREATE TABLE line AS SELECT hmm_fit(1, t, 2 * year - other + noise / 100, year, other,
  '{"states": 1, "regress_on": ["year", "other"]}') AS m FROM d;
SELECT hmm_fit(1, t, 2 * year - other + noise / 100, other, year,
  json_object('init', json(m), 'regress_on', json_array('other', 'year'))) FROM d, line;
--> error: the options name the inputs in the order other, year, but the starting model reads them as year, other
SELECT round(hmm_fit(1, t, 2 * year - other + noise / 100, year, other, json_object('init', json(m),
  'regress_on', json_array('other', 'year'), 'inputs', json_array('year', 'other'))) ->> '$.emission.0.coef.year', 2) FROM d, line;
--> 2.0
-- Values that have names have no order.
SELECT round(hmm_fit(1, t, json_object('0', 2 * year - other + noise / 100, 'other', other, 'year', year), json_object(
  'init', json(m), 'regress_on', json_array('other', 'year'))) ->> '$.emission.0.coef.year', 2) FROM d, line;
--> 2.0

-- The first values of an autoregression's sample lie where its inputs put them.
SELECT abs(hmm_sample('{"family": "gaussian", "inputs": ["year"], "start": [1], "transition": [[1]],
  "emission": [{"mean": -2020, "variance": 0.01, "coef": {"year": 1}, "ar": [0.5]}]}', '[2025]', 1) ->> '$.obs[0][0]' - 10) < 1;
--> 1

-- align gives no name to a state that is far from all the earlier ones.
SELECT m -> 'states', round(m ->> '$.emission.busy.mean') FROM (SELECT hmm_fit(1, t, iif(t % 100 < 10, 25, 5 * regime) + noise,
  '{"states": 3, "align": {"family": "gaussian", "start": [0.5, 0.5], "transition": [[0.9, 0.1], [0.1, 0.9]],
    "states": ["idle", "busy"], "emission": [{"mean": 0, "variance": 1}, {"mean": 5, "variance": 1}]}}') AS m FROM d);
--> ["idle","busy",0]|5.0

-- A frozen rate stays under a stationary start, whatever else is frozen.
CREATE TABLE init AS SELECT json('{"family": "gaussian", "start": {"a": 0.9, "b": 0.1},
  "transition": {"a": {"a": 0.7, "b": 0.3}, "b": {"a": 0.2, "b": 0.8}},
  "emission": {"a": {"mean": 1, "variance": 4}, "b": {"mean": 3, "variance": 4}}}') AS plain;
SELECT DISTINCT hmm_fit(1, t, 5 * regime + noise, json_object('start', 'stationary',
  'freeze', json('["$.rates.b.a", "$.emission.b.mean", "$.emission.b.variance", "$.emission.a.mean"]'),
  'init', json_set(json_remove(plain, '$.transition'), '$.rates', json('{"a": {"b": 0.1}, "b": {"a": 0.3}}')))) ->> '$.rates.b.a' = 0.3
FROM d, init, shifts GROUP BY shift;
--> 1

-- With a stationary start, one update is one iteration.
SELECT abs(fitted ->> '$.transition.a.b' - updated ->> '$.transition.a.b') < 1e-12 FROM
  (SELECT hmm_fit(1, t, 5 * regime + noise, json_object('start', 'stationary', 'init', json(plain), 'max_iter', 1)) AS fitted FROM d, init WHERE t < 30),
  (SELECT hmm_update(plain, counts, '{"start": "stationary"}') AS updated FROM init,
    (SELECT hmm_counts(plain, obs) AS counts FROM init, (SELECT hmm_seq(t, 5 * regime + noise) AS obs FROM d WHERE t < 30)));
--> 1

-- Durations freeze apart from the transitions.
SELECT value, round(hmm_fit(1, t, 5 * regime + noise, json_object('freeze', value, 'init', json_set(plain,
  '$.transition', json('{"a": {"b": 1}, "b": {"a": 1}}'), '$.duration', json('[{"mean": 9, "size": 2}, {"mean": 9, "size": 2}]'))))
  ->> '$.duration.a.mean') FROM d, init, json_each('["duration", "transition"]') GROUP BY value;
--> duration|9.0
--> transition|20.0

-- Under a frozen deviation, a gamma regression reaches one optimum from either side.
SELECT DISTINCT round(m ->> '$.fit.log_likelihood', 3), m ->> '$.fit.converged', m ->> '$.emission.0.sd' FROM (
  SELECT hmm_fit(1, t, 20 * exp(0.4 * other + 0.3 * noise), other, json_object('freeze', 'variance', 'init', json_object(
    'family', 'gamma', 'inputs', json_array('x'), 'start', json('[1]'), 'transition', json('[[1]]'),
    'emission', json_array(json_object('mean', value, 'sd', 25, 'coef', json('{"x": 0}')))))) AS m
  FROM d, json_each('[5, 20, 90]') GROUP BY value);
--> -1568.299|1|25

-- Gaussian channels covary beside a categorical one, as a document and as rows.
DELETE FROM fits;
INSERT INTO fits SELECT key, hmm_fit(1, t, iif(regime, 'day', 'night'), noise, noise + other, json_patch(value,
  '{"states": 2, "channels": ["light", "x", "y"], "std_errors": true}'))
FROM d, json_each('[{}, {"covariance": "full"}, {"covariance": "spherical"}, {"covariance": "tied", "components": 2}]') GROUP BY key;
SELECT m ->> 'format', m ->> '$.fit.parameters', round(m ->> '$.fit.log_likelihood'),
  abs(m ->> '$.fit.log_likelihood' - (SELECT hmm_loglik(m, obs) FROM (SELECT hmm_seq(t, iif(regime, 'day', 'night'), noise, noise + other) AS obs FROM d))) < 1e-8
FROM fits;
--> 1|13|-1287|1
--> 3|15|-1068|1
--> 3|11|-1296|1
--> 3|21|…|1
SELECT value -> 'x' FROM fits, json_each(m, '$.emission') WHERE shift = 1 ORDER BY value ->> '$.x.mean' LIMIT 1;
--> {"mean":-0.0098…,"covariance":{"x":0.9644…,"y":0.9947…}}
INSERT INTO hmm_save SELECT 'joint' || shift, m FROM fits;
SELECT min(hmm_model('joint' || shift) = m), min(hmm_model(m) = m) FROM fits;
--> 1|1
SELECT count(*), count(std_error), min(m ->> path = value) FROM fits, hmm_estimates(m) WHERE shift = 1 AND parameter = 'covariance';
--> 6|6|1
SELECT round(hmm_fit(1, t, iif(regime, 'day', 'night'), noise, noise + other, '{"init": "joint0", "covariance": "full"}') ->> '$.fit.log_likelihood') FROM d;
--> -1068
SELECT hmm_fit(1, t, noise, iif(regime, 'day', 'night'), other, '{"covariance": "full"}') FROM d;
--> error: option covariance joins the Gaussian channels, which must lie side by side
SELECT hmm_model(json_set(m, '$.emission.0.x.covariance.light', 0.1)) FROM fits WHERE shift = 1;
--> error: covariance of state "0" names "light"; a channel covaries only with the Gaussian channels

-- Beside a frozen probability, those that the data say nothing of stay too.
SELECT hmm_fit('["x", "x"]', '{"smoothing": 0, "freeze": ["$.start.a"], "init": {"start": {"a": 0.4, "b": 0.6},
  "transition": {"a": {"a": 1}, "b": {"b": 1}}, "emission": {"a": {"x": 1}, "b": {"y": 1}}}}') -> 'start';
--> {"a":0.4,"b":0.6}

-- A shared slope that is frozen in one state is no parameter in the others, and a shared variance freezes whole.
UPDATE init SET plain = json_set(plain, '$.inputs', json('["x"]'), '$.emission.a.coef', json('{"x": 0}'));
SELECT hmm_fit(1, t, 5 * regime + noise, other, json_object('init', json(plain), 'shared', 'x', 'freeze', '$.emission.a.coef'))
  ->> '$.fit.parameters' FROM d, init;
--> 7
SELECT hmm_fit(1, t, noise, other, json_object('init', json(plain), 'shared', 'variance', 'freeze', '$.emission.a.variance')) FROM d, init;
--> error: cannot be frozen one by one

-- Only Gaussian channels are tied by the option covariance.
SELECT m ->> '$.emission.a.g.sd' < m ->> '$.emission.b.g.sd' / 5, m -> '$.emission.a.x.variance' = m -> '$.emission.b.x.variance' FROM (
  SELECT hmm_fit_labeled(1, key, value ->> 0, value ->> 1, value ->> 2,
    '{"channels": ["g", "x"], "family": ["gamma", "gaussian"], "covariance": "tied"}') AS m
  FROM json_each('[[1.1, 0.2, "a"], [0.9, 0.5, "a"], [1.3, 0.1, "a"], [20, 5, "b"], [31, 7, "b"], [14, 2, "b"]]'));
--> 1|1
