-- Each device's current state, kept by a trigger at the cost of the new reading alone.
SELECT hmm_init();
--> 4
INSERT INTO hmm_save (name, model) VALUES ('bearing', '{
  "family": "gaussian",
  "start": {"sound": 1},
  "transition": {"sound": {"sound": 0.99, "worn": 0.01}, "worn": {"worn": 1}},
  "emission": {"sound": {"mean": 1, "variance": 0.25}, "worn": {"mean": 3, "variance": 1}}}');

CREATE TABLE readings (device TEXT, vibration REAL);
CREATE TABLE live (device TEXT PRIMARY KEY, belief TEXT);

-- A device's first belief is NULL, which starts afresh. hmm_seq makes the one-step
-- sequence here because it keeps every digit of a REAL, where an older json_array rounds.
CREATE TRIGGER track AFTER INSERT ON readings BEGIN
  INSERT INTO live (device) SELECT NEW.device WHERE NOT EXISTS (SELECT 1 FROM live WHERE device = NEW.device);
  UPDATE live SET belief = hmm_filter('bearing', (SELECT hmm_seq(0, NEW.vibration)), belief) WHERE device = NEW.device;
END;

INSERT INTO readings VALUES ('fan', 1.1), ('pump', 0.9), ('fan', 0.8), ('pump', 2.4), ('pump', NULL), ('fan', 1.3), ('pump', 3.1);
SELECT device, belief ->> 'state', round(belief ->> '$.probs.worn', 3), belief ->> 'length' FROM live ORDER BY device;
--> fan|sound|0.001|3
--> pump|worn|0.999|4

-- One pass over the whole history gives the same.
SELECT device, round(hmm_filter('bearing', hmm_seq(rowid, vibration)) ->> '$.probs.worn', 3) FROM readings GROUP BY device;
--> fan|0.001
--> pump|0.999
