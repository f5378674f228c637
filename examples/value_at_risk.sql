-- A value at risk: the loss that a day should exceed only once in a hundred, and a backtest of that promise.
SELECT hmm_init();
--> 4
CREATE TABLE returns AS SELECT key AS day, round(value, 3) AS change FROM json_each(hmm_sample('{
  "family": "student", "start": [1, 0], "transition": [[0.99, 0.01], [0.03, 0.97]],
  "emission": [{"location": 0.05, "scale": 0.6, "df": 8}, {"location": -0.1, "scale": 2, "df": 6}]}', 4000, 1), '$.obs');

-- The model sees only the first half of the days.
INSERT INTO hmm_save (name, model)
SELECT 'market', hmm_fit(1, day, change, '{"states": ["calm", "wild"], "family": "student", "order_by": "variance"}')
FROM returns WHERE day < 2000;

-- A central interval of 98% leaves 1% below its low end. Each day's comes from the belief of the evening before.
CREATE TABLE risk AS
WITH RECURSIVE evenings (day, belief) AS (
  SELECT 1999, (SELECT hmm_filter('market', hmm_seq(day, change)) FROM returns WHERE day < 2000)
  UNION ALL
  SELECT r.day, hmm_filter('market', json_array(r.change), belief) FROM evenings e JOIN returns r ON r.day = e.day + 1)
SELECT r.day, r.change, belief ->> 'state' AS regime,
  -(hmm_forecast('market', '[]', 1, belief, 0.98) ->> '$[0].obs.low') AS at_risk
FROM evenings e JOIN returns r ON r.day = e.day + 1;

-- Much more is at risk after a wild day.
SELECT regime, round(avg(at_risk)) FROM risk GROUP BY regime;
--> calm|2.0
--> wild|6.0

-- The backtest. Of 2,000 days, 20 should lose more. Kupiec's test rejects the model at 5% if its statistic is over 3.84.
SELECT days, breaches, 2 * (breaches * ln(breaches / (0.01 * days)) +
  (days - breaches) * ln((days - breaches) / (0.99 * days))) < 3.84 AS passes
FROM (SELECT count(*) AS days, sum(-change > at_risk) AS breaches FROM risk);
--> 2000|23|1

-- One fixed limit, the 1% quantile of the first half, is breached mostly when the market is wild. The model's is not.
SELECT regime, count(*) AS days, sum(-change > at_risk) AS by_model,
  sum(change < (SELECT change FROM returns WHERE day < 2000 ORDER BY change LIMIT 1 OFFSET 20)) AS by_fixed_limit
FROM risk GROUP BY regime;
--> calm|1327|16|6
--> wild|673|7|26
