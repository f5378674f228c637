-- Fitting and its options.
.read models.inc
CREATE TABLE walks AS SELECT i id, hmm_sample('weather', 40, i) s FROM n WHERE i < 20;
CREATE TABLE steps (seq, t, value, label);
INSERT INTO steps SELECT w.id, o.key, o.value, s ->> ('$.path[' || o.key || ']') FROM walks w, json_each(s, '$.obs') o;

-- Rows and JSON, any order of rows and any number of threads give the same bits.
CREATE TABLE first AS SELECT hmm_fit(s -> 'obs', '{"states": 2, "restarts": 6}') model FROM walks;
SELECT hmm_config('threads', 3);
--> 3
SELECT hmm_fit(CAST(seq AS TEXT), CAST(t AS TEXT), value, '{"restarts": 6, "states": "2"}') = (SELECT model FROM first) FROM (SELECT * FROM steps ORDER BY random());
--> 1
SELECT (SELECT hmm_fit_labeled(s -> 'obs', s -> 'path') FROM walks) = hmm_fit_labeled(seq, t, value, label) FROM steps;
--> 1
SELECT hmm_fit(1, i, printf('%.2f', i % 7 / 4.0), 2) = hmm_fit(1, i, i % 7 / 4.0, '2') FROM n WHERE i < 50;
--> 1

-- The report.
SELECT f ->> 'log_likelihood' / sum(hmm_loglik(model, s -> 'obs')), f ->> 'parameters', (f ->> 'aic') + 2 * (f ->> 'log_likelihood'),
       ((f ->> 'bic') + 2 * (f ->> 'log_likelihood')) / 9, f ->> 'sequences', f ->> 'observations', f ->> 'iterations' = json_array_length(f, '$.history')
FROM (SELECT model, model -> 'fit' f FROM first), walks;
--> 1.0|9|18.000000…|6.684612…|20|800|1
SELECT m ->> '$.fit.iterations', m -> '$.fit.converged' FROM (SELECT hmm_fit(seq, t, value, '{"states": 2, "tol": 0, "max_iter": 7}') m FROM steps);
--> 7|false
SELECT m -> '$.fit.converged' FROM (SELECT hmm_fit(seq, t, value, '{"states": 3, "max_iter": 2}') m FROM steps);
--> false
SELECT hmm_fit(seq, t, value, '{"states": 3, "restarts": 1, "max_iter": 2, "seed": 1}') = hmm_fit(seq, t, value, '{"states": 3, "restarts": 1, "max_iter": 2}') FROM steps;
--> 0
SELECT hmm_prob(model, '["soggy","never seen","dry"]') ->> 'prob' > 0 FROM first;
--> 1

-- A starting model keeps its names, order and zeros.
SELECT m -> 'states', m -> 'start', m ->> '$.fit.parameters' FROM (SELECT hmm_fit(seq, t, value, '{"init": "weather", "restarts": 3}') m FROM steps);
--> ["sun","cloud","rain"]|{"sun":1.0}|15
SELECT m -> 'transition' = hmm_model(1) -> 'transition', m -> 'emission' = hmm_model(1) -> 'emission', m ->> '$.fit.parameters'
FROM (SELECT hmm_fit(seq, t, value, '{"init": 1, "freeze": ["transition"]}') m FROM steps);
--> 1|0|9
SELECT hmm_fit(column1, '{"states": 1, "stop": true, "smoothing": 0}') -> 'stop' FROM (VALUES ('["a"]'), ('["a","a","a"]'));
--> {"0":0.5}
SELECT m -> 'start', m -> '$.transition.A' FROM (SELECT hmm_fit_labeled('[0,1]', '["A","B"]', '{"smoothing": 1}') m);
--> {"A":0.666666666666667,"B":0.333333333333333}|{"A":0.333333333333333,"B":0.666666666666667}

-- Choosing the number of states, which are named by rising mean.
CREATE TABLE levels AS SELECT i t, 10 * (i / 50 % 3) + (hmm_sample('{"family": "gaussian", "start": [1], "transition": [[1]],
  "emission": [{"mean": 0, "variance": 1}]}', 1, i) ->> '$.obs[0]') value, i / 50 % 3 label FROM n WHERE i < 300;
SELECT m -> 'states', m -> '$.fit.at_range_end', json_array_length(m, '$.fit.candidates'), m ->> '$.emission."1".mean', m ->> '$.emission."2".mean'
FROM (SELECT hmm_fit(1, t, value, '{"states": "auto", "restarts": 8}') m FROM levels);
--> [0,1,2]|false|5|10…|20…
SELECT m -> 'states', m -> '$.fit.at_range_end' FROM (SELECT hmm_fit(1, t, value, '{"states": [1, 2]}') m FROM levels);
--> [0,1]|true
SELECT hmm_fit(1, t, value, '{"states": 3, "min_variance": 4}') ->> '$.emission."0".variance' FROM levels;
--> 4.0
SELECT m -> 'states', m ->> '$.emission.c.mean', m ->> '$.transition.a.a' > 0.95
FROM (SELECT hmm_fit_labeled(1, t, value, CASE WHEN t % 50 = 25 THEN char(97 + label) END) m FROM levels);
--> ["a","b","c"]|20…|1
SELECT json_array_length(m, '$.emission."0".components'), m ->> '$.fit.parameters' FROM (SELECT hmm_fit(1, t, value, '{"states": 1, "components": 3}') m FROM levels);
--> 3|8
SELECT m -> '$.emission."0".covariance' = m -> '$.emission."1".covariance', s ->> '$.emission."0".variance[0]' = s ->> '$.emission."0".variance[1]'
FROM (SELECT hmm_fit(1, t, json_array(value, t % 7), '{"states": 2, "covariance": "tied"}') m,
             hmm_fit(1, t, json_array(value, t % 7), '{"states": 2, "covariance": "spherical"}') s FROM levels);
--> 1|1

-- Choosing the family.
SELECT hmm_fit(column1, 1) -> 'family' FROM (VALUES ('["a","b",3]'), ('[0,1,"1"]'), ('[1,2.5]'), ('[[1,2.5],[3,4]]'), ('[{"p":"a","x":0.5},{"x":1}]')) GROUP BY column1 ORDER BY column1;
--> "categorical"
--> "categorical"
--> "gaussian"
--> "gaussian"
--> {"p":"categorical","x":"gaussian"}
SELECT hmm_fit('[1,2,3]', 1);
--> error: the values are whole numbers such as 2, …"family": one of categorical, gaussian, poisson
SELECT hmm_fit('[1.5,2,"NA"]', 1);
--> error: the values are mostly numbers, but one is "NA"

-- Rare words, by shape, suffix and lower-case form, in any script.
CREATE TABLE tagger AS SELECT hmm_fit_labeled(json_array(column1), json_array(column2)) model FROM (VALUES
  ('Анна', 'name'), ('Борис', 'name'), ('читать', 'verb'), ('писать', 'verb'), ('книга', 'noun'), ('дорога', 'noun'), ('12', 'number'), ('7', 'number'));
SELECT hmm_viterbi(model, json_array(value)) ->> '$.path[0]' FROM tagger, json_each('["Олег", "думать", "бумага", "345", "Читать"]');
--> name
--> verb
--> noun
--> number
--> verb
SELECT hmm_loglik(model, '["думать"]') < hmm_loglik(model, '["читать"]') FROM tagger;
--> 1
INSERT INTO hmm_save SELECT 'tagger', model FROM tagger;
SELECT hmm_model('tagger') = model, hmm_loglik('tagger', '["думать"]') = hmm_loglik(model, '["думать"]'),
       (SELECT count(*) FROM hmm_emissions WHERE model_id = 4) FROM tagger;
--> 1|1|8

-- Streaming.
CREATE TABLE parts AS SELECT hmm_counts('weather', s -> 'obs') counts FROM walks GROUP BY id % 3;
SELECT sum(counts ->> 'log_likelihood') / (SELECT sum(hmm_loglik('weather', s -> 'obs')) FROM walks), sum(counts ->> 'observations') FROM parts;
--> 1.0|800
SELECT (hmm_update('weather', counts, '{"smoothing": 0}') ->> '$.transition.sun.rain') /
       (SELECT hmm_fit(seq, t, value, '{"init": "weather", "max_iter": 1, "smoothing": 0}') ->> '$.transition.sun.rain' FROM steps) FROM parts;
--> 1.0
SELECT hmm_update('m0', counts) FROM parts;
--> error: hmm_update: the counts come from a different model
SELECT hmm_update('weather', json_set(counts, '$.start[0]', -1)) FROM parts;
--> error: the counts are damaged
SELECT hmm_update('weather', '[1]');
--> error: the counts must be a result of hmm_counts

-- Faults in the call.
SELECT hmm_fit('["a","b"]', '{"state": 2}');
--> error: key "state" in the options is unknown (the known ones: states, family,
SELECT hmm_fit('["a","b"]', 'two');
--> error: the options must be a number of states or a JSON object
SELECT hmm_fit('["a","b"]', 2.5);
--> error: option states is "2.5"; it must be a whole number from 1 to 4096
SELECT hmm_fit('["a","b"]', '{"smoothing": -1}');
--> error: option smoothing is -1
SELECT hmm_fit('["a","b"]', '{"covariance": "full"}');
--> error: covariance does not apply to the categorical family
SELECT hmm_fit('["a","b"]', '{"freeze": ["start"]}');
--> error: give one as init
SELECT hmm_fit('[0,1]', '{"init": "m0", "states": 3}');
--> error: option states does not match the starting model, which has 2
SELECT hmm_fit('["a","b"]', column1) FROM (VALUES (1), (2));
--> error: the options argument changes within a group
SELECT hmm_fit(rowid, t, value, 2) FROM steps;
--> error: no sequence has two consecutive steps
SELECT hmm_fit(1, t, value, 2) FROM steps;
--> error: sequence "1": t 0 is repeated
SELECT hmm_fit('[null,null]', 2);
--> error: there are no observations to fit
SELECT hmm_fit('[[0.5,1],[2]]', 2);
--> error: the step at position 1 has 1 channel, but others have 2
SELECT hmm_fit_labeled('["a","b"]', '["A"]');
--> error: sequence 0: its steps number 2 but its labels 1
SELECT hmm_fit_labeled('["a","b"]', NULL);
--> error: there must be at least one label
SELECT hmm_fit_labeled('[0,1]', '["A","C"]', '{"init": "m0"}');
--> error: in the labels, sequence 0: symbol "C" at position 1 is not in the starting model
SELECT hmm_fit('[[0.5,null],[1,null]]', 1);
--> error: channel "1" has no observations

-- SQLite finishes its aggregates even after an error. Left to itself, this fit would take days.
SELECT hmm_fit(1, i, i + 0.5, '{"states": 200, "restarts": 10000, "tol": 0}'), hmm_loglik(1 + i / 1999, i, NULL) FROM n;
--> error: hmm_loglik: the model changes within a group

-- Names, order and alignment. The low state is the wide and rare one.
CREATE TABLE two AS SELECT i, iif(i % 100 < 20, (i * 37 % 11 - 5) * 1.1, 50 + (i * 37 % 11) / 10.0) x FROM n WHERE i < 400;
SELECT column1, round((SELECT hmm_fit(1, i, x, json_object('states', json_array('a', 'b'), 'order_by', o.column1)) FROM two) ->> '$.emission.a.mean' / 50)
FROM (VALUES ('mean'), ('variance'), ('share')) o;
--> mean|0.0
--> variance|1.0
--> share|1.0
INSERT INTO hmm_save VALUES ('older', '{"family": "gaussian", "states": ["high", 0], "start": [1, 0], "transition": [[1, 0], [0, 1]],
  "emission": [{"mean": -100, "variance": 1}, {"mean": -200, "variance": 1}]}');
SELECT m -> 'states', m ->> '$.emission.high.mean' FROM (SELECT hmm_fit(1, i, x, '{"states": 2, "align": "older"}') m FROM two);
--> ["high",0]|50.5…
SELECT hmm_fit(1, i, x, '{"states": 3, "align": "older"}') -> 'states', hmm_fit(1, i, x, '{"states": 1, "align": "older"}') -> 'states' FROM two;
--> ["high",0,1]|["high"]
SELECT hmm_fit(1, i, x, '{"states": ["a", "b"], "align": "older"}') FROM two;
--> error: both align and states give names
SELECT hmm_fit(1, i, x, x, '{"align": "older"}') FROM two;
--> error: the model of option align has the channels 0, but the data have 0, 1
SELECT hmm_fit(1, i, x, '{"init": "older", "order_by": "share"}') FROM two;
--> error: keep their names and order
SELECT hmm_fit('["a", "b"]', '{"order_by": "variance"}');
--> error: order_by variance does not apply to the categorical family
-- Two states that overlap fit better, but their path is uncertain.
SELECT json_array_length(hmm_fit(obs, '{"criterion": "bic"}'), '$.states'), json_array_length(hmm_fit(obs, '{"criterion": "icl"}'), '$.states'),
  hmm_fit(obs, 1) ->> '$.fit.icl' - (hmm_fit(obs, 1) ->> '$.fit.bic') < 1e-6
FROM (SELECT hmm_sample('{"family": "gaussian", "start": [1, 0], "transition": [[0.7, 0.3], [0.3, 0.7]],
  "emission": [{"mean": 0, "variance": 1}, {"mean": 1.7, "variance": 1}]}', 3000, 1) -> 'obs' obs);
--> 2|1|1
