-- What a fit learns from the unlabelled steps, even where the labels would have them count for nothing.
CREATE TABLE s AS WITH RECURSIVE n(t) AS (SELECT 1 UNION ALL SELECT t + 1 FROM n WHERE t < 300)
SELECT t, t * 7919 % 1009 / 500.0 - 1 x, t * t * 613 % 997 / 997.0 u, t * t * t * 31 % 991 / 991.0 v FROM n;

-- Only steps without a label show a pair of symbols that no labelled state has, and a state learns it.
SELECT m ->> '$.fit.converged', m ->> '$.emission.A[0].q' > 0.01 FROM (
  SELECT hmm_fit_labeled(1, t, iif(t <= 80 AND (t % 10 < 5 OR u < 0.3), 'p', 'q'), iif(t <= 80 AND (t % 10 >= 5 OR v < 0.3), 's', 'r'),
    x, iif(t <= 80, iif(t % 10 < 5, 'A', 'B'), NULL), json_patch('{"regress_on": ["x"]}', options.value)) m
  FROM s, json_each('[{}, {"smoothing": 0}, {"durations": true}]') options GROUP BY options.key);
--> 1|1
--> 1|1
--> 1|1
-- Likewise where the zeros of a starting model force the first state to emit a symbol, with or without an input.
CREATE TABLE clicks AS SELECT visit.t AS visit, click.t AS t, sin(20 * visit.t + click.t) AS x,
  iif(visit.t < 5 AND click.t < 20, 'list', 'cart') AS page, iif(visit.t < 5, iif(click.t < 20, 'browse', 'buy'), NULL) AS label
FROM s visit, s click WHERE visit.t <= 40 AND click.t <= iif(visit.t < 5, 20, 1);
CREATE TABLE forward AS SELECT '{"moves": "forward", "start": "first", "init": {"start": {"browse": 1},
  "transition": {"browse": {"browse": 0.9, "buy": 0.1}, "buy": {"buy": 1}},
  "emission": {"browse": {"list": 0.5, "cart": 0.5}, "buy": {"list": 0.5, "cart": 0.5}}}}' AS options;
SELECT hmm_fit_labeled(visit, t, page, label, options) ->> '$.emission.browse.cart' > 0.01 FROM clicks, forward;
--> 1
SELECT hmm_fit_labeled(visit, t, page, x, label, json_patch(options, '{"regress_on": ["x"],
  "init": {"inputs": ["x"], "emission": {"browse": {"coef": {"cart": {"x": 0}}}}}}')) ->> '$.emission.browse.cart' > 0.01 FROM clicks, forward;
--> 1
-- Or where a frozen start all but forces it to.
SELECT hmm_fit_labeled(visit, t, page, label, json_patch(json_remove(options, '$.moves', '$.start'), '{"freeze": ["start", "transition"],
  "init": {"start": {"browse": 0.999999999999, "buy": 1e-12}, "transition": {"buy": {"browse": 0.1, "buy": 0.9}}}}'))
  ->> '$.emission.browse.cart' > 0.001 FROM clicks, forward;
--> 1
-- Or with no smoothing, and no input.
SELECT hmm_fit_labeled(1, t, iif(t <= 80 AND (t % 10 < 5 OR u < 0.3), 'p', 'q'), iif(t <= 80 AND (t % 10 >= 5 OR v < 0.3), 's', 'r'),
  iif(t <= 80, iif(t % 10 < 5, 'A', 'B'), NULL), '{"smoothing": 0}') ->> '$.emission.A[0].q' > 0.001 FROM s;
--> 1
-- That weight is for symbols alone: unlabelled numbers that stray far still count for nothing.
CREATE TABLE strays AS SELECT t, iif(u < 0.5, 'p', 'q') AS kind, iif(t <= 100, iif(t * t % 23 < 12, 'A', 'B'), NULL) AS label,
  iif(t <= 100, 1.2 * (t * t % 23 >= 12) + v - 0.5, 40 + 40 * v - 80 * (t % 2)) AS level FROM s;
SELECT abs(hmm_fit_labeled(1, t, kind, level, label, '{"init": {"family": ["categorical", "gaussian"], "start": {"A": 1},
    "transition": {"A": {"A": 0.5, "B": 0.5}, "B": {"A": 0.5, "B": 0.5}}, "emission": {
    "A": [{"p": 0.5, "q": 0.5}, {"mean": 0, "variance": 1}], "B": [{"p": 0.5, "q": 0.5}, {"mean": 1, "variance": 1}]}}}')
  ->> '$.emission.B[1].mean' - avg(level) FILTER (WHERE label = 'B')) < 1e-6 FROM strays;
--> 1
-- Under a structure, a symbol that only those steps show is as likely in some state as one that nothing shows.
SELECT max(ifnull(m ->> '$.emission.A[0].z', 0), ifnull(m ->> '$.emission.B[0].z', 0)) > 0.001 FROM (
  SELECT hmm_fit_labeled(1, t, iif(t > 100 AND t % 3 = 0, 'z', kind), level, label, '{"start": "first"}') AS m FROM strays);
--> 1
-- A channel that was added after the last label is learned, be it of symbols or of numbers.
SELECT hmm_fit_labeled(1, t, level, iif(label IS NULL, iif(t % 10 = 0, 'q', 'p'), NULL), label, '{}')
  ->> '$.emission.A[1].p' > 0.7 FROM strays;
--> 1
SELECT round(hmm_fit_labeled(1, t, level, iif(label IS NULL, 499 + t % 3, NULL), label, '{"init": {"family": "gaussian", "start": {"A": 0.5, "B": 0.5},
    "transition": {"A": {"A": 0.5, "B": 0.5}, "B": {"A": 0.5, "B": 0.5}}, "emission": {
    "A": {"mean": [0, 480], "variance": [1, 400]}, "B": {"mean": [1, 480], "variance": [1, 400]}}}}') ->> '$.emission.A.mean[1]', 0) FROM strays;
--> 500.0
