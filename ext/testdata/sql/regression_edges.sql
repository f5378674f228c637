-- Regressions at their edges: roots of 1 and more, exact fits, unlike units, and symbols that a state lacks.
CREATE TABLE s AS WITH RECURSIVE n(t) AS (SELECT 1 UNION ALL SELECT t + 1 FROM n WHERE t < 300)
SELECT t, t * 7919 % 1009 / 500.0 - 1 x, t * t * 613 % 997 / 997.0 u, t * t * t * 31 % 991 / 991.0 v FROM n;

-- A channel tends to a mean unless it leans on one that wanders or grows.
SELECT round(emits ->> '$[0].mean', 9), round(emits ->> '$[1].mean', 9) FROM json_each('[
  [[[0.5, 0], [0.5, 0.5]]], [[[1, 0], [0, 0.5]]], [[[1, 0], [0.1, 0.5]]], [[[1.01, 0], [0, 1.01]]], [[[2, 1], [1, 2]]],
  [[[2.02, 0], [0, 0]], [[-1.0201, 0], [0, 0.5]]]]') a,
  hmm_summary(json_set('{"family": "gaussian", "start": [1], "transition": [[1]],
    "emission": [{"mean": [1, 5], "covariance": [[1, 0], [0, 1]]}]}', '$.emission[0].ar', json(a.value)));
--> 2.0|12.0
--> NULL|10.0
--> NULL|NULL
--> NULL|NULL
--> NULL|NULL
--> NULL|10.0
SELECT emits ->> 'mean' FROM json_each('[[0.5], [1], [-2], [2.02, -1.0201]]') a,
  hmm_summary(json_set('{"family": "gaussian", "start": [1], "transition": [[1]], "emission": [{"mean": 1, "variance": 1}]}',
    '$.emission[0].ar', json(a.value))) WHERE emits ->> 'mean' NOTNULL;
--> 2.0
SELECT round(hmm_sample('{"family": "gaussian", "start": [1], "transition": [[1]],
  "emission": [{"mean": [1, 1], "covariance": [[1e-9, 0], [0, 1e-9]], "ar": [[[1.01, 0], [0, 1.01]]]}]}', 1, 1) ->> '$.obs[0][0]', 2);
--> 2.01

-- An exact line stops at the rounding of its sums, and says so. Its likelihood does not fall.
CREATE TABLE exact AS
SELECT hmm_fit(1, t, exp(10 + 3 * x), x, '{"states": 1, "family": "lognormal", "regress_on": ["x"], "min_variance": 1e-40}') m FROM s
UNION ALL SELECT hmm_fit(1, t, 0.1 + 0.7 * x, x, '{"states": 1, "regress_on": ["x"], "min_variance": 1e-40}') FROM s
UNION ALL SELECT hmm_fit(1, t, 0.1 + 0.7 * x, x, '{"states": 1, "family": "student", "regress_on": ["x"], "min_variance": 1e-40}') FROM s
UNION ALL SELECT hmm_fit(1, t, u, 0.3 * u + 0.7 * x, x, '{"states": 1, "covariance": "full", "regress_on": ["x"], "min_variance": 1e-40}') FROM s;
SELECT m -> '$.fit.warnings' LIKE '%variance_at_floor%', (SELECT count(*) FROM json_each(m, '$.fit.history') a,
  json_each(m, '$.fit.history') b WHERE b.key = a.key + 1 AND b.value < a.value - 1e-3) FROM exact;
--> 1|0
--> 1|0
--> 1|0
--> 1|0

-- Units change neither a warning nor an error.
SELECT hmm_fit(1, t, exp(x + u) * 1e30, x, '{"states": 1, "family": "lognormal", "regress_on": ["x"]}') -> '$.fit.warnings'
  LIKE '%variance_at_floor%' FROM s;
--> 0
SELECT round(max(std_error * unit) / min(std_error * unit), 3), count(std_error) FROM (
  SELECT unit, hmm_fit(1, t, u, v * unit, '{"states": 1, "covariance": "full", "lags": 1, "std_errors": true}') m
  FROM s, (SELECT 1 unit UNION SELECT 1e13) GROUP BY unit), hmm_estimates(m) WHERE channel = 0 AND lagged = 1;
--> 1.0|2

-- State B never emits one symbol. Whether or not that sorts first, it has no slope and the others have the same.
CREATE TABLE lacking AS SELECT absent, hmm_fit_labeled(1, t,
  iif(t % 40 < 20 AND t % 5 = 0, absent, iif(u < 1 / (1 + exp(-2 * x)), 'b', 'c')), x, iif(t % 40 < 20, 'A', 'B'),
  '{"regress_on": ["x"], "std_errors": true}') m FROM s, (SELECT 'a' absent UNION SELECT 'z') GROUP BY absent;
SELECT count(std_error), count(DISTINCT round(value, 3)), count(DISTINCT round(std_error, 3)), max(value) < -1
FROM lacking, hmm_estimates(m) WHERE state = 'B' AND parameter = 'coef' AND value <> 0;
--> 2|1|1|1
-- One that the data lack altogether stays possible. If it is the baseline, the fit warns.
SELECT hmm_fit_labeled(1, t, iif(u < 0.5, 'b', 'c'), x, iif(t % 40 < 20, 'A', 'B'),
  json_object('init', json('{"inputs": ["x"], "start": {"A": 0.5, "B": 0.5},
    "transition": {"A": {"A": 0.5, "B": 0.5}, "B": {"A": 0.5, "B": 0.5}}, "emission": {
    "A": {"a": 0.2, "b": 0.4, "c": 0.4, "coef": {"c": {"x": 1}}}, "B": {"a": 0.2, "b": 0.4, "c": 0.4, "coef": {"c": {"x": 1}}}}}')))
  -> '$.fit.warnings' LIKE '%only the differences%' FROM s;
--> 1

-- A slope of symbols stays shared with a state in which its input never varies, whichever state that is.
-- The other state alone then decides it.
CREATE TABLE idle AS SELECT t, iif(t % 40 < 20, 0.5, x) AS x, t % 40 < 20 AS idles,
  iif(u < 1 / (1 + exp(-iif(t % 40 < 20, 0, 1.5 * x))), 'q', 'p') AS symbol FROM s;
SELECT m ->> '$.emission.A.coef.q.x' = m ->> '$.emission.B.coef.q.x', abs(m ->> '$.emission.A.coef.q.x' - alone) < 1e-3
FROM (SELECT hmm_fit_labeled(1, t, symbol, x, iif(idles = idler.value, 'A', 'B'), '{"regress_on": ["x"], "shared": ["x"]}') AS m
    FROM idle, json_each('[0, 1]') idler GROUP BY idler.value),
  (SELECT hmm_fit_labeled(1, t, symbol, x, 'A', '{"regress_on": ["x"]}') ->> '$.emission.A.coef.q.x' AS alone FROM idle WHERE NOT idles);
--> 1|1
--> 1|1
-- So it does where the slope would run away, and is held back.
SELECT abs(max(slope) - min(slope)) < 1e-3, min(slope) > 10 FROM (
  SELECT hmm_fit_labeled(1, t, iif(iif(idles, symbol = 'q', x > 0), 'q', 'p'), x, iif(idles = idler.value, 'A', 'B'),
    '{"regress_on": ["x"], "shared": ["x"]}') ->> '$.emission.A.coef.q.x' AS slope FROM idle, json_each('[0, 1]') idler GROUP BY idler.value);
--> 1|1
