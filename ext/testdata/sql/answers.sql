-- Answers that are easy to get wrong without any error.
.read models.inc

-- The score of a long path under mixtures is that path's own, which the trellis and the best paths find another way.
INSERT INTO hmm_save VALUES ('mixtures', '{"family": "gaussian", "start": [0.5, 0.5], "transition": [[0.999, 0.001], [0.001, 0.999]], "emission": [
  {"weights": [0.5, 0.5], "components": [{"mean": 0, "variance": 1}, {"mean": 2, "variance": 1}]},
  {"weights": [0.5, 0.5], "components": [{"mean": 0.2, "variance": 1}, {"mean": 2.2, "variance": 1}]}]}');
SELECT min(abs((hmm_viterbi('mixtures', obs) ->> 'log_prob') - p.log_prob) < 1e-6), min(p.log_prob < hmm_loglik('mixtures', obs))
FROM (SELECT hmm_sample('mixtures', 20000, i) -> 'obs' obs FROM n WHERE i < 4 LIMIT 4), hmm_paths('mixtures', obs, 1) p;
--> 1|1

-- A far outlier hides no difference between paths.
INSERT INTO hmm_save VALUES ('levels', '{"family": "gaussian", "start": [0.5, 0.5], "transition": [[0.9, 0.1], [0.1, 0.9]],
  "emission": [{"mean": 0, "variance": 1}, {"mean": 5, "variance": 2}]}');
SELECT path FROM hmm_paths('levels', '[0, 9999999999, 5, 5, 5]', 2);
--> [0,1,1,1,1]
--> [1,1,1,1,1]
-- Nor does one that only an unreachable state explains.
SELECT path FROM hmm_paths('{"family": "gaussian", "start": [0.5, 0.5, 0], "transition": [[0.5, 0.5, 0], [0.5, 0.5, 0], [0, 0, 1]],
  "emission": [{"mean": 0, "variance": 1}, {"mean": 5, "variance": 2}, {"mean": 0, "variance": 1e6}]}', '[0, 1e30, 5, 0, 5]', 1);
--> [0,1,1,0,1]

-- Symbols that were seen, but never together, are possible and likelier than new ones.
CREATE TABLE pairs AS SELECT i, i / 10 % 2 label, iif(i / 10 % 2, json_array('b', 'y'), json_array('a', 'x')) step FROM n WHERE i < 60;
INSERT INTO hmm_save SELECT 'found', hmm_fit(1, i, step, 2) FROM pairs;
INSERT INTO hmm_save SELECT 'told', hmm_fit_labeled(1, i, step, label) FROM pairs;
INSERT INTO hmm_save SELECT 'streamed', hmm_update('told', counts) FROM (SELECT hmm_counts('told', obs) counts FROM (SELECT hmm_seq(i, step) obs FROM pairs));
SELECT name, hmm_loglik(name, '[["a","x"],["a","y"]]') > hmm_loglik(name, '[["a","x"],["a","new"]]'),
  hmm_loglik(name, '[["a","x"],["a","new"]]') > hmm_loglik(name, '[["a","x"],["other","new"]]'), hmm_model(name) ->> 'backoff'
FROM hmm_models WHERE name IN ('found', 'told', 'streamed') ORDER BY id;
--> found|1|1|1
--> told|1|1|1
--> streamed|1|1|1
INSERT INTO hmm_save SELECT 'large', hmm_fit_labeled(1, i, json_array('w' || i, 'v' || i), i % 20) FROM n;
SELECT count(*), hmm_loglik('large', '[["w0", "v1"]]') > hmm_loglik('large', '[["w", "v"]]')
FROM hmm_emissions WHERE model_id = (SELECT id FROM hmm_models WHERE name = 'large');
--> 4000|1
SELECT hmm_loglik(json_remove(hmm_model('told'), '$.backoff'), '[["a","y"]]') < -1e308;
--> 1
SELECT hmm_model(json_remove(hmm_model('told'), '$.unknown'));
--> error: backoff needs an unknown share

-- With its unknown share, each channel's forecast sums to 1.
SELECT (f ->> '$.obs[1].x') + (f ->> '$.obs[1].y') + (f ->> '$.unknown[1]'), f ->> '$.unknown[1]' > 0
FROM (SELECT hmm_forecast('told', '[]') -> 0 f);
--> 1.0|1
SELECT hmm_forecast(hmm_fit('[{"page": "a", "secs": 1.5}, {"page": "a", "secs": 2.5}]', 1), '[]') -> '$[0].unknown';
--> {"page":0.0005…,"secs":null}

-- Each branch of an OR gives its rows, and rows that both give come once.
SELECT count(*) FROM hmm_steps WHERE (_model = 'm0' AND _obs = '[0,1]') OR (_model = 'weather' AND _obs = '["dry","dry","damp"]');
--> 5
SELECT count(*) FROM hmm_trellis WHERE (_model = 'm0' AND _obs = '[0,1]') OR (_model = 'm0' AND _obs = '[1,1]');
--> 8
SELECT count(*) FROM hmm_runs WHERE (_model = 'm0' AND _obs = '[0]') OR (_model = 'm0' AND _obs = '[1]');
--> 2
SELECT count(*) FROM hmm_steps WHERE (_model = 'm0' AND _obs = '[0,1,1]' AND pos < 2) OR (_model = 'm0' AND _obs = '[0,1,1]' AND pos > 0);
--> 3

-- Keys come back as they were given, and still join.
SELECT quote(t) FROM hmm_steps('m0', '[0,0,0,0,0]', '["007", "1e3", "1.50", "2.5", "8"]');
--> '007'
--> '1e3'
--> '1.50'
--> 2.5
--> 8
SELECT first_t, last_t FROM hmm_runs('m0', '[0,0]', '["007", "1e3"]');
--> 007|1e3
CREATE TABLE codes (code TEXT);
INSERT INTO codes VALUES ('1e3'), ('007');
SELECT code, t, pos FROM codes CROSS JOIN hmm_steps('m0', '[0,0]', '["007", "1e3"]') ON t = code;
--> 1e3|1e3|1
--> 007|007|0

-- A filter from other states starts afresh, and says so once.
CREATE TABLE live AS SELECT hmm_filter('m0', '[0, 1]') belief;
UPDATE hmm_states SET state = 'Z' WHERE state = 'A';
UPDATE live SET belief = hmm_filter('m0', '[0]', belief);
SELECT belief FROM live;
--> {"state":"Z","probs":{"Z":0.818…,"B":0.182…},"log_prob":-0.598…,"length":1,"restarted":true}
SELECT r ->> 'length', r -> 'restarted' FROM (SELECT hmm_filter('m0', '[0]', belief) r FROM live);
--> 2|NULL
SELECT hmm_filter(hmm_fit('[0,1,1,0]', 3), '[0]', hmm_filter(hmm_fit('[0,1,1,0]', 2), '[0]')) -> 'restarted';
--> true
