-- A range gives what the whole sequence does, which a query gets if it reads pos.
SELECT hmm_init();
--> 4
CREATE TABLE n AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 39999) SELECT i FROM n;

-- The best way through a gap does not depend on how long the other gaps are.
INSERT INTO hmm_save VALUES ('stays', '{"family": "gaussian", "states": ["A", "B", "C"], "start": [0.4, 0.3, 0.3],
  "step": 1, "transition": [[0, 0.6, 0.4], [0.5, 0, 0.5], [0.3, 0.7, 0]],
  "duration": [{"mean": 8, "size": 3}, {"mean": 3, "size": 30}, {"mean": 2, "size": 30}],
  "emission": [{"mean": 0, "variance": 1}, {"mean": 6, "variance": 1}, {"mean": 12, "variance": 1}]}');
CREATE TABLE gaps (t INTEGER PRIMARY KEY, v);
INSERT INTO gaps VALUES (0, 0), (50000, 12.5), (50001, 11.8), (50528, 3.4), (50529, 0.8);
INSERT INTO gaps SELECT 20000 + i, 6 * (i / 4 % 3) FROM n WHERE i < 30000;
INSERT INTO gaps SELECT 50530 + i, 6 * (i / 4 % 3) FROM n WHERE i < 400;
CREATE VIRTUAL TABLE across USING hmm(gaps, model='stays', time=t, value=v);
SELECT (SELECT state FROM across WHERE t = 50528), (SELECT state FROM across WHERE t = 50528 AND pos >= 0);
--> A|A

-- Where windows would cost more than the whole sequence, none is read.
CREATE TABLE before AS SELECT hmm_debug() ->> 'windows' AS windows;
SELECT count(state) FROM across WHERE t BETWEEN 21000 AND 40999;
--> 20000
SELECT (hmm_debug() ->> 'windows') - windows FROM before;
--> 0

-- In continuous time, labels may ask for any move that some jumps can make, however unlikely those are.
INSERT INTO hmm_save VALUES ('ring', '{"family": "gaussian", "states": ["A", "B", "C"], "start": [0.4, 0.3, 0.3],
  "rates": [[0, 1e-200, 0], [0, 0, 1e-200], [0.1, 0, 0]],
  "emission": [{"mean": 0, "variance": 1}, {"mean": 6, "variance": 1}, {"mean": 12, "variance": 1}]}');
INSERT INTO hmm_save SELECT 'driven', json_set(hmm_model('ring'), '$.inputs', json('["x"]'),
  '$.transition_coef', json('{"A": {"B": {"x": 1}}}'));
CREATE TABLE labeled (t PRIMARY KEY, v, x, known);
INSERT INTO labeled SELECT i + i % 2 / 2.0, 12, 0, CASE i WHEN 0 THEN 'A' WHEN 1 THEN 'C' END FROM n WHERE i < 300;
CREATE VIRTUAL TABLE ring USING hmm(labeled, model='ring', time=t, value=v, label=known);
CREATE VIRTUAL TABLE driven USING hmm(labeled, model='driven', time=t, value=v, label=known);
SELECT state, filtered, prob > 0.99 FROM ring WHERE t = 200 AND pos >= 0;
--> C|C|1
SELECT state, filtered, prob > 0.99 FROM driven WHERE t = 200 AND pos >= 0;
--> C|C|1

-- Pieces leave room for their proofs, so a range needs no more memory than the whole sequence.
INSERT INTO hmm_save SELECT 'many', json_object('family', 'gaussian', 'start', json_group_array(1.0 / 40),
  'transition', json_group_array(json((SELECT json_group_array(1.0 / 40) FROM n WHERE i < 40))),
  'emission', json_group_array(json_object('mean', 3 * i, 'variance', 1))) FROM n WHERE i < 40;
CREATE VIRTUAL TABLE many USING hmm(gaps, model='many', time=t, value=v);
SELECT hmm_config('memory_limit', 10000000);
--> 10000000
SELECT count(state) FROM many WHERE t BETWEEN 21000 AND 35999;
--> 15000
SELECT (hmm_debug() ->> 'windows') - windows > 1 FROM before;
--> 1
