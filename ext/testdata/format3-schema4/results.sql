-- What models.db gave when schema 4 was new. Never change these files: every later release must pass on them.
SELECT hmm_init() >= 1;
--> 1
SELECT hmm_loglik('mixed', at, v, year), hmm_viterbi('mixed', at, v, year) ->> 'path' FROM readings;
--> -11.3919920742…|["lo","hi","hi","lo"]

-- A model of each kind that came with format 3. Its rows and its document are the same model.
SELECT hmm_loglik('classifier', '[[0.2, 0.8], [0.9, 0.1]]'),
  hmm_model('classifier') = hmm_model('{"family": "classifier", "channels": ["b", "a"],
  "start": {"a": 0.75, "b": 0.25}, "transition": {"a": {"a": 0.9, "b": 0.1}, "b": {"a": 0.2, "b": 0.8}},
  "emission": {"a": {"prior": 0.6}, "b": {"prior": 0.4}}}');
--> -0.503905181…|1
SELECT hmm_loglik('scores', '[[-1, -2], [-4, -3]]'),
  hmm_model('scores') = hmm_model('{"family": "scores", "start": {"a": 0.75, "b": 0.25}, "transition": {"a": {"a": 0.9, "b": 0.1}, "b": {"a": 0.2, "b": 0.8}}}');
--> -4.907179180…|1
SELECT hmm_loglik('choices', '[["x", 1, 0.5], ["y", -1, 0.25]]'),
  hmm_model('choices') = hmm_model('{"inputs": ["u", "v"], "start": {"a": 0.75, "b": 0.25}, "transition": {"a": {"a": 0.9, "b": 0.1}, "b": {"a": 0.2, "b": 0.8}},
  "emission": {"a": {"x": 0.7, "y": 0.3, "coef": {"y": {"u": 1, "v": -2}}},
    "b": {"x": 0.4, "y": 0.6, "coef": {"y": {"u": 0.5, "v": 3}}}}}');
--> -2.441229242…|1
SELECT hmm_loglik('lognormal', '[[2, 1], [5, 3]]'),
  hmm_model('lognormal') = hmm_model('{"family": "lognormal", "inputs": ["u"], "start": [1], "transition": [[1]],
  "emission": [{"log_mean": 1, "log_sd": 0.5, "coef": {"u": 0.25}}]}');
--> -3.413853324…|1
SELECT hmm_loglik('vector', '[[4, 1, 0], [3, 2, 1], [2, 5, 0.5]]'),
  hmm_model('vector') = hmm_model('{"family": "gaussian", "channels": ["p", "q"], "inputs": ["u"], "start": [1], "transition": [[1]],
  "emission": [{"mean": [1, 0], "covariance": [[1, 0.5], [0.5, 2]], "coef": {"u": [2, -1]},
    "ar": [[[0.5, 0.1], [0.3, 0.2]], [[0.05, -0.1], [0.15, -0.2]]]}]}');
--> -10.049113532…|1
SELECT hmm_loglik('ends', '["x", "y", "z"]'),
  hmm_model('ends') = hmm_model('{"ends": ["z"], "start": {"a": 1},
  "transition": {"a": {"a": 0.5, "b": 0.3, "z": 0.2}, "b": {"b": 0.6, "z": 0.4}},
  "emission": {"a": {"x": 0.7, "y": 0.3}, "b": {"x": 0.4, "y": 0.6}}}');
--> -2.639457410…|1
SELECT hmm_loglik('clusters', '["x", "y", "y"]'),
  hmm_model('clusters') = hmm_model('{"states": ["a", "b"], "clusters": {"one": ["a"], "two": ["b"]},
  "start": [0.75, 0.25], "transition": [[1, 0], [0, 1]], "emission": {"a": {"x": 0.7, "y": 0.3}, "b": {"x": 0.4, "y": 0.6}}}');
--> -2.485907150…|1
SELECT hmm_loglik('cycle', '[{"t": "2024-05-01 06:00", "value": "x"}, {"t": "2024-05-01 09:00", "value": "y"}]'),
  hmm_model('cycle') = hmm_model('{"step": "1h", "cycle": "1d", "cycle_coef": {"a": {"b": {"sin 1d": 2, "cos 1d": -1}}},
  "start": {"a": 0.75, "b": 0.25}, "transition": {"a": {"a": 0.9, "b": 0.1}, "b": {"a": 0.2, "b": 0.8}},
  "emission": {"a": {"x": 0.7, "y": 0.3}, "b": {"x": 0.4, "y": 0.6}}}');
--> -1.146835469…|1
SELECT hmm_loglik('hazards', '[{"t": 0, "value": ["x", 1]}, {"t": 2.5, "value": ["y", 0]}]'),
  hmm_model('hazards') = hmm_model('{"inputs": ["u"], "start": {"a": 1}, "rates": {"a": {"b": 0.4}, "b": {"a": 0.1}},
  "transition_coef": {"a": {"b": {"u": -0.7}}}, "emission": {"a": {"x": 0.7, "y": 0.3}, "b": {"x": 0.4, "y": 0.6}}}');
--> -1.260634634…|1
