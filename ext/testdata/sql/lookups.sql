-- A decoded table finds the rows that its source has, however it is asked.
.read models.inc
CREATE TEMP TABLE before AS SELECT 0 runs;
CREATE TEMP VIEW decodings AS SELECT (hmm_debug() ->> 'viterbi_runs') - runs FROM before;

-- An index may have the columns of by in another order.
CREATE TABLE r (device INTEGER, sensor TEXT, ts INTEGER, v);
INSERT INTO r SELECT i % 20, 's' || (i % 3), i, i % 2 FROM n;
CREATE INDEX r_by ON r (sensor, device, ts);
CREATE TABLE devices (id INTEGER PRIMARY KEY);
INSERT INTO devices SELECT DISTINCT device FROM r;
CREATE VIRTUAL TABLE d USING hmm(r, model='m0', by=(device, sensor), time=ts, value=v);
SELECT count(state), sum(state = 'B') FROM devices JOIN d ON device = id;
--> 2000|1000
SELECT count(*), max(longest) FROM (SELECT max(pos) longest FROM d GROUP BY device);
--> 20|33
SELECT device, max(pos) FROM (SELECT device, pos FROM d ORDER BY device, sensor LIMIT 100);
--> 0|33

-- The other side of a comparison may bring its own affinity or collation, with or without an index.
CREATE TABLE t (g TEXT, ts, v);
INSERT INTO t VALUES ('007', 1, 0), ('007', 2, 0), ('8', 1, 1), ('Pump', 1, 1), ('0.3', 1, 1);
CREATE VIRTUAL TABLE dt USING hmm(t, model='m0', by=g, time=ts, value=v);
CREATE TABLE watch (id INTEGER, name TEXT);
INSERT INTO watch VALUES (7, 'pump'), (8, 'PUMP');
CREATE TEMP VIEW found AS SELECT
  (SELECT count(*) FROM dt WHERE g IN (SELECT id FROM watch)),
  (SELECT count(*) FROM dt WHERE g = CAST('7' AS INTEGER)),
  (SELECT count(*) FROM dt WHERE g = 7),
  (SELECT count(*) FROM dt WHERE g IN (SELECT name COLLATE NOCASE FROM watch)),
  (SELECT count(*) FROM dt WHERE g IN (SELECT name FROM watch)),
  (SELECT count(*) FROM dt WHERE g = 0.1 + 0.2) = (SELECT count(*) FROM t WHERE g = 0.1 + 0.2);
SELECT * FROM found;
--> 3|2|0|1|0|1
CREATE INDEX t_by ON t (g);
SELECT * FROM found;
--> 3|2|0|1|0|1
CREATE TABLE cased (g TEXT COLLATE NOCASE, padded TEXT COLLATE RTRIM, ts, v);
INSERT INTO cased VALUES ('pump', 'a', 1, 0), ('pump', 'a ', 2, 0), ('pump', 'a', 3, 0);
CREATE VIRTUAL TABLE dc USING hmm(cased, model='m0', by=(g, padded), time=ts, value=v);
SELECT count(*) FROM dc WHERE g IN (SELECT name COLLATE BINARY FROM watch);
--> 3
SELECT group_concat(pos) FROM dc WHERE padded = 'A' COLLATE NOCASE;
--> 0,2

-- No declared type compares as an expression without one does.
CREATE VIEW sums AS SELECT device + 0 g, CAST(device + 0 AS INTEGER) typed, ts, v FROM r;
CREATE TABLE names (name TEXT);
INSERT INTO names VALUES ('7');
CREATE VIRTUAL TABLE untyped USING hmm(sums, model='m0', by=g, time=ts, value=v);
CREATE VIRTUAL TABLE typed USING hmm(sums, model='m0', by=typed, time=ts, value=v);
SELECT count(*) FROM names JOIN untyped ON g = name;
--> error: "g" is an expression without a type, so its number 7 cannot be compared with the text "7"; give it one in the view "sums"
SELECT count(*), (SELECT count(*) FROM untyped WHERE g = 7) FROM names JOIN typed ON typed = name;
--> 100|100

-- A lookup does not so much as sort the other sequences.
INSERT INTO t VALUES ('9', NULL, 1), ('Pumps', NULL, 1);
SELECT count(state) FROM dt WHERE g IN (8, 'Pump');
--> 2

-- A statement does not read its own inserts.
CREATE TABLE s (g INTEGER, ts INTEGER, v);
CREATE INDEX s_by ON s (g, ts);
INSERT INTO s VALUES (1, 1, 0), (2, 1, 1);
CREATE VIRTUAL TABLE ds USING hmm(s, model='m0', by=g, time=ts, value=v);
INSERT INTO s SELECT g + 1, ts + 10, v FROM ds WHERE g IN (1, 2);
SELECT changes();
--> 2
INSERT INTO s SELECT g + 1, ts + 100, v FROM devices CROSS JOIN ds ON g = id;
SELECT changes();
--> 4
INSERT INTO s SELECT 2, ts + 1000, v FROM ds WHERE g = 1 UNION ALL SELECT 9, ts, v FROM ds WHERE g = 2;
SELECT changes();
--> 4

-- It is refused if it may insert a row before it comes to the table, even through a first lookup of nothing.
DELETE FROM s;
INSERT INTO s VALUES (1, 1, 0), (2, 1, 1);
INSERT INTO s SELECT 1, 10 + id, iif(id > 0, (SELECT count(*) FROM ds), 0) FROM devices;
--> error: may insert rows into the source before it first reads this table…select into a temporary table first
INSERT INTO s SELECT 1, 10, 0 UNION ALL SELECT g, ts + 1, v FROM ds;
--> error: may insert rows into the source before it first reads this table
INSERT INTO s SELECT 1, 10 + id, (SELECT count(*) FROM ds WHERE ds.rowid = nullif(id, 0) + 1) FROM devices WHERE id < 3;
SELECT group_concat(v) FROM s WHERE ts >= 10;
--> 0,1,0
DELETE FROM s WHERE ts >= 10;

-- Triggers see the rows that have been inserted so far.
CREATE TABLE counts (n);
CREATE TRIGGER finds AFTER INSERT ON s BEGIN
  INSERT INTO counts SELECT count(*) FROM ds WHERE g = NEW.g AND ts = NEW.ts; END;
INSERT INTO s SELECT g, ts + 10, v FROM ds;
SELECT group_concat(n) FROM counts;
--> 1,1
DROP TRIGGER finds;
CREATE TRIGGER doubles AFTER DELETE ON counts BEGIN
  INSERT INTO s SELECT g + 1, ts + 100 * OLD.rowid, v FROM ds WHERE g IN (1, 2, 3);
  INSERT INTO watch SELECT count(*), 'rows' FROM ds; END;
DELETE FROM counts;
SELECT group_concat(id) FROM watch WHERE name = 'rows';
--> 8,16
CREATE TABLE once (ts INTEGER PRIMARY KEY, v);
INSERT INTO once VALUES (1, 0), (2, 1);
CREATE VIRTUAL TABLE d1 USING hmm(once, model='m0', time=ts, value=v);
INSERT INTO once SELECT 4 - ts, v FROM d1 WHERE true ON CONFLICT DO UPDATE SET v = (SELECT count(*) FROM d1);
--> error: reads the table again on a conflict

-- A decoded table over another one has that one's source too.
CREATE VIEW states AS SELECT g, ts, state = 'A' v FROM ds;
CREATE VIRTUAL TABLE nested USING hmm(states, model='m0', by=g, time=ts, value=v);
DELETE FROM s WHERE ts > 1;
INSERT INTO s SELECT g + 1, ts + 10, v FROM nested WHERE g IN (1, 2);
SELECT changes();
--> 2

-- A trigger on the source reads only the sequence that it asks for, with the new row.
CREATE TABLE seen (pos);
CREATE TRIGGER look AFTER INSERT ON t BEGIN INSERT INTO seen SELECT max(pos) FROM dt WHERE g = NEW.g; END;
INSERT INTO t SELECT '8', i + 2, 1 FROM n WHERE i < 3;
SELECT group_concat(pos) FROM seen;
--> 1,2,3

-- A join decodes each sequence once, whatever it says of the time.
DELETE FROM s;
INSERT INTO s SELECT i % 2, i / 2, i / 50 % 2 FROM n WHERE i < 400;
UPDATE before SET runs = hmm_debug() ->> 'viterbi_runs';
SELECT count(state) FROM ds JOIN s ON s.g = ds.g AND s.ts = ds.ts + 1;
--> 398
SELECT * FROM decodings;
--> 2
SELECT sum(a.state = b.state) > 0 FROM ds a JOIN ds b ON a.g = b.g AND a.ts = b.ts + 1;
--> 1
SELECT * FROM decodings;
--> 6
SELECT count(*) FROM ds WHERE g = 0 AND ts IN (0, NULL, '');
--> 1

CREATE TRIGGER logs AFTER UPDATE ON s BEGIN INSERT INTO counts VALUES (1); END;
UPDATE before SET runs = hmm_debug() ->> 'viterbi_runs';
UPDATE s SET v = (SELECT state = 'B' FROM ds WHERE ds.rowid = s.rowid);
SELECT * FROM decodings;
--> 2

-- A source without rowids gets the same ones in every process.
SELECT rowid FROM typed WHERE typed = 7 AND ts = 7;
--> 1540516425055682380

-- A date and a time of day are one moment.
INSERT INTO hmm_save VALUES ('hourly', json_set(hmm_model('m0'), '$.step', '1h'));
CREATE TABLE visits AS SELECT date(at) day, time(at) clock, at, v
  FROM (SELECT datetime(3600 * (i * 3 + i % 3), 'unixepoch') at, i * i % 7 > 2 v FROM n WHERE i < 100);
CREATE VIRTUAL TABLE apart USING hmm(visits, model='hourly', time=(day, clock), value=v);
CREATE VIRTUAL TABLE together USING hmm(visits, model='hourly', time=at, value=v);
SELECT sum(a.prob = b.prob) FROM apart a JOIN together b ON a.rowid = b.rowid;
--> 100
SELECT hmm_viterbi('hourly', json_array(day, clock), v) = hmm_viterbi('hourly', at, v),
  hmm_fit(1, json_array(day, clock, rowid), v, '{"states": 2, "step": "1h"}') = hmm_fit(1, at, v, '{"states": 2, "step": "1h"}') FROM visits;
--> 1|1
SELECT hmm_seq(json_array(column1, column2), column3) FROM (VALUES ('2024-01-01', '23:00-05:00', 'later'), ('2024-01-02', '01:00Z', 'earlier'));
--> ["earlier","later"]
UPDATE visits SET clock = NULL WHERE rowid = 9;
SELECT count(state) FROM apart;
--> error: row with rowid 9, t is a date with a time of day beside it in one row (1970-01-01) and a date in another

-- Past the memory limit, a join that keeps coming back stops soon, and its remedies work.
SELECT hmm_config('memory_limit', 1000000);
--> 1000000
CREATE TABLE mixed AS SELECT a.i t, b.i g, (a.i + b.i) % 2 v FROM n a CROSS JOIN n b WHERE a.i < 1000 AND b.i < 40;
CREATE INDEX mixed_by ON mixed (g);
CREATE VIRTUAL TABLE dm USING hmm(mixed, model='m0', by=g, time=t, value=v);
UPDATE before SET runs = hmm_debug() ->> 'viterbi_runs';
SELECT count(state) FROM mixed m NOT INDEXED LEFT JOIN dm ON dm.rowid = m.rowid;
--> error: keeps coming back to sequences that do not fit in half the memory limit of 1000000 bytes; put this table first in a CROSS JOIN
SELECT (SELECT * FROM decodings) < 1000;
--> 1
SELECT count(state) FROM dm CROSS JOIN mixed m ON dm.rowid = m.rowid;
--> 40000
SELECT count(state) FROM (SELECT rowid id FROM mixed ORDER BY g LIMIT -1) LEFT JOIN dm ON dm.rowid = id;
--> 40000
INSERT INTO mixed SELECT t + 1000, g + 1, v FROM dm WHERE g IN (1, 2);
--> error: inserts into the source, which must then fit in a quarter of the memory limit…select into a temporary table first
INSERT INTO mixed SELECT t, g + 40, state = 'A' FROM dm;
SELECT changes();
--> 40000

-- An insert into any other table needs no such room, whatever the source reads.
CREATE VIEW unpacked AS SELECT t, g, e.value v FROM mixed, json_each('[' || v || ']') e;
CREATE VIRTUAL TABLE du USING hmm(unpacked, model='m0', by=g, time=t, value=v);
INSERT INTO counts SELECT state FROM du WHERE g IN (5, 6);
SELECT changes();
--> 2000

-- An index that ANALYZE has shown to be of little use loses no other spelling of a key.
CREATE TABLE few AS SELECT iif(key % 2, 'pump-b', 'pump-B') AS g, key AS t, key % 3 / 2 AS v, key AS other
FROM json_each(hmm_split(hex(zeroblob(60)), ''));
CREATE INDEX few_in_order ON few (g, t);
ANALYZE few;
CREATE VIRTUAL TABLE df USING hmm(few, model='m0', by=g, time=t, value=v);
SELECT (SELECT count(state) FROM df WHERE g = 'PUMP-b' COLLATE NOCASE), (SELECT count(state) FROM df WHERE g = 'pump-b ' COLLATE RTRIM);
--> 120|60

-- ANY converts nothing in a view of a strict table, and the word HIDDEN in a type hides nothing.
INSERT INTO hmm_save VALUES ('level', '{"family": "gaussian", "start": [1], "transition": [[1]], "emission": [{"mean": 0, "variance": 1}]}');
CREATE TABLE codes (code ANY, t INTEGER, v REAL) STRICT;
INSERT INTO codes VALUES ('7', 1, 0), ('007', 2, 0), (7, 3, 0);
CREATE VIEW all_codes AS SELECT * FROM codes;
CREATE VIRTUAL TABLE by_code USING hmm(all_codes, model='level', time=t, value=v);
SELECT group_concat(t) FROM by_code WHERE code = '007';
--> 2
CREATE TABLE oddly_typed (t, v, x "INT HIDDEN");
INSERT INTO oddly_typed VALUES (1, 2, 3);
CREATE VIRTUAL TABLE by_type USING hmm(oddly_typed, model='level', time=t, value=v);
SELECT * FROM by_type WHERE x = '3';
--> 1|2|3|0|1.0
