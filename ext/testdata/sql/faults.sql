-- Faults that users of other libraries report.
.read models.inc

-- A share that underflows and later matters.
INSERT INTO hmm_save VALUES ('late', '{"start": [1, 0], "transition": [[0.5, 0.5], [0, 1]], "emission": [[0.5, 0.5], [0.99, 0.01]]}');
CREATE TABLE late AS SELECT i t, i >= 600 value FROM n WHERE i < 1200;
SELECT hmm_loglik('late', t, value), hmm_viterbi('late', t, value) ->> '$.path[1100]' FROM late;
--> -1662.839…|0
SELECT -sum(surprise), min(prob) > 0.9 FROM hmm_steps('late', (SELECT hmm_seq(t, value) FROM late));
--> -1662.839…|1
SELECT hmm_counts('late', (SELECT hmm_seq(t, value) FROM late)) ->> 'log_likelihood';
--> -1662.839…
SELECT hmm_filter('late', (SELECT hmm_seq(t, value) FROM late WHERE t >= 600),
                  hmm_filter('late', (SELECT hmm_seq(t, value) FROM late WHERE t < 600)));
--> {"state":0,"probs":{"0":0.97959…,"1":0.02041…},"log_prob":-1662.839…,"length":1200}
WITH RECURSIVE live(t, f) AS (SELECT 0, NULL UNION ALL SELECT t + 1, hmm_filter('late', json_array(t >= 600), f) FROM live WHERE t < 1200)
SELECT f ->> 'log_prob' FROM live WHERE t = 1200;
--> -1662.839…

-- An impossible sequence.
SELECT hmm_viterbi('stuck', '[0,1,0]'), hmm_prob('stuck', '[0,1,0]'), hmm_loglik('stuck', '[0,1,0]') = -9e999;
--> {"path":null,"log_prob":-1e308,"prob":0.0}|{"log_prob":-1e308,"prob":0.0,"length":3}|1
SELECT hmm_posterior('stuck', '[0,1,0]'), hmm_filter('stuck', '[0]', hmm_filter('stuck', '[0,1]')), hmm_forecast('stuck', '[1]');
--> {"path":null,"probs":null}|{"state":null,"probs":{},"log_prob":-1e308,"length":3}|[{"states":null,"obs":null}]
SELECT pos, observed, state, prob, filtered, filtered_prob, predicted, CASE surprise WHEN 9e999 THEN 'infinite' ELSE surprise END FROM hmm_steps('stuck', '[0,1,0]');
--> 0|0|NULL|NULL|0|1.0|0|0.0
--> 1|1|NULL|NULL|NULL|NULL|0|infinite
--> 2|0|NULL|NULL|NULL|NULL|NULL|NULL
SELECT (SELECT count(*) FROM hmm_runs('stuck', '[0,1,0]')), (SELECT count(*) FROM hmm_paths('stuck', '[0,1,0]', 3)),
       (SELECT count(gamma) FROM hmm_trellis('stuck', '[0,1,0]'));
--> 0|0|0
SELECT hmm_fit(column1, '{"init": "stuck"}') FROM (VALUES ('[0,0]'), (NULL), ('[0,1,0]'));
--> error: hmm_fit: sequence 2: the model gives probability 0 from position 1 on
SELECT hmm_fit('gauge 7', key, value, '{"init": "stuck"}') FROM json_each('[0,1,0]');
--> error: sequence "gauge 7": the model gives probability 0 from position 1 on

-- A missing step sums over what it might have been.
SELECT hmm_prob('m0', '[0,null,1]') ->> 'prob' / ((hmm_prob('m0', '[0,0,1]') ->> 'prob') + (hmm_prob('m0', '[0,1,1]') ->> 'prob'));
--> 1.0

-- Smoothing sees the future, and filtering does not.
SELECT hmm_posterior('m0', '[0]') ->> '$.probs[0].A', hmm_posterior('m0', '[0,1,1,1]') ->> '$.probs[0].A';
--> 0.81818…|0.36609…
SELECT state, prob, filtered, filtered_prob FROM hmm_steps('m0', '[0,1,1,1]') WHERE pos = 0;
--> B|0.63391…|A|0.81818…
SELECT hmm_forecast('m0', '[0,1]') ->> '$[0].obs."0"';
--> 0.42545…

-- A state seen only at the last step, or never.
SELECT hmm_model(hmm_fit_labeled('["a","b"]', '["A","B"]', '{"smoothing": 0}')) -> 'transition';
--> {"A":{"B":1.0},"B":{"B":1.0}}
SELECT m -> 'transition', m -> 'emission' FROM (SELECT hmm_fit('[0,0,0]', '{"init": "stuck", "smoothing": 0}') m);
--> {"0":{"0":1.0},"1":{"1":1.0}}|{"0":{"0":1.0},"1":{"1":1.0}}
SELECT hmm_model(hmm_fit('[0,0.1,-0.1,0.2]', '{"smoothing": 0, "init": {"family": "gaussian", "start": [0.5, 0.5],
  "transition": [[0.5, 0.5], [0.5, 0.5]], "emission": [{"mean": 0, "variance": 1}, {"mean": 1000, "variance": 1}]}}')) -> 'emission';
--> {"0":{"mean":0.05,"variance":0.0125},"1":{"mean":1000.0,"variance":1.0}}

-- Variances that would collapse.
SELECT hmm_model(hmm_fit(1, i, 10 * (i >= 100), '{"states": 2, "family": "gaussian"}')) -> 'emission' FROM n WHERE i < 200;
--> {"0":{"mean":0.000…,"variance":0.159…},"1":{"mean":10.0,"variance":0.159…}}
SELECT hmm_model(hmm_fit(1, i, json_array(i % 7 + 0.5, 3), 2)) ->> '$.emission."0".variance[1]' FROM n WHERE i < 200;
--> 0.000009
SELECT hmm_loglik(hmm_fit(1, i, json_array(i % 7 + 0.5, 2 * (i % 7) + 1), '{"states": 2, "covariance": "full"}'), '[[1,5]]') > -9e999 FROM n WHERE i < 200;
--> 1

-- Units do not matter.
SELECT hmm_fit(1, i, 1e9 + 2 * (i % 2) - 1, '{"states": 1, "family": "gaussian"}') -> '$.emission."0"',
       hmm_fit(1, i, 1e-4 * (2 * (i % 2) - 1), 1) ->> '$.emission."0".variance' FROM n WHERE i < 100;
--> {"mean":1e9,"variance":1.0}|1e-8
INSERT INTO hmm_save VALUES ('far', '{"family": "gaussian", "start": [1], "transition": [[1]], "emission": [{"mean": 0, "variance": 5}]}');
SELECT hmm_fit(1, i, 1e9 + 2 * (i % 2) - 1, '{"init": "far", "max_iter": 1}') ->> '$.emission."0".variance' FROM n WHERE i < 100;
--> 1.0

-- The variance is about the frozen mean.
SELECT hmm_fit(1, i, 2 * (i % 2) - 1, '{"init": "far", "freeze": ["mean"]}') -> '$.emission."0"',
       hmm_fit(1, i, 2 * (i % 2) + 2, '{"init": "far", "freeze": ["mean"]}') -> '$.emission."0"' FROM n WHERE i < 100;
--> {"mean":0.0,"variance":1.0}|{"mean":0.0,"variance":10.0}

-- No transition is counted across sequences.
CREATE TABLE words AS SELECT hmm_split(replace(printf('%.20c', '.'), '.', column1), '') obs FROM (VALUES ('abc'), ('xy'));
SELECT r.state, r.length FROM words, hmm_runs((SELECT hmm_fit(obs, 2) FROM words), obs) r;
--> 0|60
--> 1|40
SELECT m -> 'transition', m ->> '$.fit.sequences', m ->> '$.fit.observations' FROM (
  SELECT hmm_fit_labeled(column1, column1, '{"smoothing": 0}') m FROM (VALUES ('["a"]'), ('["b","b"]'), ('["a","a","a","a","a"]')));
--> {"a":{"a":1.0},"b":{"b":1.0}}|3|8
SELECT hmm_fit(column1, 2) ->> '$.fit.observations' FROM (VALUES ('["a"]'), ('["b","b"]'), ('["a","a","a","a","a"]'));
--> 8

-- An unseen word.
SELECT hmm_viterbi(hmm_fit_labeled(hmm_split('the dog runs'), hmm_split('D N V')), hmm_split('the cat runs'));
--> {"path":["D","N","V"],…,"unknown":1}
SELECT m -> 'emission', m -> 'unknown' FROM (SELECT hmm_fit_labeled('["a","b"]', '["A","B"]', '{"smoothing": 0}') m);
--> {"A":{"a":1.0},"B":{"b":1.0}}|NULL

-- Invalid parameters.
SELECT hmm_model('{"start": [1.5, -0.5], "transition": [[1, 0], [0, 1]], "emission": [[1], [1]]}');
--> error: start of state "1" is -0.5
SELECT hmm_model('{"states": ["a", "b"], "start": [1, 0], "transition": [[1, 0], [0.4, 0.5]], "emission": [[1], [1]]}');
--> error: transition of state "b" sums to 0.9; it must sum to 1

-- Names and numbers survive saving.
CREATE TABLE odd AS SELECT '{"states": ["it''s"], "symbols": ["10", "10.0", "a\"b", "<", "😀", "a\u0000b"], "start": [1], "transition": [[1]],
  "emission": [[0.3333333333333333, 0.1111111111111111, 0.2222222222222222, 0.3333333333333333, 5e-324, 0]]}' doc;
INSERT INTO hmm_save SELECT 'odd', doc FROM odd;
SELECT hmm_model('odd') = hmm_model(doc), hmm_model('odd') FROM odd;
--> 1|{"format":1,"family":"categorical","states":["it's"],"symbols":[10,"10.0","a\"b","<","😀","a\u0000b"],…"10":0.3333333333333333,…
SELECT hmm_prob('odd', '[10.0]') ->> 'prob', hmm_prob('odd', '["10.0"]') ->> 'prob', hmm_loglik('odd', '["\ud83d\ude00"]');
--> 0.333333333333333|0.111111111111111|-744.44007…

-- Text that spells numbers is ordered as numbers.
SELECT hmm_seq(CAST(10 - i AS TEXT), 10 - i) FROM n WHERE i < 10;
--> [1,2,3,4,5,6,7,8,9,10]
