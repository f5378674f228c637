-- Table-valued functions.
.read models.inc
CREATE TABLE readings (gauge TEXT, t TEXT, value TEXT);
INSERT INTO readings SELECT i % 2, 100 + i / 2, (i / 200 + i) % 2 FROM n WHERE i < 1200;
CREATE VIEW sequences AS SELECT gauge, hmm_seq(t, value) obs, hmm_seq(t, t) keys FROM readings GROUP BY gauge;

SELECT * FROM hmm_steps('m0', '[0,null,1]', '["a",2,"3.5"]');
--> 0|a|0|B|0.398581…|A|0.818182…|A|0.597837…
--> 1|2|NULL|B|0.582791…|A|0.754545…|A|0.000000…
--> 2|3.5|1|B|0.771141…|B|0.771141…|A|1.179428…
SELECT gauge, state, first_pos, last_pos, first_t, last_t, length FROM sequences, hmm_runs('m0', obs, keys) WHERE first_pos < 200;
--> 0|A|0|99|100|199|100
--> 0|B|100|199|200|299|100
--> 1|B|0|99|100|199|100
--> 1|A|100|199|200|299|100

-- Either order, views, CTEs, OR, IN and LIMIT.
SELECT count(*) FROM hmm_steps('m0', q.obs) s JOIN sequences q;
--> 1200
CREATE VIEW decoded AS SELECT gauge, s.* FROM sequences, hmm_steps('m0', obs, keys) s;
SELECT gauge, pos, state FROM decoded WHERE pos = 0 OR t = 200 ORDER BY 1, 2;
--> 0|0|A
--> 0|100|B
--> 1|0|B
--> 1|100|A
WITH s AS (SELECT * FROM hmm_steps('m0', '[0,0,1,1]')) SELECT a.pos, b.prob > 0.5 FROM s a JOIN s b ON b.pos = a.pos + 1 WHERE a.pos IN (0, 2, 9);
--> 0|1
--> 2|1
SELECT pos FROM hmm_steps('m0', '[0,0,1,1]') WHERE pos = 1 OR pos > 2 OR t = 1;
--> 1
--> 3
SELECT rank FROM hmm_paths('m0', '[0,0,1,1]', 100) WHERE rank = 1 OR prob < 0 LIMIT 1;
--> 1
SELECT count(*) FROM hmm_trellis('m0', '[0,0,1,1]') WHERE pos = 1 OR state = 'A';
--> 5
SELECT pos FROM decoded LIMIT 1 OFFSET 300;
--> 300
SELECT _model, _obs, _keys FROM hmm_runs WHERE _model = 'm0' AND _obs = '[0]';
--> m0|[0]|NULL
SELECT * FROM hmm_steps('m0');
--> error: hmm_steps: the argument obs is missing; call it as hmm_steps(model, obs)
SELECT * FROM hmm_paths('m0', '[0]', 0);
--> error: k is 0; it must be a whole number from 1 to 10000
SELECT t FROM hmm_steps('m0', '[0,1]', '[1]');
--> error: keys: there are 1 for 2 steps
SELECT count(*), min(path), min(prob) FROM hmm_paths('m0', '[]', 3);
--> 1|[]|1.0

-- Joining back decodes each sequence once, and reading the state alone runs Viterbi alone.
CREATE TABLE before AS SELECT hmm_debug() d;
SELECT count(*), sum(s.observed = r.value), sum(s.state = 'B') FROM readings r LEFT JOIN sequences q USING (gauge) LEFT JOIN hmm_steps('m0', obs, keys) s ON s.t = r.t;
--> 1200|1200|600
SELECT count(s.state) FROM readings r JOIN decoded s USING (gauge, t);
--> 1200
SELECT count((SELECT state FROM sequences q, hmm_steps('m0', obs, keys) WHERE q.gauge = r.gauge AND t = r.t)) FROM readings r WHERE rowid <= 40;
--> 40
SELECT count(s.state) FROM n LEFT JOIN hmm_steps('m0', (SELECT hmm_seq(i, i % 2) FROM n), (SELECT hmm_seq(i, i + 5) FROM n)) s ON s.t = i;
--> 1995
SELECT (n ->> 'viterbi_runs') - (d ->> 'viterbi_runs'), (n ->> 'posterior_runs') - (d ->> 'posterior_runs'), (n ->> 'forward_runs') - (d ->> 'forward_runs')
FROM before, (SELECT hmm_debug() n);
--> 7|0|0

-- Lookups find what a scan would.
CREATE TABLE keys (k TEXT);
INSERT INTO keys VALUES ('007'), ('7'), ('0.1'), ('1234.5678901234567'), ('2024-01-01'), ('x'), ('X'), (''), (NULL), ('1e3'), ('9007199254740993');
SELECT count(*) FROM keys JOIN hmm_steps('m0', (SELECT hmm_seq(rowid, 0) FROM keys), (SELECT hmm_seq(rowid, k) FROM keys)) ON t = k;
--> 12
SELECT count(*) FROM keys JOIN hmm_steps('m0', (SELECT hmm_seq(rowid, 0) FROM keys), (SELECT hmm_seq(rowid, k) FROM keys)) ON t = k COLLATE NOCASE;
--> 14
SELECT count(*) FROM n JOIN hmm_steps('m0', (SELECT hmm_seq(i, 0) FROM n), (SELECT hmm_seq(i, printf('%.12f', i / 7.0 + 100)) FROM n)) ON t = printf('%.12f', i / 7.0 + 100);
--> 2000
SELECT count(*) FROM hmm_steps('m0', '[0,1]') WHERE pos IN ('1', 0.5, -1, 'x', NULL);
--> 1

-- What was observed, for every kind of step.
SELECT quote(observed) FROM hmm_steps((SELECT hmm_fit('["a","b"]', 1)), '["a","new","03",7,""]');
--> 'a'
--> 'new'
--> '03'
--> 7
--> NULL
SELECT observed FROM hmm_steps((SELECT hmm_fit('[[0.5,1],[2,3]]', 1)), '[[1,null],null]');
--> [1,null]
--> NULL

-- Filtering in parts.
SELECT hmm_filter('m0', '[]'), hmm_filter('m0', '[0]', hmm_filter('m0', '[]')) = hmm_filter('m0', '[0]'), hmm_filter('m0', '[]', hmm_filter('m0', '[0]'));
--> {"state":null,"probs":{},"log_prob":0.0,"length":0}|1|{"state":"A","probs":{"A":0.818182…,"B":0.181818…},"log_prob":-0.597837…,"length":1}
SELECT hmm_filter('weather', '["dry"]', hmm_viterbi('m0', '[0]'));
--> error: previous must be a result of hmm_filter, or NULL: key "path"

-- A seed gives this sample on every platform.
SELECT hmm_sample('weather', 5, 1), hmm_sample('m0', 0, 1), hmm_sample('m0', 200) = hmm_sample('m0', 200);
--> {"path":["sun","cloud","rain","rain","cloud"],"obs":["dry","dry","soggy","soggy","dry"]}|{"path":[],"obs":[]}|0

-- A result of several megabytes is written and handed over in parts, and is still JSON.
SELECT length(r), json_array_length(r, '$[0].path'), r ->> '$[0].path[#-1]'
FROM (SELECT json_array(hmm_sample('{"states": ["é€"], "start": [1], "transition": [[1]], "emission": [[1]]}', 400000)) r);
--> 2800020|400000|é€
