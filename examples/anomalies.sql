-- The most unusual sessions in a clickstream: 300 made-up ordinary ones, and one that is not.
SELECT hmm_init();
--> 4
CREATE TABLE sessions (id INTEGER PRIMARY KEY, obs TEXT);
INSERT INTO sessions
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300)
SELECT i, hmm_sample('{
  "start": {"browsing": 1},
  "transition": {"browsing": {"browsing": 0.9, "buying": 0.1}, "buying": {"browsing": 0.3, "buying": 0.7}},
  "emission": {"browsing": {"search": 0.4, "product": 0.6}, "buying": {"cart": 0.6, "pay": 0.4}}}', 10 + i % 50, i) -> 'obs'
FROM n;
INSERT INTO hmm_save (name, model) SELECT 'usual', hmm_fit(obs, '{"states": 2, "restarts": 8}') FROM sessions;
INSERT INTO sessions VALUES (999, hmm_split('search pay product pay search pay product admin'));

-- The raw log-likelihood finds only the longest sessions.
SELECT id, json_array_length(obs) FROM sessions ORDER BY hmm_loglik('usual', obs) LIMIT 3;
--> 199|59
--> 99|59
--> 249|59

-- Per step, it finds the odd one.
SELECT id, round(hmm_loglik('usual', obs) / json_array_length(obs), 2) AS per_step FROM sessions ORDER BY per_step LIMIT 3;
--> 999|-3.93
--> 5|-1.55
--> 56|-1.52

-- Its most surprising click.
SELECT pos, observed FROM sessions, hmm_steps('usual', obs) WHERE id = 999 ORDER BY surprise DESC LIMIT 1;
--> 7|admin
