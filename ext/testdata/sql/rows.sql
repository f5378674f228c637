-- Rows as arguments: several channels, composite times, spellings of time and windows.
.read models.inc
INSERT INTO hmm_save VALUES ('air', '{"family": "gaussian", "channels": ["temp", "humidity"], "start": [0.5, 0.5], "transition": [[0.9, 0.1], [0.2, 0.8]],
  "emission": [{"mean": [0, 1], "covariance": [[1, 0.5], [0.5, 2]]}, {"mean": [5, 6], "variance": [1, 2]}]}'),
  ('ends', '{"start": [0.5, 0.5], "transition": [[0.8, 0.1], [0.2, 0.5]], "stop": [0.1, 0.3], "emission": [[0.8, 0.1], [0.2, 0.7]], "unknown": [0.1, 0.1]}');
CREATE TABLE air AS SELECT key t, iif(key % 7 = 3, NULL, value ->> 'temp') temp, value ->> 'humidity' humidity FROM json_each(hmm_sample('air', 300, 1), '$.obs');

SELECT hmm_viterbi('air', t, temp, humidity) = (SELECT hmm_viterbi('air', hmm_seq(t, temp, humidity)) FROM air),
       hmm_prob('air', t, temp, humidity) ->> 'missing' FROM (SELECT * FROM air ORDER BY humidity);
--> 1|43
SELECT hmm_seq(1, 0.1 + 0.2, NULL, 'a', '[1]');
--> [[0.30000000000000004,null,"a","[1]"]]
SELECT hmm_fit(1, t, temp, humidity, '{"states": 2, "channels": ["temp", "humidity"]}') -> 'channels',
       hmm_fit(1, t, temp, humidity, 2) = (SELECT hmm_fit(obs, 2) FROM (SELECT hmm_seq(t, temp, humidity) obs FROM air)),
       hmm_fit_labeled(1, t, temp, humidity, iif(humidity > 3.5, 'wet', 'dry'), NULL) -> 'states' FROM air;
--> ["temp","humidity"]|1|["dry","wet"]
SELECT hmm_loglik('air', t, temp, humidity, 1) FROM air;
--> error: hmm_loglik: a row has 3 values, but model "air" has 2 channels (temp, humidity)
SELECT hmm_fit(1, t, temp, humidity, '{"channels": ["temp"]}') FROM air;
--> error: option channels has 1 name (temp), but a step has 2 channels
SELECT hmm_loglik('air', 7, 1, 'NA');
--> error: value "NA" at position 0 is not a number
SELECT hmm_viterbi('air');
--> error: hmm_viterbi: wrong number of arguments; give (model, obs) or (model, t, value, ...)
SELECT hmm_fit(1, 2, 3);
--> error: hmm_fit: wrong number of arguments
SELECT hmm_seq();
--> error: hmm_seq: wrong number of arguments
SELECT hmm_loglik('air', '[[NaN, 1], NaN]') = hmm_loglik('air', '[[null, 1], null]'), hmm_fit('[NaN, 0.5, 1]', 1) ->> '$.fit.observations';
--> 1|2

-- Times.
SELECT hmm_seq(json_array(column1, column2), column3) FROM (VALUES ('2024-01-02', 1, 'd'), ('2024-01-01', 10, 'b'), ('2024-01-01', 'x', 'c'), ('2024-01-01', 9, 'a'));
--> ["a","b","c","d"]
SELECT hmm_seq(json_array(1, 2), i) FROM n;
--> error: t [1,2] is repeated; …group by what tells the sequences apart, or break ties with a second part
SELECT hmm_seq(column1, column2) FROM (VALUES ('1974Q2', 'c'), ('1974-W02-3', 'b'), ('1974-Q1', 'a'), ('1974-04-01 00:30:00.5 -0100 X m=+1.5', 'e'), ('1974-04-01T01:00z', 'd'));
--> ["a","b","c","d","e"]
-- Whatever their spread, shuffled times sort as SQLite sorts them.
SELECT count(*) FROM (SELECT column1 kind FROM (VALUES (0), (1), (2), (3))) k WHERE
  (SELECT hmm_seq(t, i) = (SELECT json_group_array(i) FROM n) FROM (
    SELECT i, CASE kind WHEN 0 THEN i * i * i WHEN 1 THEN 9223372036854770000 + i WHEN 2 THEN iif(i = 1999, 9e999, i / 7.0)
      ELSE datetime(1e9 + 3601 * i, 'unixepoch') END t FROM n ORDER BY i * 7919 % 2000 LIMIT -1));
--> 4

-- A window gives what its frame's rows would.
CREATE TABLE tosses AS SELECT i t, CASE WHEN i % 11 = 0 THEN NULL WHEN i % 13 = 0 THEN 'edge' ELSE '' || (i * i % 7 > 2) END v FROM n WHERE i < 120;
SELECT count(*) FROM (
  SELECT t, hmm_prob('ends', t, v) OVER (ORDER BY t) running, hmm_loglik('ends', t, v) OVER (ORDER BY t DESC) backward,
    hmm_loglik('ends', t, v) OVER (ORDER BY t / 5) by_fives, hmm_loglik('ends', t, v) OVER (PARTITION BY t % 2) whole,
    hmm_viterbi('ends', t, v) OVER (ORDER BY t ROWS 3 PRECEDING) sliding,
    hmm_seq(t, v) OVER (ORDER BY t ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING) ahead FROM tosses) w
WHERE abs((running ->> 'log_prob') - (SELECT hmm_loglik('ends', t, v) FROM tosses WHERE t <= w.t)) < 1e-9
  AND json_remove(running, '$.log_prob', '$.prob') = (SELECT json_remove(hmm_prob('ends', t, v), '$.log_prob', '$.prob') FROM tosses WHERE t <= w.t)
  AND abs(backward - (SELECT hmm_loglik('ends', t, v) FROM tosses WHERE t >= w.t)) < 1e-9
  AND abs(by_fives - (SELECT hmm_loglik('ends', t, v) FROM tosses WHERE t / 5 <= w.t / 5)) < 1e-9
  AND whole = (SELECT hmm_loglik('ends', t, v) FROM tosses WHERE t % 2 = w.t % 2)
  AND sliding = (SELECT hmm_viterbi('ends', t, v) FROM tosses WHERE t BETWEEN w.t - 3 AND w.t)
  AND ahead = (SELECT hmm_seq(t, v) FROM tosses WHERE t BETWEEN w.t + 1 AND w.t + 2);
--> 120
SELECT hmm_loglik('ends', t / 2, v) OVER (ORDER BY t) FROM tosses ORDER BY 1;
--> error: t 0 is repeated

-- The columns that compare a step with its forecast.
SELECT run, probs, filtered_probs, predicted_probs, expected, p_value, residual FROM hmm_steps('m0', '[0, 1, null]') WHERE pos > 0;
--> 0|{"A":0.2776…,"B":0.7224…}|{"A":0.2776…,"B":0.7224…}|{"A":0.7545…,"B":0.2455…}|0|0.2718…|NULL
--> 0|{"A":0.3221…,"B":0.6779…}|{"A":0.3221…,"B":0.6779…}|{"A":0.3221…,"B":0.6779…}|1|NULL|NULL
SELECT expected, p_value, residual FROM hmm_steps('{"family": "gaussian", "start": [1], "transition": [[1]], "emission": [{"mean": 10, "variance": 4}]}', '[6]');
--> 10.0|0.0455…|-2.0000…
SELECT expected, residual, p_value > 0.5 FROM hmm_steps('air', '[[null, 1]]');
--> {"temp":2.5,"humidity":3.5}|{"temp":null,"humidity":-0.674…}|1
SELECT run, probs, predicted_probs, filtered_probs, p_value FROM hmm_steps('stuck', '[1, 0]');
--> NULL|NULL|{"0":1.0,"1":0.0}|NULL|0.0
--> NULL|NULL|NULL|NULL|NULL
SELECT * FROM hmm_steps('stuck', '[0]');
--> 0|0|0|0|1.0|0|1.0|0|0.0

SELECT hmm_forecast('m0', '[1]', 2, hmm_filter('m0', '[0]')) -> '$[1].obs', hmm_forecast('m0', '[0, 1]', 2) -> '$[1].obs';
--> {"0":0.45036…,"1":0.54964…}|{"0":0.45036…,"1":0.54964…}
SELECT hmm_forecast('m0', '[]', 1, hmm_filter('weather', '["dry"]'));
--> error: previous is about other states
