-- A sensor that reports every five minutes, with a jittering clock, and that drops out for hours at a time.
CREATE TABLE readings AS
SELECT datetime(1.7e9 + 300 * key + key * 7 % 11, 'unixepoch') AS at, round(value, 1) AS celsius
FROM json_each(hmm_sample('{
  "family": "gaussian", "start": [1, 0], "transition": [[0.98, 0.02], [0.04, 0.96]],
  "emission": [{"mean": 4, "variance": 1}, {"mean": 9, "variance": 2}]}', 6000, 1), '$.obs')
WHERE key % 400 < 328;

-- Without a step each outage would count as five minutes, and the fit says so.
SELECT hmm_fit(1, at, celsius, 2) ->> '$.fit.warnings[0].code' FROM readings;
--> irregular_time

SELECT hmm_init();
--> 4
INSERT INTO hmm_save (name, model)
SELECT 'fridge', hmm_fit(1, at, celsius, '{"states": ["cooling", "defrosting"], "step": "5m"}') FROM readings;
SELECT state, round(emits ->> 'mean'), round(5 * mean_stay / 60.0) AS hours FROM hmm_summary('fridge');
--> cooling|4.0|4.0
--> defrosting|9.0|3.0

-- A run ends at an outage, so the time within runs is time that was observed.
CREATE INDEX readings_by_time ON readings (at);
CREATE VIRTUAL TABLE decoded USING hmm(readings, model='fridge', time=at, value=celsius, errors='skip');
SELECT max(abs(minutes / 5.0 + 1 - steps)) < 0.1
FROM (SELECT (unixepoch(max(at)) - unixepoch(min(at))) / 60.0 AS minutes, count(*) AS steps FROM decoded GROUP BY since);
--> 1

-- The current state is a query on the last row. After a long silence, the old readings count for nothing.
INSERT INTO readings VALUES ('2030-01-01 00:00:00', NULL), ('tomorrow', 4.2);
SELECT at, filtered, round(filtered_prob - share, 9) FROM decoded, hmm_summary('fridge') s WHERE from_end = 0 AND s.state = filtered;
--> 2030-01-01 00:00:00|cooling|0.0
SELECT problem FROM decoded WHERE problem IS NOT NULL;
--> in column "at", t is "tomorrow", which is neither a number nor …
