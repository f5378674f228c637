-- Decoded tables. random_queries_test.go compares random statements with a plain table.
.read models.inc
CREATE TABLE log (id INTEGER PRIMARY KEY, site TEXT, day, "the sky" TEXT, state, model);
INSERT INTO log VALUES (1, 'a', 2, 'soggy', 'x', 'weather'), (2, 'a', 1, 'dry', 'y', 'weather'), (3, 'b', 1, 'dry', 'z', NULL);
CREATE VIRTUAL TABLE d USING hmm("log", model = 'weather', BY=[site], time=(day, rowid), value="the sky");
SELECT rowid, *, pos, run FROM d;
--> 2|2|a|1|dry|y|weather|sun|1.0|0|0
--> 1|1|a|2|soggy|x|weather|cloud|0.517…|1|1
--> 3|3|b|1|dry|z|NULL|sun|1.0|0|0
CREATE VIRTUAL TABLE temp.each USING hmm(log, model=model, by=site, time=day, value='the sky');
SELECT id, hmm_state FROM each;
--> 2|sun
--> 1|cloud
--> 3|NULL
CREATE VIEW clouds AS SELECT id FROM d WHERE hmm_state = 'cloud';
SELECT * FROM clouds;
--> 1
DELETE FROM d;
--> error: table d may not be modified

-- It computes what is read, for the sequences that are asked for, and once for a join.
CREATE TEMP TABLE runs AS SELECT hmm_debug() was;
CREATE TEMP VIEW since AS SELECT (hmm_debug() ->> 'viterbi_runs') - (was ->> 'viterbi_runs'), (hmm_debug() ->> 'posterior_runs') - (was ->> 'posterior_runs') FROM runs;
SELECT count(day), (SELECT count(hmm_state) FROM d WHERE site = 'a') FROM d;
--> 3|2
SELECT * FROM since;
--> 1|0
CREATE TABLE many AS SELECT '' || (i % 20) site, i day, i * i % 7 > 2 v FROM n;
CREATE VIRTUAL TABLE dm USING hmm(many, model=2, by=site, time=day, value=v);
UPDATE runs SET was = hmm_debug();
SELECT count(state) FROM many m LEFT JOIN dm ON dm.rowid = m.rowid;
--> 2000
SELECT count(state) FROM many m LEFT JOIN dm USING (site, day);
--> 2000
SELECT count((SELECT state FROM dm WHERE dm.rowid = m.rowid)) FROM many m;
--> 2000
SELECT * FROM since;
--> 60|0

-- A statement does not read what it writes.
CREATE INDEX many_site ON many (site, day);
INSERT INTO many SELECT site || 'x', day, state = 'A' FROM dm;
SELECT count(*) FROM dm;
--> 4000
UPDATE many SET v = NULL WHERE day % 3 = 0;
CREATE TABLE filled AS SELECT rowid id, coalesce(v, expected) v FROM dm;
UPDATE many SET v = (SELECT expected FROM dm WHERE dm.rowid = many.rowid) WHERE v IS NULL;
SELECT count(*) FROM many JOIN filled ON id = many.rowid AND filled.v = many.v;
--> 4000

-- Channels go by name.
INSERT INTO hmm_save VALUES ('air', '{"family": "poisson", "channels": ["x", "y"], "start": [1], "transition": [[1]], "emission": [{"rate": [1, 5]}]}');
CREATE TABLE air (y, x, z);
INSERT INTO air VALUES (5, 1, 2.5);
CREATE VIRTUAL TABLE a1 USING hmm(air, model='air');
CREATE VIRTUAL TABLE a2 USING hmm(air, model='air', value=(y, x));
CREATE VIRTUAL TABLE a3 USING hmm(air, model='air', value=x);
SELECT a1.surprise = -hmm_loglik('air', '[[1, 5]]'), a2.surprise = a1.surprise, a3.surprise FROM a1, a2, a3;
--> 1|1|1.0
CREATE VIRTUAL TABLE bad USING hmm(air, model='air', value=(z, x));
--> error: value is (z, x), but model "air" has 2 channels (x, y)

-- Mistakes.
CREATE VIRTUAL TABLE bad USING hmm;
--> error: hmm table "bad": it needs a source and a model
CREATE VIRTUAL TABLE bad USING hmm(nothing_here, model=1);
--> error: there is no table or view "nothing_here"
CREATE VIRTUAL TABLE bad USING hmm(log, model=1, value=day + 1);
--> error: the argument "value=day + 1" must give a name or a list
CREATE VIRTUAL TABLE bad USING hmm(log, model=1, order=day);
--> error: the argument "order=day" is unknown
CREATE VIRTUAL TABLE bad USING hmm(log, model=weather, value=day);
--> error: no column "weather" for model…put a model's name in single quotes
CREATE VIRTUAL TABLE bad USING hmm(log, model='none', value=day);
--> error: hmm_models has no model named "none"
CREATE VIRTUAL TABLE bad USING hmm(log, model=1);
--> error: give value=column
CREATE VIRTUAL TABLE bad USING hmm(clouds, model=1, value=id);
--> error: has no rowid to order it by; give time=column
CREATE VIRTUAL TABLE bad USING hmm(temp.runs, model=1, value=was);
--> error: create the decoded table there, or in temp
CREATE VIRTUAL TABLE bad USING hmm(bad, model=1, value=id);
--> error: not refer back to this table
SELECT hmm_collect(1);
--> error: internal
CREATE VIRTUAL TABLE a4 USING hmm(air, model='air', value=(x, z));
SELECT state FROM a4;
--> error: hmm table "a4": in column "z" of the row with rowid 1, value 2.5 at position 0 is not a count
INSERT INTO log VALUES (4, 'b', 1, 'hail', NULL, 'm0');
SELECT group_concat(hmm_state) FROM d;
--> error: in column "the sky" of the row with rowid 4, symbol "hail" at position 1 is not in model "weather"
SELECT group_concat(hmm_state) FROM d WHERE site = 'a';
--> sun,cloud
SELECT count(*) FROM each;
--> error: in column "day" of the row with rowid…t 1 is repeated; …by=column, or break ties
UPDATE log SET day = 2 WHERE id = 4;
SELECT count(hmm_state) FROM each;
--> error: in column "the sky" of the row with rowid 3, symbol "dry" at position 0 is not in model "m0"
UPDATE log SET day = 'soon' WHERE id = 4;
SELECT count(*) FROM d;
--> error: in column "day" of the row with rowid 4, t is "soon"

-- A source that changes.
CREATE VIEW v AS SELECT 1 t, 0 x;
CREATE VIRTUAL TABLE dv USING hmm(v, model='m0', time=t, value=x);
DROP VIEW v;
SELECT state FROM dv;
--> error: there is no table or view "v"
CREATE VIEW v AS SELECT 1 t, 1 x, 2 more;
SELECT * FROM dv;
--> 1|1|B|0.889…
DROP VIEW v;
CREATE VIEW v AS SELECT 1 t, 1 y;
SELECT state FROM dv;
--> error: the source "v" no longer has the column "x"
DROP VIEW v;
CREATE VIEW v AS SELECT t + 0 t, x + 0 x FROM dv;
SELECT state FROM dv;
--> error: refers back to it
DROP TABLE dv;
DELETE FROM hmm_models WHERE name = 'air';
SELECT count(*) FROM a1;
--> error: no model named "air"

SELECT hmm_config('memory_limit', 1000000);
--> 1000000
CREATE TABLE long AS SELECT a.i * 2000 + b.i t, a.i s, b.i % 2 v FROM n a, n b WHERE a.i < 40;
CREATE VIRTUAL TABLE whole USING hmm(long, model='m0', value=v);
CREATE VIRTUAL TABLE parts USING hmm(long, model='m0', by=s, time=t, value=v);
SELECT count(run) FROM whole;
--> error: hmm_config('memory_limit', bytes) raises the limit
-- Windows need less, though a database in UTF-16 has none.
SELECT iif(encoding = 'UTF-8', (SELECT count(state) FROM whole), 80000) FROM pragma_encoding;
--> 80000
SELECT count(state), (SELECT count(state) FROM long l LEFT JOIN parts p ON p.rowid = l.rowid) FROM parts;
--> 80000|80000
SELECT hmm_loglik('m0', t, v) FROM long;
--> error: raises the limit
