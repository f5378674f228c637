-- The first stay of a model with durations.
SELECT hmm_init() > 0;
--> 1
CREATE TABLE base AS SELECT '{
  "start": {"green": 1}, "transition": {"green": {"red": 1}, "red": {"green": 1}},
  "duration": {"green": {"mean": 4, "size": 1000}, "red": {"mean": 30, "size": 1000}},
  "emission": {"green": {"go": 1}, "red": {"wait": 1}}}' AS doc;
INSERT INTO hmm_save SELECT value, json_set(doc, '$.first_stay', value) FROM base, json_each('["fresh", "ongoing"]');

-- Only an ongoing one needs the third format. One step in four is the last of a stay of four.
SELECT value, hmm_model(value) ->> 'format', hmm_model(value) ->> 'first_stay', round(exp(hmm_loglik(value, '["go", "wait"]')), 3)
FROM json_each('["fresh", "ongoing"]');
--> fresh|2|NULL|0.05
--> ongoing|3|ongoing|0.25
SELECT round(hmm_forecast('ongoing', '["go"]', 1) ->> '$[0].states.red', 3);
--> 0.25

-- It is a row like any other.
UPDATE hmm_dynamics SET value = 'fresh' WHERE parameter = 'first_stay';
SELECT hmm_model('ongoing') = hmm_model('fresh');
--> 1
UPDATE hmm_dynamics SET value = 'old' WHERE parameter = 'first_stay';
SELECT hmm_model('ongoing');
--> error: first_stay is "old"; it must be one of: fresh, ongoing
UPDATE hmm_dynamics SET value = 'ongoing' WHERE parameter = 'first_stay';
SELECT hmm_model('{"start": [1], "transition": [[1]], "emission": [[1]], "first_stay": "ongoing"}');
--> error: first_stay belongs to durations

-- A fit chooses, unless the option says or the durations are frozen.
CREATE TABLE d AS WITH RECURSIVE seeds(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM seeds WHERE i < 200)
SELECT i, key AS t, value AS v FROM seeds, json_each(hmm_sample(json_set(hmm_model('ongoing'), '$.duration.red.mean', 4), 20, i) -> 'obs');
SELECT hmm_fit(i, t, v, o.value) ->> 'first_stay'
FROM d, json_each('[{"init": "fresh"}, {"init": "ongoing", "first_stay": "fresh"}, {"init": "fresh", "freeze": "duration"},
                    {"states": 2, "durations": true}]') o GROUP BY o.key;
--> ongoing
--> NULL
--> NULL
--> ongoing
SELECT hmm_fit(i, t, v, '{"states": 2, "first_stay": "ongoing"}') FROM d;
--> error: option first_stay belongs to durations
SELECT hmm_update('fresh', counts, '{"first_stay": "ongoing"}') FROM (SELECT hmm_counts('fresh', '["go"]') counts);
--> error: option first_stay differs from the model's
