-- A simulated animal that wakes and rests by the hour of the day. The input is 1 at noon and -1 at midnight.
CREATE TABLE hours AS
WITH RECURSIVE n(hour) AS (SELECT 0 UNION ALL SELECT hour + 1 FROM n WHERE hour < 24 * 200)
SELECT hour, 1 - abs(hour % 24 - 12) / 6.0 AS daylight FROM n;

CREATE TABLE collar AS
SELECT key AS hour, value ->> 0 AS moves, value ->> 1 AS daylight
FROM json_each(hmm_sample('{
  "family": "poisson", "inputs": ["daylight"], "start": [1, 0], "transition": [[0.8, 0.2], [0.2, 0.8]],
  "transition_coef": {"0": {"1": {"daylight": 3}}, "1": {"0": {"daylight": -2}}},
  "emission": [{"rate": 1}, {"rate": 9}]}', (SELECT hmm_seq(hour, daylight) FROM hours), 1), '$.obs');

SELECT hmm_init();
--> 4
INSERT INTO hmm_save (name, model)
SELECT 'rhythm', hmm_fit(1, hour, moves, daylight,
                         '{"states": ["resting", "active"], "family": "poisson", "transition_on": "daylight"}')
FROM collar;

-- Daylight raises the log odds of waking, and lowers those of settling down.
SELECT state, other, round(value) FROM hmm_estimates('rhythm') WHERE parameter = 'transition_coef';
--> resting|active|3.0
--> active|resting|-2.0

-- A lower BIC shows that the input earns its two parameters.
SELECT hmm_model('rhythm') ->> '$.fit.bic' < hmm_fit(1, hour, moves, '{"states": 2, "family": "poisson"}') ->> '$.fit.bic'
FROM collar;
--> 1

-- A decoded table finds the input by its name.
CREATE VIRTUAL TABLE decoded USING hmm(collar, model='rhythm', time=hour, value=moves);
SELECT hour % 24, avg(state = 'active') > 0.5 FROM decoded WHERE hour % 24 IN (2, 14) GROUP BY 1;
--> 2|0
--> 14|1
