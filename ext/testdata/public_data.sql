-- The best likelihoods known, and accuracy on held-out data.
-- Giving the default smoothing keeps the start at its maximum, which is what the known likelihoods are of.
SELECT hmm_init();
--> 4

SELECT m ->> '$.fit.log_likelihood', m ->> '$.fit.bic', m -> 'emission'
FROM (SELECT hmm_fit(1, year, count, '{"family": "poisson", "states": "auto", "smoothing": 0.001}') m FROM earthquakes);
--> -341.88…|707.12…|{"0":{"rate":15.42…},"1":{"rate":26.02…}}
SELECT m ->> '$.fit.log_likelihood', m ->> '$.fit.bic', m -> 'emission'
FROM (SELECT hmm_fit(1, year, count, '{"family": "poisson", "states": 3, "smoothing": 0.001}') m FROM earthquakes);
--> -328.53…|708.46…|{"0":{"rate":13.13…},"1":{"rate":19.71…},"2":{"rate":29.71…}}

INSERT INTO hmm_save SELECT 'nile', hmm_fit(1, year, flow, '{"family": "gaussian", "states": 2, "smoothing": 0.001}') FROM nile;
SELECT hmm_model('nile') ->> '$.fit.log_likelihood', first_t, hmm_model('nile') ->> ('$.emission."' || state || '".mean')
FROM hmm_runs('nile', (SELECT hmm_seq(year, flow) FROM nile), (SELECT hmm_seq(year, year) FROM nile));
--> -629.8…|1871|1097.2…
--> -629.8…|1899|850.8…

CREATE TABLE genome AS SELECT hmm_split(replace(substr(text, instr(text, char(10))), char(10), ''), '') obs FROM fasta;
INSERT INTO hmm_save SELECT 'lambda', hmm_fit(obs, '{"states": 2, "smoothing": 0.001}') FROM genome;
SELECT hmm_loglik('lambda', obs), (SELECT count(*) FROM hmm_runs('lambda', obs)) FROM genome;
--> -66678.07…|7

SELECT hmm_fit(person, position, state, 4) ->> '$.fit.log_likelihood' >= -25728.51 FROM mvad;
--> 1
SELECT hmm_fit(1, date, weather, 3) ->> '$.fit.log_likelihood' >= -1374.21 - 0.5 FROM seattle_weather;
--> 1
SELECT hmm_fit(1, date, json_array(ozone, solar_r, wind, temp), '{"states": 2, "covariance": "full"}') -> '$.fit.converged' FROM airquality;
--> true

INSERT INTO hmm_save SELECT 'english', hmm_fit_labeled(sentence, position, word, tag) FROM pos_en_ewt_train;
SELECT avg(s.state = s.t) >= 0.927, count(*)
FROM (SELECT hmm_seq(position, word) obs, hmm_seq(position, tag) tags FROM pos_en_ewt_test GROUP BY sentence), hmm_steps('english', obs, tags) s;
--> 1|25094
SELECT sum(pgsize) < 5e6 FROM dbstat WHERE name GLOB '*hmm_*';
--> 1

-- A word is right if it ends where a true word does, and began there too.
INSERT INTO hmm_save SELECT 'chinese', hmm_fit_labeled(sentence, position, char, tag) FROM seg_zh_gsdsimp_dev;
WITH ends AS (
  SELECT sentence, pos, t IN ('E', 'S') truth, state IN ('E', 'S') OR pos = json_array_length(obs) - 1 guess
  FROM (SELECT sentence, hmm_seq(position, char) obs, hmm_seq(position, tag) tags FROM seg_zh_gsdsimp_test GROUP BY sentence), hmm_steps('chinese', obs, tags)
), words AS (
  SELECT truth, guess, lag(truth AND guess, 1, 1) OVER (PARTITION BY sentence ORDER BY pos) began FROM ends WHERE truth OR guess
)
SELECT 200.0 * sum(truth AND guess AND began) / sum(truth + guess) > 77.4 FROM words;
--> 1

CREATE VIEW sensors AS SELECT *, json_array(temperature, humidity, light, co2, humidity_ratio) reading FROM occupancy;
INSERT INTO hmm_save SELECT 'room', hmm_fit_labeled(sequence, position, reading, occupancy) FROM sensors WHERE split = 'train';
SELECT split, avg(state = t) >= 0.97
FROM (SELECT split, hmm_seq(position, reading) obs, hmm_seq(position, occupancy) truth FROM sensors WHERE split <> 'train' GROUP BY split),
     hmm_steps('room', obs, truth) GROUP BY split;
--> test1|1
--> test2|1

-- With a label at every 400th step, or every 20th.
SELECT every, avg(state = t) >= 0.95
FROM (SELECT every, hmm_fit_labeled(sequence, position, reading, iif(position % every = 0, occupancy, NULL)) model
      FROM sensors, (SELECT 400 every UNION SELECT 20) WHERE split = 'train' GROUP BY every),
     (SELECT hmm_seq(position, reading) obs, hmm_seq(position, occupancy) truth FROM sensors WHERE split = 'test2'),
     hmm_steps(model, obs, truth) GROUP BY every;
--> 20|1
--> 400|1
