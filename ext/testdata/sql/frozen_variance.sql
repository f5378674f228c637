-- The path of a variance still finds it once a fit has added covariances.
CREATE TABLE asked AS SELECT '[[0.5, 1.5], [1.5, 2.25], [2.5, 4.5], [-1.5, 0.5], [0.25, -0.5]]' AS obs,
  json('{"covariance": "full", "freeze": ["variance", "$.emission.a.variance[1]"]}') AS options,
  json('{"family": "gaussian", "states": ["a"], "start": [1], "transition": [[1]], "emission": [{"mean": [0, 0], "variance": [2, 3]}]}') AS init;
CREATE TABLE first AS SELECT hmm_fit(obs, json_set(options, '$.init', json(init))) AS model FROM asked;
SELECT model ->> '$.emission.a.covariance[0][0]', model ->> '$.emission.a.covariance[1][1]'
FROM (SELECT hmm_fit(obs, json_set(options, '$.init', json(model))) AS model FROM asked, first);
--> 2.0|3.0
SELECT hmm_update(model, counts, options) ->> '$.emission.a.covariance[1][1]'
FROM asked, first, (SELECT hmm_counts(model, obs) AS counts FROM asked, first);
--> 3.0
SELECT round(model ->> '$.emission.a.variance[0]', 2), model ->> '$.emission.a.variance[1]'
FROM (SELECT hmm_fit(obs, json_object('init', json(model), 'covariance', 'diag', 'freeze', json_array('$.emission.a.variance[1]'))) AS model
  FROM asked, first);
--> 1.79|3.0
