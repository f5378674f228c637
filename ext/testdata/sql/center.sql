-- No estimate depends on where the inputs have their median.

-- A count doubles each day of a short wave that lies far from the other days.
CREATE TABLE r (day, n, s);
INSERT INTO r VALUES (-6000, 3, 'calm'), (-5000, 2, 'calm'), (-4000, 4, 'calm'), (-3000, 3, 'calm'), (-2000, 2, 'calm'),
  (-1000, 4, 'calm'), (0, 100, 'wave'), (1, 200, 'wave'), (2, 400, 'wave');
CREATE TABLE units AS SELECT column1 AS scale, column2 AS shift FROM (VALUES (1, 0), (1, 6000), (86400, 1700000000));
CREATE TABLE fits AS SELECT scale, value AS family, hmm_fit_labeled(1, day, n, shift + scale * day, s,
  json_object('family', value, 'regress_on', json('["day"]'), 'std_errors', json('true'))) AS m
FROM r, units, json_each('["poisson", "gamma", "negbin"]') GROUP BY shift, value;
SELECT DISTINCT round(scale * (m ->> '$.emission.wave.coef.day'), 4), m ->> '$.fit.converged' FROM fits;
--> 0.6931|1
-- The error is 1 / √Σ n (day − mean day)², which is √(7 / 2600).
SELECT DISTINCT round(scale * std_error, 3) FROM fits, hmm_estimates(m)
WHERE family = 'poisson' AND path = '$.emission.wave.coef.day';
--> 0.052

-- Likewise without labels, and from starting models that are right or too flat.
SELECT DISTINCT round(m ->> '$.emission.1.coef.day', 4), round(m ->> '$.emission.1.rate', 1), m -> 'center' FROM (
  SELECT hmm_fit(1, day, n, day, json_object('init', json_set('{"family": "poisson", "inputs": ["day"], "start": [0.5, 0.5],
    "transition": [[0.8, 0.2], [0.2, 0.8]], "emission": [{"rate": 3}, {"rate": 100}]}', '$.emission[1].coef.day', value))) AS m
  FROM r, json_each('[0.69, 0.1]') GROUP BY value);
--> 0.6931|100.0|NULL
SELECT round(hmm_fit(1, day, n, day, '{"states": 2, "family": "poisson", "regress_on": ["day"]}') ->> '$.emission.1.coef.day', 4) FROM r;
--> 0.6931

-- Two waves 1,500 days apart can be held only at a center between them. At 6,000 days they cannot, and the fit says so.
CREATE TABLE waves AS SELECT apart.value AS apart, hmm_fit_labeled(1, day + w.value * apart.value, n, day + w.value * apart.value,
  s || w.value, '{"family": "poisson", "regress_on": ["day"]}') AS m
FROM r, json_each('[0, 1]') AS w, json_each('[1500, 6000]') AS apart WHERE s = 'wave' GROUP BY apart.value;
SELECT round(m ->> '$.emission.wave0.coef.day', 4), round(m ->> '$.emission.wave1.coef.day', 4) FROM waves WHERE apart = 1500;
--> 0.6931|0.6931
SELECT apart, m ->> '$.fit.converged', m ->> '$.fit.warnings[0].code' FROM waves;
--> 1500|1|few_observations
--> 6000|0|at_bound

-- The start reads its input only at first steps. The odds go from 1 : 3 to 3 : 1 in a year, so the slope is ln 9.
CREATE TABLE starts AS SELECT p.key AS g, t.key AS t, 2020 + p.key / 4 AS year, p.value AS high
FROM json_each('[0, 0, 0, 1, 0, 1, 1, 1]') AS p, json_each('[0, 1, 2]') AS t;
SELECT DISTINCT round(m ->> '$.start_coef.hi.year', 4), m -> 'center', m -> '$.fit.warnings' FROM (
  SELECT hmm_fit(g, t, 10 * high + (g + t) % 3 * 0.1, iif(t = 0, year, value), '{"states": ["lo", "hi"], "start_on": ["year"]}') AS m
  FROM starts, json_each('[null, 0, 9999]') GROUP BY key);
--> 2.1972|{"year":2021.0}|[]
-- The transitions never read theirs at first steps.
SELECT DISTINCT round(m ->> '$.transition_coef.a.b.year', 4), m -> 'center' FROM (
  SELECT hmm_fit_labeled(g, t, g % 3 * 0.5, iif(t = 0, value, year), iif(t AND high, 'b', 'a'), '{"transition_on": ["year"]}') AS m
  FROM starts, json_each('[null, 0, 9999]') WHERE t < 2 GROUP BY key);
--> 2.1972|{"year":2021.0}
-- First steps that are all alike say nothing of the slope.
SELECT hmm_fit(g, t, 10 * high + (g + t) % 3 * 0.1, t, '{"states": 2, "start_on": ["t"]}') ->> '$.fit.warnings[0].message'
  LIKE 'the first steps of the sequences are too few or too alike%' FROM starts;
--> 1

-- A frozen intercept binds its own line alone.
CREATE TABLE d AS SELECT key AS t, key * 7 % 6 AS year, sin(key * key * 5) AS noise,
  key * 7 % 6 + sin(key * key) + sin(key * key * 3) > 2.5 AS high FROM json_each(hmm_split(hex(zeroblob(200)), ''));
CREATE TABLE init AS SELECT json('{"family": "gaussian", "inputs": ["year"], "start": {"a": 0.5, "b": 0.5},
  "transition": {"a": {"a": 0.7, "b": 0.3}, "b": {"a": 0.2, "b": 0.8}},
  "emission": {"a": {"mean": 0, "variance": 4, "coef": {"year": 0}}, "b": {"mean": 3, "variance": 4}}}') AS m;
CREATE TABLE frozen AS SELECT p.value AS path, hmm_fit(1, t, 5 * high + noise, 2020 + year, json_object('init', json(m),
  'transition_on', json('["year"]'), 'std_errors', json('true'), 'smoothing', 0.001, 'freeze', json(p.value))) AS m
FROM d, init, json_each('[[], ["$.emission.a.mean"], ["$.transition.a"]]') AS p GROUP BY p.key;
SELECT DISTINCT round(value, 1), round(std_error, 1), m ->> '$.fit.converged' FROM frozen, hmm_estimates(m) AS e
WHERE e.path = '$.transition_coef.a.b.year' AND frozen.path NOT LIKE '%transition%';
--> 1.7|0.2|1
-- The transitions need a center, so what is frozen is written there. At the year 0 it is what it was.
SELECT abs(m ->> '$.emission.a.mean' - (m ->> '$.center.year') * (m ->> '$.emission.a.coef.year')) < 1e-12 FROM frozen
WHERE path LIKE '%mean%';
--> 1
SELECT round(ln((m ->> '$.transition.a.b') / (m ->> '$.transition.a.a'))
             - (m ->> '$.center.year') * (m ->> '$.transition_coef.a.b.year') - ln(0.3 / 0.7), 9) = 0,
       m ->> '$.transition_coef.b.a.year' < -5 FROM frozen WHERE path LIKE '%transition%';
--> 1|1

-- Far from its data a steep mean is too large for a number, and a 0 there has only the mass at zero.
SELECT round(exp(hmm_loglik('{"family": "negbin", "inputs": ["x"], "start": [1], "transition": [[1]],
  "emission": [{"mean": 1, "size": 2, "zero": 0.25, "coef": {"x": 1}}]}', '[[0, 1000]]')), 6);
--> 0.25
