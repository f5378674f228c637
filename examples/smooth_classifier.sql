-- Smoothing a classifier that judges each second of a simulated recording alone, and so flickers.
SELECT hmm_init();
--> 4

-- Two days, each of 1,200 seconds, in which an activity lasts 40 of them. The true one gets two votes more than
-- chance gives it.
CREATE TABLE seconds AS
WITH RECURSIVE n(i, noise) AS (SELECT 0, 1 UNION ALL SELECT i + 1, noise * 48271 % 2147483647 FROM n WHERE i < 2399),
truth AS (SELECT i, noise, json_array('sit', 'walk', 'run', 'walk') ->> (i / 40 % 4) AS label FROM n),
votes AS (SELECT *, 1 + noise % 5 + 2 * (label = 'sit') AS a, 1 + noise / 5 % 5 + 2 * (label = 'walk') AS b,
                    1 + noise / 25 % 5 + 2 * (label = 'run') AS c FROM truth)
SELECT 1 + i / 1200 AS day, i % 1200 AS t, label,
       round(1.0 * a / (a + b + c), 2) AS sit, round(1.0 * b / (a + b + c), 2) AS walk, round(1.0 * c / (a + b + c), 2) AS run
FROM votes;

-- The labels of the first day say how the activities follow each other, and how common each is.
INSERT INTO hmm_save (name, model)
SELECT 'counted', hmm_fit_labeled(day, t, sit, walk, run, label, '{"family": "classifier", "channels": ["sit", "walk", "run"]}')
FROM seconds WHERE day = 1;
SELECT hmm_model('counted') -> 'emission';
--> {"sit":{"prior":0.267…},"walk":{"prior":0.5},"run":{"prior":0.233…}}

-- A prior is a class's share of what the classifier was trained on. This one favours none, so make them equal.
UPDATE hmm_parameters SET value = 1.0 / 3 WHERE parameter = 'prior';

-- The table finds its columns by the names of the states.
CREATE VIRTUAL TABLE smoothed USING hmm(seconds, model='counted', by=day, time=t);

-- The share of the second day that is right: by the largest probability, as it happens, and with hindsight.
SELECT round(avg(label = CASE max(sit, walk, run) WHEN sit THEN 'sit' WHEN walk THEN 'walk' ELSE 'run' END), 2),
       round(avg(label = filtered), 2), round(avg(label = state), 2)
FROM smoothed WHERE day = 2;
--> 0.73|0.9|0.99

-- Its first bouts.
SELECT state, since, max(t) FROM smoothed WHERE day = 2 GROUP BY since LIMIT 3;
--> run|0|39
--> walk|40|78
--> sit|79|118
