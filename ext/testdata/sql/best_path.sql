-- hmm_best_path.
.read models.inc
CREATE TABLE moves (t, previous, state, score);
INSERT INTO moves VALUES (3, 'x', 'end', -1), (3, 'y', 'end', -5), (2, 'a', 'x', -4), (2, 'b', 'x', -1), (2, 'a', 'y', 0),
  (1, NULL, 'a', 0), (1, NULL, 'b', -2);
SELECT hmm_best_path(t, previous, state, score) FROM moves;
--> {"t":[1,2,3],"path":["b","x","end"],"score":-4.0}
SELECT hmm_best_path(t, previous, state, score) FROM moves WHERE t > 3;
--> NULL
SELECT DISTINCT t, hmm_best_path(t, previous, state, score) OVER (ORDER BY t) ->> '$.path[#-1]' FROM moves;
--> 1|a
--> 2|y
--> 3|end

-- A score of NULL or -Inf allows no move, and neither does a previous state that the step before lacks.
SELECT hmm_best_path(t, previous, state, iif(state = 'b', NULL, score)) ->> 'score',
  hmm_best_path(t, previous, state, iif(state = 'b', -9e999, score)) ->> 'score',
  hmm_best_path(t, previous, state, CAST(score AS TEXT)) ->> 'score' FROM moves;
--> -5.0|-5.0|-4.0
SELECT hmm_best_path(t, previous, state, iif(t = 2, NULL, score)) FROM moves;
--> {"t":[1,2,3],"path":null,"score":null,"broken_at":2}
SELECT hmm_best_path(t, iif(t = 3, iif(previous = 'x', 'a', NULL), previous), state, score) ->> 'broken_at' FROM moves;
--> 3
SELECT hmm_best_path(t, previous, state, score) ->> 'broken_at' FROM moves WHERE t > 1;
--> 2
SELECT hmm_best_path(t, previous, state, -9e307) -> 'path' FROM moves;
--> ["a","x","end"]

-- States keep their types, and are equal as in SQL.
SELECT hmm_best_path(column1, column2, column3, 0) -> 'path' FROM (VALUES (1, NULL, '007'), (2, '007', 9007199254740993),
  (3, 9007199254740993, '5'), (4, '5', 2.0), (5, 2, '[1]'), (6, json_array(1), 'a "long" name'), (7, 'a "long" name', ''));
--> ["007",9007199254740993,"5",2.0,"[1]","a \"long\" name",""]
SELECT hmm_best_path(column1, column2, column3, 0) ->> 'broken_at' FROM (VALUES (1, NULL, 5), (2, '5', 6));
--> 2

-- Times are put in order by what they mean, and two spellings of one time are one step.
SELECT hmm_best_path(column1, column2, column3, column4) FROM (VALUES ('2024-01-01T12:00:00+02:00', NULL, 'a', 0),
  ('2024-01-01 11:00', 'a', 'b', -1), ('2024-01-01T11:00:00Z', 'a', 'c', 0));
--> {"t":["2024-01-01T12:00:00+02:00","2024-01-01 11:00"],"path":["a","c"],"score":0.0}
SELECT hmm_best_path(CAST(t + 8 AS TEXT), previous, state, score) -> 't', hmm_best_path(t / 2.0, previous, state, score) -> 't',
  hmm_best_path(json_array('2024-01-01', t), previous, state, score) -> '$.t[2]' FROM moves;
--> ["9","10","11"]|[0.5,1.0,1.5]|["2024-01-01",3]

SELECT hmm_best_path(t, previous, state, score) FROM (SELECT * FROM moves UNION ALL SELECT 2, 'a', 'y', -7);
--> error: hmm_best_path: the move from "a" to "y" at t 2 is given twice
SELECT hmm_best_path(t, previous, state, score) FROM (SELECT * FROM moves UNION ALL VALUES (9, 'q', 1, 0), (10, 1, 2, 0), (10, 1, 2.0, 0));
--> error: is given twice
SELECT hmm_best_path(nullif(t, 2), previous, state, score) FROM moves;
--> error: t is NULL
SELECT hmm_best_path(iif(t = 2, 'noon', t), previous, state, score) FROM moves;
--> error: t is "noon"
SELECT hmm_best_path(t, previous, nullif(state, 'y'), score) FROM moves;
--> error: at t 2, a state is NULL
SELECT hmm_best_path(t, previous, CAST(state AS BLOB), score) FROM moves;
--> error: a state is a blob
SELECT hmm_best_path(t, previous, state, iif(t = 2, 'near', score)) FROM moves;
--> error: at t 2, a score is "near"; it must be a number up to 1e298
SELECT hmm_best_path(t, previous, state, 9e999) FROM moves;
--> error: it must be a number up to 1e298

-- The -1e308 that JSON has for the log of 0 rules a move out. Anything above it counts in full.
SELECT hmm_best_path(column1, column2, column3, column4) FROM (VALUES (1, NULL, 'a', 0), (2, 'a', 'b', -1e308));
--> {"t":[1,2],"path":null,"score":null,"broken_at":2}
SELECT r -> 'path', (r ->> 'score') / 1e299 FROM (
  SELECT hmm_best_path(1, NULL, column1, column2) r FROM (VALUES ('a', -1e300), ('b', -1e299)));
--> ["b"]|-1.0

-- A model's own moves give its Viterbi path.
CREATE TABLE scores AS SELECT a.i t, b.i state, -((a.i * 7919 + b.i * b.i * 104729) % 1009) / 200.0 score FROM n a, n b WHERE b.i < 3;
CREATE TABLE both_ways AS SELECT
  (SELECT hmm_best_path(t, nullif(p.i, -1), state, score + ln(iif(t = 0, 1.0 / 3, iif(p.i = state, 0.8, 0.1))))
   FROM (SELECT i - 1 i FROM n WHERE i < 4) p CROSS JOIN scores WHERE (t = 0) = (p.i < 0)) listed,
  (SELECT hmm_viterbi('{"family": "scores", "start": [0.3333333333333333, 0.3333333333333333, 0.3333333333333333],
     "transition": [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8]]}', t, json(step))
   FROM (SELECT t, hmm_seq(state, score) step FROM scores GROUP BY t)) modelled;
SELECT json_array_length(listed, '$.path'), (listed ->> 'score') / (modelled ->> 'log_prob') FROM both_ways;
--> 2000|1.0

-- The default limit has 214 bytes for each of ten million rows. That is enough if each has a time and a state of its own.
SELECT hmm_config('memory_limit', 214 * 60000) > 0;
--> 1
SELECT json_array_length(hmm_best_path(datetime(k, 'unixepoch'), iif(k, 'road ' || (k - 1), NULL), 'road ' || k, -1), '$.path')
FROM (SELECT a.i * 30 + b.i k FROM n a, n b WHERE b.i < 30);
--> 60000
SELECT hmm_config('memory_limit', 700000) > 0;
--> 1
SELECT hmm_best_path(t * 3 + state, t * 3 + state - 1, t * 3 + state, score) FROM scores;
--> error: over the memory limit
