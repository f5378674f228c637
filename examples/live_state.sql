-- Each device's current state. A fan goes back and forth between two, so a query on its last row is all that it takes.
SELECT hmm_init();
--> 4
INSERT INTO hmm_save (name, model) VALUES ('load', '{
  "family": "gaussian",
  "start": {"light": 0.5, "heavy": 0.5},
  "transition": {"light": {"light": 0.9, "heavy": 0.1}, "heavy": {"light": 0.2, "heavy": 0.8}},
  "emission": {"light": {"mean": 1, "variance": 0.25}, "heavy": {"mean": 3, "variance": 1}}}');
CREATE TABLE readings (device TEXT, vibration REAL);
CREATE INDEX readings_by_device ON readings (device);
CREATE VIRTUAL TABLE activity USING hmm(readings, model='load', by=device, value=vibration, errors='skip');

INSERT INTO readings VALUES ('fan', 1.1), ('pump', 0.9), ('fan', 0.8), ('pump', 2.4), ('pump', NULL), ('fan', 1.3), ('pump', 3.1);
SELECT device, filtered FROM activity WHERE from_end = 0;
--> fan|light
--> pump|heavy

-- A worn bearing never mends. Such a chain never forgets, so that query would read all the history.
INSERT INTO hmm_save (name, model) VALUES ('bearing', '{
  "family": "gaussian",
  "start": {"sound": 1},
  "transition": {"sound": {"sound": 0.99, "worn": 0.01}, "worn": {"worn": 1}},
  "emission": {"sound": {"mean": 1, "variance": 0.25}, "worn": {"mean": 3, "variance": 1}}}');

-- Then keep each device's belief, and let a trigger note what is new. The trigger calls nothing of the extension,
-- so it cannot reject a reading, even from a program that has not loaded it or while the model is missing.
CREATE TABLE live (device TEXT PRIMARY KEY, belief TEXT);
CREATE TABLE unseen AS SELECT rowid AS id, device, vibration FROM readings;
CREATE TRIGGER note AFTER INSERT ON readings BEGIN
  INSERT INTO unseen VALUES (NEW.rowid, NEW.device, NEW.vibration);
END;
INSERT INTO readings VALUES ('fan', 'sensor fault'), ('fan', 1.0);

-- Whoever wants the states catches up first, at the cost of the new readings alone. A NULL belief starts afresh.
BEGIN IMMEDIATE;
REPLACE INTO live
SELECT device, hmm_filter('bearing', hmm_seq(id, iif(vibration BETWEEN -1e300 AND 1e300, vibration, NULL)), belief)
FROM unseen LEFT JOIN live USING (device) GROUP BY device;
DELETE FROM unseen;
COMMIT;
SELECT device, belief ->> 'state', round(belief ->> '$.probs.worn', 3), belief ->> 'length' FROM live ORDER BY device;
--> fan|sound|0.001|5
--> pump|worn|0.999|4
