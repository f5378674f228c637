-- A state for each row, and alerts: a pump rests at 2 bar and works at 8.
SELECT hmm_init();
--> 4
CREATE TABLE readings (pump TEXT, at TEXT, pressure REAL);
INSERT INTO readings
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 599)
SELECT 'north', datetime('2025-03-01', i || ' minutes'), iif(i % 100 < 60, 2, 8) + (i * 37 % 11 - 5) / 20.0 FROM n;
INSERT INTO hmm_save (name, model) SELECT 'pump', hmm_fit(pump, at, pressure, 2) FROM readings;
CREATE INDEX readings_by_time ON readings (pump, at, pressure);
CREATE VIRTUAL TABLE activity USING hmm(readings, model='pump', by=pump, time=at, value=pressure);

SELECT state, count(*) AS minutes FROM activity GROUP BY state;
--> 0|360
--> 1|240

-- New rows show at once, and a poll decodes little more than those.
-- No threshold would catch 5 bar, but it is far from both states.
INSERT INTO readings VALUES ('north', '2025-03-01 10:00:00', 8.1), ('north', '2025-03-01 10:01:00', 5.0);
SELECT at, pressure, round(expected) FROM activity WHERE rowid > 600 AND p_value < 1e-4;
--> 2025-03-01 10:01:00|5.0|8.0
