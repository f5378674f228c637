-- Values worked out by enumerating every path.
.read models.inc

-- Boxes and balls, from Li Hang's Statistical Learning Methods, chapter 10.
INSERT INTO hmm_save VALUES ('boxes', '{"states": [1, 2, 3], "symbols": ["红", "白"], "start": [0.2, 0.4, 0.4],
  "transition": [[0.5, 0.2, 0.3], [0.3, 0.5, 0.2], [0.2, 0.3, 0.5]], "emission": [[0.5, 0.5], [0.4, 0.6], [0.7, 0.3]]}');
SELECT hmm_prob('boxes', '["红","白","红"]') ->> 'prob', hmm_viterbi('boxes', '["红","白","红"]');
--> 0.130218|{"path":[3,3,3],"log_prob":-4.21991…,"prob":0.0147}
SELECT rank, path, prob FROM hmm_paths('boxes', '["红","白","红"]', 3);
--> 1|[3,3,3]|0.0147
--> 2|[3,2,2]|0.01008
--> 3|[2,2,2]|0.0096
SELECT pos, state, delta, psi FROM hmm_trellis('boxes', '["红","白","红"]');
--> 0|1|0.1|NULL
--> 0|2|0.16|NULL
--> 0|3|0.28|NULL
--> 1|1|0.028|3
--> 1|2|0.0504|3
--> 1|3|0.042|3
--> 2|1|0.00756|2
--> 2|2|0.01008|2
--> 2|3|0.0147|3
SELECT hmm_posterior('boxes', '["红","白","红"]') -> 'path';
--> [3,2,3]
SELECT hmm_prob('boxes', hmm_split('红白红白', '')) ->> 'prob';
--> 0.0600908
SELECT path, prob FROM hmm_paths('boxes', hmm_split('红白红白', ''), 2);
--> [3,2,2,2]|0.003024
--> [2,2,2,2]|0.00288
UPDATE hmm_states SET start = CASE state WHEN '1' THEN 0.2 WHEN '2' THEN 0.3 ELSE 0.5 END WHERE model_id = 4;
SELECT hmm_prob('boxes', o) ->> 'prob', hmm_viterbi('boxes', o) FROM (SELECT hmm_split('红白红红白红白白', '') o);
--> 0.0038519735794911…|{"path":[3,3,3,3,2,2,2,2],"log_prob":…,"prob":2.083725e-5}

-- Weather and seaweed.
SELECT hmm_prob('weather', '["dry","damp","soggy"]'), hmm_viterbi('weather', '["dry","damp","soggy"]');
--> {"log_prob":-3.326844…,"prob":0.03590625,"length":3}|{"path":["sun","cloud","rain"],"log_prob":-4.0411…,"prob":0.017578125}
SELECT pos, sum(alpha * beta), sum(gamma) FROM hmm_trellis('weather', '["dry","damp","soggy"]') GROUP BY pos;
--> 0|0.03590625|1.0
--> 1|0.03590625|1.0
--> 2|0.03590625|1.0
SELECT alpha FROM hmm_trellis('weather', '["dry","damp","soggy"]') WHERE pos = 1;
--> 0.045
--> 0.05625
--> 0.02625
SELECT beta FROM hmm_trellis('weather', '["dry","damp","soggy"]') WHERE pos = 0;
--> 0.05984375
--> 0.0821875
--> 0.07875
SELECT value -> 'states' FROM json_each(hmm_forecast('weather', '[]', 3));
--> {"sun":1.0,"cloud":0.0,"rain":0.0}
--> {"sun":0.5,"cloud":0.375,"rain":0.125}
--> {"sun":0.375,"cloud":0.28125,"rain":0.34375}
SELECT hmm_posterior('weather', '[null,null,null]') -> '$.probs[2]';
--> {"sun":0.375,"cloud":0.28125,"rain":0.34375}

-- Ties go to the earlier state.
SELECT hmm_viterbi(m, '[0,0,0]') -> 'path', hmm_posterior(m, '[0,0]') -> 'path', hmm_filter(m, '[0]') ->> 'state'
FROM (SELECT '{"start": [0.5, 0.5], "transition": [[0.5, 0.5], [0.5, 0.5]], "emission": [[1], [1]]}' m);
--> [0,0,0]|[0,0]|0

-- Stopping: 0.5 to go on, 0.5 to end.
INSERT INTO hmm_save VALUES ('brief', '{"start": [1], "transition": [[0.5]], "stop": [0.5], "emission": [[1]]}');
SELECT hmm_prob('brief', '[0,0,0]') ->> 'prob', hmm_viterbi('brief', '[0,0,0]') ->> 'prob', hmm_prob('brief', '[]') ->> 'prob';
--> 0.125|0.125|1.0
SELECT hmm_filter('brief', '[0,0,0]') ->> 'log_prob', hmm_forecast('brief', '[0]', 2) ->> '$[1].survival';
--> -1.386294…|0.25
SELECT avg(json_array_length(hmm_sample('brief', 100, i), '$.path')) BETWEEN 1.9 AND 2.1 FROM n;
--> 1
