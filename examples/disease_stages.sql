-- Simulated patients whose stage of a disease is graded at irregular visits, sometimes wrongly. A death has its date.
CREATE TABLE visits AS
WITH RECURSIVE patients(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM patients WHERE n < 1000)
SELECT n AS patient, value ->> 't' AS years, value ->> 'value' AS graded
FROM patients, json_each(hmm_sample('{
  "ends": ["dead"], "start": {"mild": 1}, "rates": {"mild": {"severe": 0.2, "dead": 0.02}, "severe": {"dead": 0.3}},
  "emission": {"mild": {"I": 0.9, "II": 0.1}, "severe": {"I": 0.2, "II": 0.8}}}',
  json_array(0, 0.5 + n % 7 / 10.0, 2 + n % 5 / 4.0, 4 + n % 3, 7 + n % 11 / 3.0), n + 10000), '$.obs');

-- Some answered the last letter but did not come. A row without a value says that they were alive.
UPDATE visits SET graded = NULL WHERE years >= 7 AND graded <> 'dead' AND patient % 3 = 0;

-- Everyone begins in the first stage, and no stage is undone.
SELECT hmm_init();
--> 4
INSERT INTO hmm_save (name, model)
SELECT 'stages', hmm_fit(patient, years, graded, '{"states": ["mild", "severe"], "ends": ["dead"], "time": "continuous",
  "start": "first", "moves": "forward", "std_errors": true}')
FROM visits;

-- The 95% intervals of the rates per year. The simulation had 0.2, 0.02 and 0.3.
SELECT state, other, round(low, 2), round(high, 2) FROM hmm_estimates('stages') WHERE parameter = 'rates';
--> mild|severe|0.19|0.25
--> mild|dead|0.01|0.03
--> severe|dead|0.26|0.33

-- The years that are left in each stage.
SELECT state, round(mean_time, 1) FROM hmm_reach('stages', 'dead') WHERE state <> 'dead';
--> mild|7.6
--> severe|3.4

-- The chance that a patient who was graded I and then II is alive one year later, and five years later.
SELECT round(value ->> 'survival', 1)
FROM json_each(hmm_forecast('stages', '[{"t": 0, "value": "I"}, {"t": 3, "value": "II"}]', '[4, 8]'));
--> 0.8
--> 0.3
