-- The three classic problems, on boxes and balls from Li Hang's Statistical
-- Learning Methods, chapter 10. The model is written as rows, with plain SQL.
SELECT hmm_init();
--> 4
INSERT INTO hmm_models (id, name) VALUES (1, 'boxes');
INSERT INTO hmm_states (model_id, state, start) VALUES (1, 1, 0.2), (1, 2, 0.4), (1, 3, 0.4);
INSERT INTO hmm_transitions (model_id, state, next_state, prob) VALUES
  (1, 1, 1, 0.5), (1, 1, 2, 0.2), (1, 1, 3, 0.3),
  (1, 2, 1, 0.3), (1, 2, 2, 0.5), (1, 2, 3, 0.2),
  (1, 3, 1, 0.2), (1, 3, 2, 0.3), (1, 3, 3, 0.5);
INSERT INTO hmm_emissions (model_id, state, symbol, prob) VALUES
  (1, 1, 'red', 0.5), (1, 1, 'white', 0.5),
  (1, 2, 'red', 0.4), (1, 2, 'white', 0.6),
  (1, 3, 'red', 0.7), (1, 3, 'white', 0.3);
CREATE TABLE draws AS SELECT hmm_split('red white red') AS obs;

-- 1. Evaluation: the forward and backward tables, and P(O) from each.
SELECT pos, state, round(alpha, 6), round(beta, 6) FROM draws, hmm_trellis('boxes', obs);
--> 0|1|0.1|0.2451
--> 0|2|0.16|0.2622
--> 0|3|0.28|0.2277
--> 1|1|0.077|0.54
--> 1|2|0.1104|0.49
--> 1|3|0.0606|0.57
--> 2|1|0.04187|1.0
--> 2|2|0.035512|1.0
--> 2|3|0.052836|1.0
SELECT hmm_prob('boxes', obs) ->> 'prob' FROM draws;
--> 0.130218
SELECT round(sum(alpha * beta), 6) FROM draws, hmm_trellis('boxes', obs) WHERE pos = 0;
--> 0.130218

-- 2. Decoding: the Viterbi table, and the three best paths.
SELECT pos, state, round(delta, 6), psi FROM draws, hmm_trellis('boxes', obs);
--> 0|1|0.1|NULL
--> 0|2|0.16|NULL
--> 0|3|0.28|NULL
--> 1|1|0.028|3
--> 1|2|0.0504|3
--> 1|3|0.042|3
--> 2|1|0.00756|2
--> 2|2|0.01008|2
--> 2|3|0.0147|3
SELECT rank, path, round(prob, 6) FROM draws, hmm_paths('boxes', obs, 3);
--> 1|[3,3,3]|0.0147
--> 2|[3,2,2]|0.01008
--> 3|[2,2,2]|0.0096

-- The likeliest box at each step makes a different, less probable path.
SELECT hmm_posterior('boxes', obs) -> 'path' FROM draws;
--> [3,2,3]

-- 3. Learning: one step of Baum-Welch makes the draws more probable.
SELECT round(hmm_prob(hmm_fit(obs, '{"init": "boxes", "max_iter": 1, "smoothing": 0}'), obs) ->> 'prob', 6) FROM draws;
--> 0.150463
