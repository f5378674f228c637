-- Simulated patients whose stage of a disease is graded at irregular visits, sometimes wrongly.
CREATE TABLE visits AS
WITH RECURSIVE patients(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM patients WHERE n < 1500)
SELECT n AS patient, value ->> 't' AS years, value ->> 'value' AS graded
FROM patients, json_each(hmm_sample('{
  "start": {"mild": 1}, "rates": {"mild": {"moderate": 0.2}, "moderate": {"severe": 0.5}, "severe": {}},
  "emission": {"mild": {"I": 0.9, "II": 0.1}, "moderate": {"I": 0.1, "II": 0.8, "III": 0.1}, "severe": {"III": 1}}}',
  json_array(0, 0.5 + n % 7 / 10.0, 2 + n % 5 / 4.0, 4 + n % 3, 7 + n % 11 / 3.0), n + 10000), '$.obs');

-- The zeros of the starting model say what cannot happen: no stage is skipped, and none is undone.
SELECT hmm_init();
--> 4
INSERT INTO hmm_save (name, model)
SELECT 'stages', hmm_fit(patient, years, graded, json_object('std_errors', 1, 'init', json('{
  "start": {"mild": 1}, "rates": {"mild": {"moderate": 1}, "moderate": {"severe": 1}, "severe": {}},
  "emission": {"mild": {"I": 0.7, "II": 0.3}, "moderate": {"I": 0.2, "II": 0.6, "III": 0.2}, "severe": {"III": 1}}}')))
FROM visits;

-- The 95% intervals of the rates per year. The simulation had 0.2 and 0.5.
SELECT state, other, round(low, 2), round(high, 2) FROM hmm_estimates('stages') WHERE parameter = 'rates';
--> mild|moderate|0.18|0.21
--> moderate|severe|0.45|0.56

-- The chance that a patient who was graded I and then II is severe one year later, and five years later.
SELECT round(value ->> '$.states.severe', 1)
FROM json_each(hmm_forecast('stages', '[{"t": 0, "value": "I"}, {"t": 3, "value": "II"}]', '[4, 8]'));
--> 0.3
--> 0.8
