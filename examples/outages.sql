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
CREATE VIRTUAL TABLE decoded USING hmm(readings, model='fridge', time=at, value=celsius);
SELECT max(abs(minutes / 5.0 + 1 - steps)) < 0.1
FROM (SELECT (unixepoch(max(at)) - unixepoch(min(at))) / 60.0 AS minutes, count(*) AS steps FROM decoded GROUP BY run);
--> 1

-- A trigger keeps the current state. After a long silence, the old belief counts for nothing.
PRAGMA trusted_schema = on;
-- That line is for SQLite 3.40, which otherwise bars its own JSON functions from triggers.
CREATE TABLE live AS SELECT hmm_filter('fridge', hmm_seq(at, json_object('t', at, 'value', celsius))) AS belief FROM readings;
CREATE TRIGGER track AFTER INSERT ON readings WHEN NEW.at > (SELECT belief ->> 't' FROM live) BEGIN
  UPDATE live SET belief = hmm_filter('fridge', json_array(json_object('t', NEW.at, 'value', NEW.celsius)), belief);
END;
INSERT INTO readings VALUES ('2030-01-01 00:00:00', NULL);
SELECT belief ->> 't', round(belief ->> '$.probs.cooling' - share, 9) FROM live, hmm_summary('fridge') WHERE state = 'cooling';
--> 2030-01-01 00:00:00|0.0
