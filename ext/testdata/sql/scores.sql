-- Scores from elsewhere: the families classifier and scores.
.read models.inc
INSERT INTO hmm_save VALUES ('c', '{"family": "classifier", "states": ["sit", "walk"], "start": [0.5, 0.5],
  "transition": [[0.9, 0.1], [0.1, 0.9]], "emission": {"sit": {"prior": 0.8}, "walk": {"prior": 0.2}}}'),
  ('s', '{"family": "scores", "states": ["sit", "walk"], "start": [0.5, 0.5], "transition": [[0.9, 0.1], [0.1, 0.9]]}');
SELECT hmm_model('c') ->> 'format', hmm_model('c') -> 'channels', hmm_model('c') -> 'emission', hmm_model('s') -> 'emission';
--> 3|["sit","walk"]|{"sit":{"prior":0.8},"walk":{"prior":0.2}}|NULL
SELECT hmm_model(hmm_model('c')) = hmm_model('c'), hmm_model(hmm_model('s')) = hmm_model('s');
--> 1|1
SELECT path, channel, value FROM hmm_estimates('c') WHERE parameter = 'prior';
--> $.emission.sit.prior|sit|0.8
--> $.emission.walk.prior|walk|0.2

-- A state scores p / prior: 0.5 × 0.4 / 0.8 + 0.5 × 0.6 / 0.2 is 1.75. Priors that are left out are equal.
SELECT exp(hmm_loglik('c', '[[0.4, 0.6]]')), exp(hmm_loglik('c', '[{"walk": 0.6, "sit": 0.4}]')),
  exp(hmm_loglik(json_remove(hmm_model('c'), '$.emission'), '[[0.4, 0.6]]'));
--> 1.75|1.75|1.0
SELECT alpha / 1e-12 FROM hmm_trellis('c', '[[1, 0]]') WHERE state = 'walk';
--> 2.5
-- Missing classes share what the others leave, and a step that is all missing scores nothing.
SELECT exp(hmm_loglik('c', '[[0.4, null]]')), exp(hmm_loglik('c', '[{"walk": 0.6}, null, [null, null]]'));
--> 1.75|1.75
SELECT group_concat(round(gamma, 6), ' ') FROM hmm_trellis('{"family": "classifier", "start": [0.5, 0.25, 0.25],
  "transition": [[1, 0, 0], [0, 1, 0], [0, 0, 1]], "emission": [{"prior": 0.5}, {"prior": 0.25}, {"prior": 0.25}]}',
  '[[null, null, 0.7]]');
--> 0.2 0.1 0.7

-- A state reads the channel of its name, wherever that is.
INSERT INTO hmm_save VALUES ('swapped', json_set(hmm_model('c'), '$.channels', json('["walk", "sit"]')));
SELECT exp(hmm_loglik('swapped', '[[0.6, 0.4]]')), hmm_model('swapped') -> 'channels', hmm_model('swapped') -> 'emission';
--> 1.75|["walk","sit"]|{"sit":{"prior":0.8},"walk":{"prior":0.2}}
SELECT hmm_model(json_set(hmm_model('c'), '$.channels', json('["walk", "run"]')));
--> error: the classifier family has a channel for each state, named like it, but the states are sit, walk and the channels walk, run
SELECT hmm_model(json_remove(hmm_model('c'), '$.emission.sit'));
--> error: prior of state "sit" is missing; give one for every state, or for none
SELECT hmm_model(json_set(hmm_model('c'), '$.emission.sit.prior', 1, '$.emission.walk.prior', 0));
--> error: prior of state "walk" is 0
SELECT hmm_model(json_set(hmm_model('c'), '$.emission.sit.prior', 0.5));
--> error: prior sums to 0.7
SELECT hmm_model(json_set(hmm_model('c'), '$.family', 'scores'));
--> error: key "prior" in emission of state "sit" is unknown
SELECT hmm_model(json_set(hmm_model('c'), '$.family', json('["classifier", "gaussian"]')));
--> error: the classifier family takes all of a model's channels

-- Priors are rows.
UPDATE hmm_parameters SET value = 0.5 WHERE model_id = (SELECT id FROM hmm_models WHERE name = 'swapped');
SELECT exp(hmm_loglik('swapped', '[[0.6, 0.4]]'));
--> 1.0
DELETE FROM hmm_parameters WHERE model_id = (SELECT id FROM hmm_models WHERE name = 'swapped') AND state = 'sit';
SELECT hmm_model('swapped');
--> error: hmm_parameters lacks the "prior" of state "sit"

-- Rounded exports pass. What are no probabilities do not.
SELECT json_array_length(hmm_viterbi('c', '[[0.33, 0.66], [1.0000001, -1e-17], [0.5, 0.6]]'), '$.path');
--> 3
SELECT hmm_viterbi('c', '[[0.5, 0.5], [-0.2, 1.2]]');
--> error: value -0.2 at position 1 is not a probability; pass logits through softmax
SELECT hmm_viterbi('c', '[[30, 70]]');
--> error: value 30 at position 0 is not a probability
SELECT hmm_viterbi('c', '[[0.31, 0.52]]');
--> error: at position 0 has probabilities that sum to 0.83, not 1
SELECT hmm_viterbi('c', '[[0.9, 0.8]]');
--> error: sum to 1.7, not 1
SELECT hmm_viterbi('c', '[[0, 0]]');
--> error: sum to 0, not 1

-- Log-likelihoods are used as they are, whatever their size.
SELECT hmm_loglik('s', '[[-100000, -9e999], [-9e999, -200000]]') + 300000 - ln(0.05) BETWEEN -1e-9 AND 1e-9,
  hmm_viterbi('s', '[[-100000, -9e999], [-9e999, -200000]]') -> 'path', hmm_loglik('s', '[[-9e999, -9e999]]') < -1e308;
--> 1|["sit","walk"]|1
SELECT round(prob, 9) FROM hmm_steps('s', json_array(json_array(-1e5, -1e5 + ln(3))));
--> 0.75
SELECT hmm_loglik('s', '[[-1, null]]');
--> error: lacks the scores of some states, so they cannot be compared; give -9e999 to rule a state out
SELECT hmm_loglik('s', '[[-1, 9e999]]');
--> error: is too large for a log-likelihood

-- Whatever needs a distribution of values is NULL or an error.
SELECT count(state), count(surprise), count(expected), count(p_value), count(residual) FROM hmm_steps('c', '[[0.4, 0.6], [1, 0]]');
--> 2|2|0|0|0
SELECT hmm_forecast('s', '[[0, -9e999]]');
--> [{"states":{"sit":0.9,"walk":0.1},"obs":null}]
SELECT hmm_forecast('c', '[[0.5, 0.5]]', 1, NULL, 0.9) -> '$[0].obs';
--> null
SELECT state, share, emits IS NULL FROM hmm_summary('c');
--> sit|0.5|1
--> walk|0.5|1
SELECT hmm_sample('c', 3);
--> error: has no distribution of values to draw from

-- Thirty rows of walking and then ten of sitting, twenty times over. Every seventh row misleads.
CREATE TABLE m AS SELECT i t, label, p walk, 1 - p sit FROM (
  SELECT i, label, iif((label = 'walk') = (i % 7 > 0), 0.9, 0.3) p FROM (
    SELECT a.i * 40 + b.i i, iif(b.i < 30, 'walk', 'sit') label FROM n a, n b WHERE a.i < 20 AND b.i < 40));
INSERT INTO hmm_save SELECT 'counted', hmm_fit_labeled(1, t, walk, sit, label,
  '{"family": "classifier", "channels": ["walk", "sit"], "std_errors": true}') FROM m;
SELECT d -> 'states', d -> 'emission', d ->> '$.start.walk' * 1.2, d ->> '$.transition.walk.sit' * 600.2, d ->> '$.fit.parameters'
FROM (SELECT hmm_model('counted') d);
--> ["walk","sit"]|{"walk":{"prior":0.75},"sit":{"prior":0.25}}|1.1|20.1|3
SELECT parameter, count(std_error) FROM hmm_estimates('counted') WHERE parameter <> 'start' GROUP BY 1;
--> prior|0
--> transition|4
SELECT hmm_fit_labeled(1, t, walk, sit, label, '{"family": "classifier", "states": ["walk", "sit"], "std_errors": true}')
  = hmm_model('counted') FROM m;
--> 1
SELECT hmm_fit_labeled(1, t, sit, walk, label, '{"init": "c"}') -> 'emission',
  hmm_fit_labeled(1, t, sit, walk, label, '{"init": "c", "freeze": "emission"}') -> 'emission',
  hmm_fit_labeled(1, t, sit, walk, label, '{"init": "c", "freeze": "$.emission.sit.prior"}') -> 'emission' FROM m;
--> {"sit":{"prior":0.25},"walk":{"prior":0.75}}|{"sit":{"prior":0.8},"walk":{"prior":0.2}}|{"sit":{"prior":0.8},"walk":{"prior":0.2}}
-- A class that no label names gets the prior that the classifier implies, and does not take over.
SELECT round(hmm_fit_labeled(1, t, walk * 0.9, sit * 0.9, 0.1, label,
  '{"family": "classifier", "channels": ["walk", "sit", "run"]}') ->> '$.emission.run.prior', 4) FROM m;
--> 0.0909
SELECT hmm_fit_labeled(1, t, walk, sit, iif(t = 5, 'run', label), '{"family": "classifier", "channels": ["walk", "sit"]}') FROM m;
--> error: symbol "run" at position 5 is not in the names of the channels
SELECT hmm_fit_labeled(1, t, walk, sit, label, '{"family": "classifier"}') FROM m;
--> error: the option "channels"
SELECT hmm_fit_labeled(1, t, walk, -sit, label, '{"family": "classifier", "channels": ["walk", "sit"]}') FROM m;
--> error: is not a probability

-- Without labels the chain alone is learned, and the states stay with their channels.
CREATE TABLE fits AS SELECT hmm_fit(1, t, json_object('walk', walk, 'sit', sit), '{"family": "classifier"}') a,
  hmm_fit(1, t, ln(sit), ln(walk), '{"family": "scores", "channels": ["sit", "walk"], "restarts": 4}') b FROM m;
SELECT a -> 'states', a -> 'emission', b -> 'states', a ->> '$.transition.walk.walk' > 0.9,
  abs(a ->> '$.transition.sit.sit' - (b ->> '$.transition.sit.sit')) < 1e-3 FROM fits;
--> ["walk","sit"]|{"walk":{"prior":0.5},"sit":{"prior":0.5}}|["sit","walk"]|1|1
SELECT hmm_fit(1, t, iif(label = 'sit', -1e200, -9e999), iif(label = 'walk', 0, -9e999),
  '{"family": "scores", "restarts": 3, "smoothing": 0}') ->> '$.transition.1.0' * 600 FROM m;
--> 20.0
SELECT hmm_fit(1, t, walk, sit, '{"family": "classifier", "states": "auto"}') -> 'states',
  hmm_fit(1, t, walk, sit, '{"family": "classifier", "moves": {"0": [1]}, "start": "first"}') -> '$.transition.1' FROM m;
--> [0,1]|{"1":1.0}
SELECT hmm_fit_labeled(t / 200, t, walk, sit, label, '{"family": "classifier", "channels": ["walk", "sit"], "folds": 4}')
  ->> '$.fit.held_out.accuracy' > 0.97 FROM m;
--> 1
SELECT hmm_fit(1, t, walk, sit, '{"family": "classifier", "states": 3}') FROM m;
--> error: has a state for each channel, named like it (0, 1); leave out the option states
SELECT hmm_fit(1, t, walk, sit, '{"family": "classifier", "order_by": "share"}') FROM m;
--> error: leave out align and order_by
SELECT hmm_fit(1, t, walk, sit, '{"family": "classifier", "channels": ["walk", "sit"], "ends": ["sit"]}') FROM m;
--> error: option ends does not combine with the classifier family
SELECT hmm_fit(1, t, walk, '{"family": "classifier"}') FROM m;
--> error: give both p and 1 - p
SELECT hmm_fit(1, t, walk, sit, '{"family": "classifier", "lags": 1}') FROM m;
--> error: option lags does not apply to the classifier family
SELECT hmm_fit(1, t, walk, sit, '{"family": "scores", "min_variance": 1}') FROM m;
--> error: min_variance does not apply to the scores family
CREATE TABLE o AS SELECT hmm_seq(t, sit, walk) obs FROM m;
SELECT (SELECT hmm_update('c', counts) ->> '$.transition.sit.walk' FROM (SELECT hmm_counts('c', obs) counts FROM o))
  / (SELECT hmm_fit(obs, '{"init": "c", "max_iter": 1, "tol": 0}') ->> '$.transition.sit.walk' FROM o);
--> 1.0

-- Decoded tables find the columns by name. A bad row is missing as a whole.
CREATE VIRTUAL TABLE smooth USING hmm(m, model='counted', time=t, errors='skip');
SELECT avg((walk > 0.5) = (label = 'walk')) < 0.87, avg(state = label) > 0.97 FROM smooth;
--> 1|1
-- With an index, a window of a classifier's rows stands for the whole.
CREATE INDEX m_by_time ON m (t);
CREATE TABLE whole AS SELECT t, state, prob, hmm_debug() ->> 'windows' windows FROM smooth;
SELECT s.state = w.state, abs(s.prob - w.prob) < 1e-9 FROM smooth s, whole w WHERE s.t = 429 AND w.t = 429;
--> 1|1
SELECT hmm_debug() ->> 'windows' > max(windows) FROM whole;
--> 1
UPDATE m SET walk = -3, sit = 0.9 WHERE t = 15;
SELECT state, abs(surprise) < 1e-12, problem LIKE '%not a probability%' FROM smooth WHERE t = 15;
--> walk|1|1

-- The -1e308 that JSON has for the log of 0 rules a state out, and huge scores above it keep their order.
SELECT hmm_viterbi(m, '[[-1e300, -1e299]]') -> 'path', hmm_viterbi(m, '[[-1e308, -1e308]]') ->> 'path' IS NULL
FROM (SELECT '{"family": "scores", "states": ["a", "b"], "start": [0.5, 0.5], "transition": [[0.5, 0.5], [0.5, 0.5]]}' m);
--> ["b"]|1

-- Columns that spell the states, with the same text around each, are matched by name in any order.
CREATE TABLE spelled AS SELECT 1 t, 0.9 p_walk, 0.1 p_sit;
INSERT INTO hmm_save VALUES ('spelled', '{"family": "classifier", "states": ["walk", "sit"], "start": [0.5, 0.5],
  "transition": [[0.5, 0.5], [0.5, 0.5]]}');
CREATE VIRTUAL TABLE reordered USING hmm(spelled, model='spelled', time=t, value=(p_sit, p_walk));
SELECT state, round(prob, 2) FROM reordered;
--> walk|0.9
