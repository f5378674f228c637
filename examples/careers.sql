-- Simulated careers of two kinds, by the quarter. Most people soon find steady work, and some go in and out of it.
-- A third of the people left school early, and those are four times as likely, in odds, to be of the second kind.
CREATE TABLE careers AS
WITH RECURSIVE people(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM people WHERE n < 600)
SELECT n AS person, key AS quarter, value ->> 'activity' AS activity, n % 3 = 0 AS left_early
FROM people, json_each(hmm_sample('{
  "states": ["a1", "a2", "a3", "b1", "b2", "b3"], "clusters": [["a1", "a2", "a3"], ["b1", "b2", "b3"]],
  "channels": ["activity"], "inputs": ["left_early"], "symbols": ["training", "job", "jobless"],
  "start": {"a1": 0.8, "b1": 0.2}, "start_coef": [[0], [0], [0], [1.386], [1.386], [1.386]],
  "transition": [[0.7, 0.28, 0.02, 0, 0, 0], [0, 0.99, 0.01, 0, 0, 0], [0, 0.6, 0.4, 0, 0, 0],
                 [0, 0, 0, 0.6, 0.1, 0.3], [0, 0, 0, 0.05, 0.7, 0.25], [0, 0, 0, 0.1, 0.2, 0.7]],
  "emission": [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}',
  hmm_split(printf('%.24c', n % 3 = 0), ''), n + 1000), '$.obs');

-- How many kinds are there? The BIC is lowest for two.
SELECT value FROM json_each('[1, 2, 3]') k ORDER BY (SELECT hmm_fit(person, quarter, activity,
  json_object('observed', 1, 'clusters', k.value)) ->> '$.fit.bic' FROM careers) LIMIT 1;
--> 2

-- Each kind is a Markov chain of its own, and schooling bears on which kind a person is. The larger kind comes first.
SELECT hmm_init();
--> 4
INSERT INTO hmm_save (name, model) SELECT 'careers', hmm_fit(person, quarter, activity, left_early,
  '{"observed": true, "clusters": ["steady", "broken"], "start_on": "left_early", "std_errors": true}') FROM careers;

-- The mean length of a job, in quarters. The simulation had 100 and 3.3.
SELECT cluster, round(mean_stay) FROM hmm_summary('careers') WHERE state LIKE '%:job';
--> steady|104.0
--> broken|3.0

-- The 95% interval of the odds ratio, which was 4.
SELECT round(exp(low), 1), round(exp(high), 1) FROM hmm_estimates('careers')
WHERE parameter = 'start_coef' AND state = 'broken:job';
--> 3.1|6.6

-- Each person's kind, and how sure that is.
CREATE VIRTUAL TABLE kinds USING hmm(careers, model='careers', by=person, time=quarter, value=activity);
SELECT cluster, count(*), round(avg(cluster_prob), 2) FROM kinds WHERE pos = 0 GROUP BY cluster;
--> broken|160|0.99
--> steady|440|0.99
