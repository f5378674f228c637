-- The forms that observations take.
.read models.inc

SELECT count(DISTINCT hmm_loglik('m0', column1)), count(*) FROM (VALUES ('[0,1,null]'), ('["0","1",""]'), (' [ 0.0 ,
  1e0, null ] '), ('[-0,"\u0031",null]'), (CAST('[0,1,null]' AS BLOB)), ('[[0],[1],[null]]'), (x'5b1330133100'));
--> 1|7
SELECT hmm_loglik('m0', key, value) = hmm_loglik('m0', '[0,1,null]') FROM (SELECT * FROM json_each('[0,"1",""]') ORDER BY key DESC);
--> 1
SELECT hmm_prob('m0', '[0,null,""]'), hmm_viterbi('m0', '[]'), hmm_prob('m0', '[ ]');
--> {"log_prob":…,"prob":0.55,"length":3,"missing":2}|{"path":[],"log_prob":0.0,"prob":1.0}|{"log_prob":0.0,"prob":1.0,"length":0}
SELECT hmm_viterbi(NULL, '[0]'), hmm_prob('m0', NULL), hmm_model(NULL), hmm_sample(NULL, 3), hmm_split(NULL), (SELECT count(*) FROM hmm_steps('m0', NULL));
--> NULL|NULL|NULL|NULL|NULL|0
SELECT hmm_viterbi('m0', i, 0), hmm_seq(i, i), hmm_fit('[0,1]', 2), hmm_counts('m0', '[0]') FROM n WHERE i < 0;
--> NULL|[]|NULL|NULL
SELECT json_object('v', hmm_viterbi('m0', '[]'), 's', hmm_split('a'), 'r', hmm_seq(1, 2));
--> {"v":{"path":[],"log_prob":0.0,"prob":1.0},"s":["a"],"r":[2]}
SELECT hmm_loglik('m0', hmm_seq(i, i % 2)) BETWEEN -3000 AND -1000, hmm_prob('m0', i, i % 2) ->> 'prob' FROM n;
--> 1|0.0

-- Text that passes for a JSONB header is still text.
SELECT hmm_prob(hmm_fit('[1,22]', '{"states": 1, "family": "categorical"}'), CAST('[1,22]' AS BLOB)) ->> 'length';
--> 2

SELECT hmm_viterbi('weather', '["dry","Dry"]');
--> error: hmm_viterbi: symbol "Dry" at position 1 is not in model "weather" (its symbols: dry, dryish, damp, soggy)
SELECT hmm_viterbi('m0', '["01"]');
--> error: symbol "01" at position 0 is not in model "m0"
SELECT hmm_viterbi('weather', 'dry damp');
--> error: must be a JSON array, but this is "dry damp"; …(model, t, value)…hmm_split
SELECT hmm_prob('m0', 1);
--> error: hmm_prob: a sequence must be a JSON array, but this is 1
SELECT hmm_prob('m0', '[0,1');
--> error: malformed JSON at byte 4: expected a comma or ], found the end
SELECT hmm_prob('m0', '[0,]');
--> error: malformed JSON at byte 3: expected a value
SELECT hmm_prob('m0', '[0] x');
--> error: expected the end
SELECT hmm_prob('m0', '[true]');
--> error: value true at position 0 is not an observation
SELECT hmm_prob('m0', x'ff00');
--> error: neither UTF-8 JSON text nor JSONB
SELECT hmm_prob('m0', '[[0,1]]');
--> error: the step at position 0 is [0,1], but model "m0" has 1 channel

-- Ordering by t.
SELECT hmm_seq(column1, column2) FROM (VALUES ('2024-03', 'd'), ('2024-02-29T23:30:00-02:00', 'e'), ('2024-02-29 10:00', 'b'),
  ('2024-02-29', 'a'), ('2024-02-29T10:00:00.5Z', 'c'));
--> ["a","b","c","d","e"]
SELECT hmm_seq(column1, column2) FROM (VALUES ('9007199254740993', 'd'), (9007199254740992, 'c'), ('1e1', 'b'), (-0.5, 'a'), (9223372036854775807, 'e'));
--> ["a","b","c","d","e"]
SELECT hmm_seq(column1, column2) FROM (VALUES ('10:00', 'b'), ('09:59:59', 'a'));
--> ["a","b"]
SELECT hmm_seq(column1, 0) FROM (VALUES (1), ('1.0'));
--> error: hmm_seq: t 1… is repeated
SELECT hmm_seq(column1, 0) FROM (VALUES (9007199254740995), (9007199254740995));
--> error: t 9007199254740995 is repeated
SELECT hmm_seq(column1, 0) FROM (VALUES ('2024-01-01T01:00+01:00'), ('2024-01-01'));
--> error: is repeated
SELECT hmm_seq('01/02/2024', 0);
--> error: t is "01/02/2024", which is neither a number nor an ISO 8601
SELECT hmm_seq('2023-02-30', 0);
--> error: t is "2023-02-30"
SELECT hmm_viterbi('m0', NULL, 0);
--> error: t is NULL
SELECT hmm_seq(column1, 0) FROM (VALUES (2024), ('2024-01'));
--> error: t is a number in one row (2024) and a date in another (2024-01)
SELECT hmm_viterbi(column1, column1, 0) FROM (VALUES (2), (3));
--> error: the model changes within a group, from 2 to 3

-- Channels, also after a table has made them plain text. Words that look like JSON stay words.
CREATE TABLE flat AS SELECT i, json_array(i, 'x') a, json_object('u', i) o FROM n WHERE i < 2;
SELECT hmm_seq(i, a), hmm_seq(i, o), hmm_seq(i, json_array(i)), hmm_seq(i, 0.1 * i + 0.2) FROM flat;
--> [[0,"x"],[1,"x"]]|[{"u":0},{"u":1}]|[[0],[1]]|[0.2,0.30000000000000004]
SELECT hmm_seq(key, value), hmm_fit(1, key, value, 1) -> 'symbols' FROM json_each('["see","[1]","{"]');
--> ["see","[1]","{"]|["[1]","see","{"]
SELECT hmm_seq(1, x'00ff');
--> error: a value is a blob

SELECT hmm_split('  the	"cat"
sat '), hmm_split('a,,b', ','), hmm_split('né😀', ''), hmm_split(''), hmm_split('', ','), hmm_split(101, '');
--> ["the","\"cat\"","sat"]|["a","","b"]|["n","é","😀"]|[]|[]|["1","0","1"]

-- Using a result twice decodes once.
CREATE TABLE before AS SELECT hmm_debug() ->> 'viterbi_runs' runs;
SELECT count(r ->> 'path'), count(r ->> 'log_prob') FROM (SELECT hmm_viterbi('m0', json_array(i % 2, 1)) r FROM n WHERE i < 10);
--> 10|10
SELECT (hmm_debug() ->> 'viterbi_runs') - runs FROM before;
--> 10
SELECT hmm_forecast('m0', '[0]', 1) = hmm_forecast('m0', '[0]', 2), hmm_loglik('m0', '[0]') = hmm_loglik('stuck', '[0]');
--> 0|0
