-- A query that reads a bad row fails, so bad rows far from those that are asked for show that they are not read.
SELECT hmm_init();
--> 4
INSERT INTO hmm_save VALUES ('m1', '{"family": "gaussian", "states": ["low", "high"], "start": [0.5, 0.5],
  "transition": [[0.9, 0.1], [0.2, 0.8]], "emission": [{"mean": 0, "variance": 1}, {"mean": 6, "variance": 1}]}');
INSERT INTO hmm_save SELECT 'm2', hmm_model('m1');
CREATE TABLE r (g INTEGER, t INTEGER, iso TEXT, v);
INSERT INTO r WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 5999)
SELECT 1 + i % 2, i / 2, datetime('2024-12-01', (i / 2) || ' hours'), iif(i / 2 IN (500, 2000), 'bad', 6 * (i / 20 % 2)) FROM n;
CREATE VIRTUAL TABLE d USING hmm(r, model=g, model_prefix='m', by=g, time=t, value=v);
CREATE VIRTUAL TABLE dated USING hmm(r, model='m1', by=g, time=iso, value=v);
SELECT g, state FROM d WHERE from_end = 0;
--> error: in column "v" of the row with rowid 1001, value "bad" at position 500 is not a number
SELECT count(state) FROM d WHERE g > 2;
--> 0
CREATE INDEX by_time ON r (g, t);
CREATE INDEX by_date ON r (g, iso);
SELECT g, state, since, filtered, p_value > 0.5 FROM d WHERE from_end = 0;
--> 1|high|2990|high|1
--> 2|high|2990|high|1
SELECT group_concat(state) FROM d WHERE g = 2 AND t BETWEEN 1008 AND 1011;
--> low,low,high,high
SELECT group_concat(state) FROM dated WHERE g = 2 AND iso >= '2025-01-12 08:00' AND iso < '2025-01-12 12:00';
--> high,high,high,high
SELECT t, state FROM d ORDER BY t DESC LIMIT 3;
--> 2999|high
--> 2999|high
--> 2998|high
SELECT t, state FROM d WHERE g = 1 AND t > 1008 ORDER BY t LIMIT 2;
--> 1009|low
--> 1010|high
SELECT state FROM d LIMIT 1;
--> low
SELECT (SELECT state FROM d WHERE rowid = 3021), (SELECT state FROM d WHERE g = 1 AND t = 1500);
--> high|low
SELECT state FROM d WHERE g = 1 AND t = 2001;
--> error: in column "v" of the row with rowid 4001, value "bad" is not a number
SELECT pos FROM d WHERE from_end = 0 AND g = 1 AND run > 0;
--> error: rowid 1001
-- With durations, the margin also settles the age of each stay.
INSERT INTO hmm_save VALUES ('staying', json_set(hmm_model('m1'), '$.transition', json('[[0, 1], [1, 0]]'),
  '$.duration', json('[{"mean": 10, "size": 5}, {"mean": 10, "size": 0.5}]')));
CREATE VIRTUAL TABLE staying USING hmm(r, model='staying', by=g, time=t, value=v);
SELECT t, state, prob > 0.999, since, filtered, p_value > 0.5 FROM staying WHERE g = 1 AND t IN (1209, 1210);
--> 1209|low|1|1200|low|1
--> 1210|high|1|1210|high|0
-- A late row and an invalid time.
INSERT INTO r VALUES (1, 1200.5, '2030-01-01', 6), (1, NULL, NULL, 0);
SELECT t, filtered FROM d WHERE rowid BETWEEN 6000 AND 6001;
--> 1200.5|high
--> 2999|high
SELECT t FROM d WHERE rowid > 6001;
--> error: t is NULL
-- A statement that updates the values sees them all as they were.
UPDATE r SET v = 0 WHERE v = 'bad';
DELETE FROM r WHERE rowid > 6000;
UPDATE r SET v = iif((SELECT state FROM d WHERE d.g = 1 AND d.t = r.t - 1) = 'high', 6, 0) WHERE g = 1 AND t BETWEEN 20 AND 22;
SELECT group_concat(v) FROM r WHERE g = 1 AND t BETWEEN 20 AND 22;
--> 6,0,0
-- And one that inserts does not read its own rows.
INSERT INTO r (g, t, v) SELECT g, t + 3000, v FROM d WHERE g = 1 AND state IS NOT NULL ORDER BY t LIMIT 9000;
INSERT INTO r (g, t, v) SELECT g, t - 1000.5, v FROM d WHERE g = 1 AND t > 4000 ORDER BY t DESC LIMIT 9000;
SELECT count(*) FROM r WHERE rowid > 6000;
--> 4999
DELETE FROM r WHERE rowid > 6000;
INSERT INTO r (g, t, v) SELECT 2, t + 5000 * g, v FROM d ORDER BY t LIMIT 99999;
SELECT count(*) FROM r;
--> 12000
DELETE FROM r WHERE rowid > 6000;
-- Each of these turns a run of lows into highs if it sees its own changes, however it spells them.
ALTER TABLE r ADD COLUMN twin AS (v + 0);
CREATE VIRTUAL TABLE generated USING hmm(r, model='m1', by=g, time=t, value=twin);
CREATE VIEW changed AS SELECT group_concat(v) FROM r WHERE g = 1 AND t BETWEEN 40 AND 42;
UPDATE r SET /* the value */ v = 6 * (SELECT state = 'high' FROM d WHERE d.g = 1 AND d.t = r.t - 1) WHERE g = 1 AND t BETWEEN 40 AND 42;
SELECT * FROM changed;
--> 6,0,0
UPDATE r SET v = 6 * (SELECT state = 'high' FROM generated d WHERE d.g = 1 AND d.t = r.t - 1) WHERE g = 1 AND t BETWEEN 41 AND 42;
SELECT * FROM changed;
--> 6,6,0
UPDATE r SET v = 0 WHERE g = 1 AND t BETWEEN 40 AND 42;
UPDATE r SET v = 6 * (SELECT state = 'high' FROM d WHERE d.g = 1 AND d.t < r.t ORDER BY d.t DESC LIMIT 1)
WHERE g = 1 AND t BETWEEN 40 AND 42;
SELECT * FROM changed;
--> 6,0,0
-- Copying states with UPDATE FROM or from a trigger reads only windows, and so do scans that begin with short sequences.
UPDATE r SET v = 'bad' WHERE t = 500;
ALTER TABLE r ADD COLUMN copied;
UPDATE r SET copied = d.state FROM d WHERE d.rowid = r.rowid AND d.rowid > 5998;
CREATE TRIGGER copies AFTER INSERT ON r BEGIN
  UPDATE r SET copied = (SELECT state FROM d WHERE d.rowid = NEW.rowid) WHERE rowid = NEW.rowid;
END;
INSERT INTO r (g, t, iso, v) VALUES (1, 3000, '2026-01-01', 0), (2, 3000, '2026-01-01', 6);
SELECT group_concat(copied) FROM r;
--> high,high,low,high
DROP TRIGGER copies;
INSERT INTO r (g, t, v) SELECT -t, 0, 0 FROM r WHERE g = 1 AND t BETWEEN 1 AND 20;
CREATE VIRTUAL TABLE fleet USING hmm(r, model='m1', by=g, time=t, value=v);
SELECT count(*), sum(state = 'high') FROM fleet WHERE from_end = 0;
--> 22|1
SELECT count(*), sum(state = 'high') FROM fleet WHERE rowid > 6000;
--> 22|1
SELECT count(*), sum(state = 'high') FROM (SELECT DISTINCT g FROM r ORDER BY g) k CROSS JOIN fleet f ON f.g = k.g AND f.from_end = 0;
--> 22|1
DELETE FROM r WHERE rowid > 6000;
UPDATE r SET v = 0 WHERE v = 'bad';

-- A chain that never forgets is decoded once for all the rows in order of time.
INSERT INTO hmm_save VALUES ('absorbing', json_set(hmm_model('m1'), '$.transition', json('[[0.9, 0.1], [0, 1]]')));
CREATE VIRTUAL TABLE never USING hmm(r, model='absorbing', by=g, time=t, value=v);
CREATE TABLE before AS SELECT hmm_debug() ->> 'viterbi_runs' AS runs;
SELECT count(state), sum(t) FROM (SELECT t, state FROM never WHERE g = 1 ORDER BY t LIMIT 3000);
--> 3000|4498500
SELECT (hmm_debug() ->> 'viterbi_runs') - runs FROM before;
--> 1

-- A scan that comes back after a walk decodes its sequence once more, and keeps it.
CREATE TABLE few AS SELECT v FROM r WHERE g = 2 AND t < 50;
CREATE VIRTUAL TABLE again USING hmm(few, model='m1', value=v);
UPDATE before SET runs = hmm_debug() ->> 'viterbi_runs';
SELECT count((SELECT state FROM again WHERE v = value LIMIT 1)) FROM json_each('[0, 6, 0, 6, 1]');
--> 4
SELECT (hmm_debug() ->> 'viterbi_runs') - runs FROM before;
--> 2

-- A time of several parts names its run by all of them, but for a rowid that breaks ties.
CREATE TABLE months (year INTEGER, month INTEGER, v);
INSERT INTO months VALUES (2024, 1, 0), (2024, 2, 0), (2024, 3, 6), (2024, 4, 0);
CREATE VIRTUAL TABLE monthly USING hmm(months, model='m1', time=(year, month), value=v);
SELECT group_concat(since, ' ') FROM monthly;
--> [2024,1] [2024,1] [2024,3] [2024,4]
CREATE VIRTUAL TABLE by_month USING hmm(months, model='m1', time=(month, rowid), value=v);
SELECT group_concat(since, ' ') FROM by_month;
--> 1 1 3 4

-- The name of a source is no part of the SQL around it.
CREATE TABLE "a s WHERE b" AS SELECT t, v FROM r WHERE g = 1;
CREATE INDEX odd_by_time ON "a s WHERE b" (t);
CREATE VIRTUAL TABLE odd USING hmm("a s WHERE b", model='m1', time=t, value=v);
SELECT count(state) FROM odd WHERE rowid > 2998;
--> 2

-- A long sequence that follows a short one is scanned in pieces, and so are those after it.
CREATE TABLE long AS SELECT iif(a.t = 0, 1, 2 + (a.t > 18)) AS g, a.t * 3000 + b.t AS t, b.v FROM r a, r b
WHERE a.g = 1 AND a.t < 20 AND b.g = 2;
CREATE VIRTUAL TABLE pieces USING hmm(long, model='m1', by=g, time=t, value=v);
CREATE TABLE whole AS SELECT g, count(*), sum(t * (state = 'high')), round(sum(prob), 6) FROM pieces GROUP BY g;
-- A range that has nearly all of a sequence is taken from the whole.
CREATE TABLE ordered AS SELECT t, v FROM long WHERE g = 2 AND t < 13000;
CREATE INDEX ordered_by_time ON ordered (t);
CREATE VIRTUAL TABLE most USING hmm(ordered, model='m1', time=t, value=v);
UPDATE before SET runs = hmm_debug() ->> 'windows';
SELECT count(*), min(t), max(t), sum((state = 'high') = (v = 6)) FROM most WHERE t > 3100 AND t < 12900;
--> 9799|3101|12899|9799
SELECT (hmm_debug() ->> 'windows') - runs FROM before;
--> 0
SELECT hmm_config('memory_limit', 2500000);
--> 2500000
SELECT count(state) FROM pieces;
--> error: raises the limit
CREATE INDEX long_by_time ON long (g, t);
SELECT count(*), sum(n) FROM (SELECT g, count(*) AS n, sum(t * (state = 'high')), round(sum(prob), 6) FROM pieces GROUP BY g
  INTERSECT SELECT * FROM whole);
--> 3|60000

-- Many short sequences come in order of time within that limit, also where their times tie.
CREATE TABLE many AS SELECT rowid / 2 AS g, rowid % 2 * (rowid / 100) - 1 + rowid % 2 AS t, v FROM long WHERE rowid <= 20000;
CREATE INDEX many_by_time ON many (g, t);
CREATE VIRTUAL TABLE brief USING hmm(many, model='m1', by=g, time=t, value=v);
SELECT t, state NOTNULL FROM brief ORDER BY t DESC LIMIT 2;
--> 199|1
--> 199|1
SELECT count(*), count(DISTINCT id), count(state), sum(t < before) FROM (SELECT *, lag(t) OVER () AS before
  FROM (SELECT rowid AS id, t, state FROM brief ORDER BY t LIMIT 99999));
--> 20000|20000|20000|0

-- The rows that errors='skip' leaves out.
INSERT INTO hmm_save VALUES ('stepped', json_set(hmm_model('m1'), '$.step', 10));
CREATE TABLE messy (t, v);
INSERT INTO messy VALUES (0, 0), (10, 'x'), (10, -1), (14, 0), (18, 0), (40, 0), ('2024-01-01', 0), (NULL, 0), (70, 0);
CREATE VIRTUAL TABLE skipping USING hmm(messy, model='stepped', time=t, value=v, errors='skip', run_gap=30);
SELECT t, pos, from_end, since, problem FROM skipping ORDER BY rowid;
--> 0|0|3|0|NULL
--> 10|1|2|0|in column "v", value "x" is not a number, which the gaussian family needs
--> 10|NULL|NULL|NULL|in column "t", t 10 is repeated
--> 14|NULL|NULL|NULL|in column "t", t 14 is no more than half a step after the time before it
--> 18|NULL|NULL|NULL|in column "t", t 18 is no more than half a step after the time before it
--> 40|2|1|0|NULL
--> 2024-01-01|NULL|NULL|NULL|in column "t", t is a date, but in other rows it is a number
--> NULL|NULL|NULL|NULL|in column "t", t is NULL
--> 70|3|0|0|NULL
CREATE VIEW messy_view AS SELECT * FROM messy;
CREATE VIRTUAL TABLE by_value USING hmm(messy_view, model='stepped', time=t, value=v, errors='skip');
SELECT v, since FROM by_value WHERE pos IN (1, 2);
--> -1|0
--> 0|40

-- Rows that only a tie-breaker tells apart share the fate of their time.
CREATE TABLE crowded (t, v);
INSERT INTO crowded VALUES (0, 0), (2, 0), (2, 0), (20, 0), (20, 0);
CREATE VIRTUAL TABLE untied USING hmm(crowded, model='stepped', time=(t, rowid), value=v, errors='skip');
SELECT t, pos, problem FROM untied ORDER BY rowid;
--> 0|0|NULL
--> 2|NULL|in column "t", t 2 is no more than half a step after the time before it
--> 2|NULL|in column "t", t 2 is no more than half a step after the time before it
--> 20|1|NULL
--> 20|2|NULL

-- A problem names the part of the time that is at fault.
CREATE TABLE parted (day, clock, v);
INSERT INTO parted VALUES ('2024-01-01', '10:00', 0), ('2024-01-01', '25:00', 0), ('2024-01-02', NULL, 0),
  ('2024-01-02 10:00', '10:00', 0);
CREATE VIRTUAL TABLE joined_parts USING hmm(parted, model='m1', time=(day, clock), value=v, errors='skip');
SELECT problem FROM joined_parts ORDER BY rowid;
--> NULL
--> in column "clock", "25:00" is not a time of day, which other rows have beside their date
--> in column "clock", NULL is not a time of day, which other rows have beside their date
--> in column "day", t is a date, but in other rows it is a date with a time of day beside it

-- A model that comes from a column finds its inputs by name, and must share them with the others.
INSERT INTO hmm_save VALUES ('driven', json_set(hmm_model('m1'), '$.inputs', json('["x"]'), '$.emission.low.coef', json('{"x": 6}')));
CREATE TABLE changing (model, v, x);
INSERT INTO changing VALUES ('driven', 12, 2), ('driven', 6, 0);
CREATE VIRTUAL TABLE own USING hmm(changing, model=model, value=v);
SELECT group_concat(state) FROM own;
--> low,high
INSERT INTO changing VALUES ('m1', 0, 0);
SELECT state FROM own;
--> error: from model "driven" to model "m1", but they must share their channels and inputs

CREATE VIRTUAL TABLE bad USING hmm(r, model='m1', value=v, errors='ignore');
--> error: the argument "errors='ignore'" is invalid; write errors='skip'
CREATE VIRTUAL TABLE bad USING hmm(r, model='m1', value=v, run_gap='soon');
--> error: run_gap='15m' or a number
CREATE VIRTUAL TABLE bad USING hmm(r, model='m1', value=v, run_gap='1h');
--> error: run_gap is for a model with a step
CREATE VIRTUAL TABLE bad USING hmm(r, model='m1', value=v, model_prefix='m');
--> error: write model=column
