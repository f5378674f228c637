-- Forecast intervals, against quantiles that scipy gives.
CREATE TABLE models (name, model);
INSERT INTO models VALUES
  ('normals', '{"family": "gaussian", "start": [0.7, 0.3], "transition": [[1, 0], [0, 1]],
    "emission": [{"mean": 0, "variance": 1}, {"mean": 5, "variance": 4}]}'),
  ('counts', '{"family": "poisson", "start": [0.7, 0.3], "transition": [[1, 0], [0, 1]],
    "emission": [{"rate": 4}, {"rate": 30}]}'),
  ('rain', '{"family": "gamma", "start": [1], "transition": [[1]], "emission": [{"mean": 2, "sd": 2, "zero": 0.6}]}'),
  ('wind', '{"family": "vonmises", "start": [1], "transition": [[1]], "emission": [{"mean": 1, "concentration": 2}]}');
SELECT name, obs ->> 'low', obs ->> 'median', obs ->> 'high'
FROM (SELECT name, hmm_forecast(model, '[]', 1, NULL, 0.9) -> '$[0].obs' AS obs FROM models);
--> normals|-1.467157498…|0.549590387…|6.934843132…
--> counts|1.0|5.0|35.0
--> rain|0.0|0.0|4.158883083…
--> wind|NULL|NULL|NULL
-- An autoregression has one at its first step, and symbols have none.
SELECT value -> 'obs' FROM json_each(hmm_forecast('{"family": ["gaussian", "categorical"], "start": [1],
  "transition": [[1]], "emission": [[{"mean": 1, "variance": 4, "ar": [0.5]}, {"a": 1}]]}', '[[8, "a"]]', 2, NULL, 0.95));
--> [{"mean":5.0,"variance":4.0,"low":1.08007…,"median":5.0,"high":8.91993…},{"a":1.0}]
--> [{"mean":3.5,"variance":5.0,"low":null,"median":null,"high":null},{"a":1.0}]
SELECT hmm_forecast(model, '[]', 1, NULL, NULL) = hmm_forecast(model, '[]') FROM models WHERE name = 'rain';
--> 1
SELECT hmm_forecast(model, '[]', 1, NULL, 95) FROM models;
--> error: hmm_forecast: level is 95; it must be a share between 0 and 1, such as 0.95
SELECT hmm_forecast(model, '[]', 1, NULL, 'wide') FROM models;
--> error: hmm_forecast: level is "wide"; it must be a share between 0 and 1, such as 0.95

-- The median between two states of equal weight lies halfway, however far apart they are.
SELECT round(hmm_forecast(json_set('{"family": "gaussian", "start": [0.5, 0.5], "transition": [[1, 0], [0, 1]],
  "emission": [{"mean": 0, "variance": 1}, {"variance": 1}]}', '$.emission[1].mean', value), '[]', 1, NULL, 0.9)
  ->> '$[0].obs.median', 6) FROM json_each('[16, 20, 100]');
--> 8.0
--> 10.0
--> 50.0
-- A quantile beyond the largest value of a family is null.
SELECT hmm_forecast('{"family": "lognormal", "start": [1], "transition": [[1]], "emission": [{"log_mean": 330, "log_sd": 1}]}',
  '[]', 1, NULL, 0.9) ->> '$[0].obs.median' IS NULL,
  hmm_forecast('{"family": "poisson", "inputs": ["x"], "start": [1], "transition": [[1]],
  "emission": [{"rate": 1, "coef": {"x": 1}}]}', '[]', '[60]', NULL, 0.9) ->> '$[0].obs.low' IS NULL;
--> 1|1
