SELECT hmm_init();
--> 4
INSERT INTO hmm_save VALUES
  ('weather', '{"states": ["sun", "cloud", "rain"], "symbols": ["dry", "dryish", "damp", "soggy"], "start": [1, 0, 0],
    "transition": [[0.5, 0.375, 0.125], [0.25, 0.125, 0.625], [0.25, 0.375, 0.375]],
    "emission": [[0.6, 0.2, 0.15, 0.05], [0.25, 0.25, 0.25, 0.25], [0.05, 0.1, 0.35, 0.5]]}'),
  ('m0', '{"states": ["A", "B"], "start": [0.5, 0.5], "transition": [[0.9, 0.1], [0.1, 0.9]], "emission": [[0.9, 0.1], [0.2, 0.8]]}'),
  ('stuck', '{"start": [1, 0], "transition": [[1, 0], [0, 1]], "emission": [[1, 0], [0, 1]]}');
CREATE TEMP TABLE n AS WITH RECURSIVE up(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM up WHERE i < 1999) SELECT i FROM up;
