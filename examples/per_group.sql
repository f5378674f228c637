-- One model per group: each machine idles and works at its own levels of power.
SELECT hmm_init();
--> 4
CREATE TABLE readings (machine TEXT, minute INTEGER, power REAL);
INSERT INTO readings
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 239),
     machines(name, idle, busy, period) AS (VALUES ('lathe', 2, 9, 60), ('press', 10, 40, 80))
SELECT name, i, iif(i % period >= period / 2, busy, idle) + (i * 37 % 11 - 5) / 10.0 FROM machines, n;

INSERT INTO hmm_save (name, model) SELECT machine, hmm_fit(machine, minute, power, 2) FROM readings GROUP BY machine;

-- States are numbered by rising mean, so 1 is "working" in every model.
SELECT name, state, round(value, 1) FROM hmm_models JOIN hmm_parameters ON model_id = id WHERE parameter = 'mean' ORDER BY 1, 2;
--> lathe|0|2.0
--> lathe|1|9.0
--> press|0|10.0
--> press|1|40.0

-- Each machine's spells of work, by its own model.
CREATE VIRTUAL TABLE activity USING hmm(readings, model=machine, by=machine, time=minute, value=power);
SELECT machine, min(minute), max(minute) FROM activity WHERE state = 1 GROUP BY machine, run;
--> lathe|30|59
--> lathe|90|119
--> lathe|150|179
--> lathe|210|239
--> press|40|79
--> press|120|159
--> press|200|239
