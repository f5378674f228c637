-- A model for each year, fitted to the years before it, whose states keep their meaning.
-- Calm and wild days have about the same mean, so numbering by the mean would swap them from year to year.
SELECT hmm_init();
--> 4
CREATE TABLE returns AS SELECT key AS day, 2000 + key / 250 AS year, round(value, 3) AS change FROM json_each(hmm_sample('{
  "family": "gaussian", "start": [1, 0], "transition": [[0.98, 0.02], [0.04, 0.96]],
  "emission": [{"mean": 0, "variance": 0.3}, {"mean": 0, "variance": 4}]}', 1500, 1), '$.obs');

-- The first model gets its names by rising variance, and each later one takes them from it.
INSERT INTO hmm_save (name, model)
SELECT 'for 2002', hmm_fit(1, day, change, '{"states": ["calm", "wild"], "order_by": "variance"}') FROM returns WHERE year < 2002;
INSERT INTO hmm_save (name, model)
SELECT 'for ' || y.year, hmm_fit(1, day, change, '{"states": 2, "align": "for 2002"}')
FROM (SELECT DISTINCT year FROM returns WHERE year > 2002) AS y JOIN returns r ON r.year BETWEEN y.year - 2 AND y.year - 1
GROUP BY y.year;
SELECT name, hmm_model(name) ->> '$.emission.calm.variance' < 1 FROM hmm_models;
--> for 2002|1
--> for 2003|1
--> for 2004|1
--> for 2005|1

-- Each row names its model, and has the whole history behind it. The first two years have no model, but are evidence.
-- predicted sees only earlier days, so this is what a trader could have known each morning.
CREATE VIEW traded AS SELECT *, iif(year >= 2002, year, NULL) AS model FROM returns;
CREATE VIRTUAL TABLE outlook USING hmm(traded, model=model, model_prefix='for ', time=day, value=change);
SELECT predicted, avg(change * change) > 2 AS was_wild FROM outlook WHERE year >= 2002 GROUP BY predicted;
--> calm|0
--> wild|1

-- ICL asks for states that can be told apart, and AIC for the best predictions.
SELECT json_array_length(hmm_fit(1, day, change, '{"criterion": "icl"}'), '$.states') FROM returns;
--> 2
