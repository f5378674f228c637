-- Edits that must change nothing else, and models in attached databases.
.read models.inc
INSERT INTO hmm_save SELECT 'fitted', hmm_fit_labeled(1, i, json_object('page', 'p' || (i % 3), 'secs', i * 7 % 10 + 0.5), i % 2) FROM n WHERE i < 50;
CREATE TABLE was AS SELECT hmm_model('fitted') document;

INSERT OR IGNORE INTO hmm_save VALUES ('fitted', 'm0'), ('copy', 'm0');
SELECT hmm_model('fitted') = document, hmm_model('copy') = hmm_model('m0') FROM was;
--> 1|1
INSERT OR ABORT INTO hmm_save VALUES ('fitted', 'm0');
--> error: UNIQUE constraint failed
INSERT INTO hmm_save VALUES ('copy', 'weather');
SELECT hmm_model('fitted') = document, hmm_model('copy') = hmm_model('weather') FROM was;
--> 1|1

-- Symbols keep their order, whether a model's rows lie among another's or far apart.
SAVEPOINT scattered;
INSERT INTO hmm_save SELECT column1, '{"start": [1], "transition": [[1]], "emission": [{"z": 0.5, "a": 0.5}]}' FROM (VALUES ('x'), ('y'));
INSERT INTO hmm_emissions (model_id, state, symbol, prob) SELECT id, 0, 'm', 0 FROM hmm_models WHERE name = 'x';
SELECT hmm_model('x') -> 'symbols';
--> ["z","a","m"]
INSERT INTO hmm_emissions (rowid, model_id, state, symbol, prob) SELECT 1000000, id, 0, 'b', 0 FROM hmm_models WHERE name = 'y';
SELECT hmm_model('y') -> 'symbols';
--> ["z","a","b"]
ROLLBACK TO scattered;
RELEASE scattered;

-- Replacing a row keeps its place, and the report if the row is the same.
REPLACE INTO hmm_channels SELECT * FROM hmm_channels WHERE channel = 'page';
REPLACE INTO hmm_states SELECT * FROM hmm_states WHERE model_id = 4 AND state = 0;
REPLACE INTO hmm_emissions SELECT * FROM hmm_emissions WHERE symbol = 'p0';
SELECT hmm_model('fitted') = document FROM was;
--> 1
REPLACE INTO hmm_states (model_id, state, start) VALUES (2, 'B', 0.75), (2, 'A', 0.25);
SELECT hmm_model('m0') -> 'start';
--> {"A":0.25,"B":0.75}
-- A row that is deleted and inserted goes last.
INSERT OR IGNORE INTO hmm_states (model_id, state, start) VALUES (2, 'A', 0.25);
DELETE FROM hmm_states WHERE state = 'A';
INSERT INTO hmm_states (model_id, state, start) VALUES (2, 'A', 0.25);
SELECT hmm_model('m0') -> 'states';
--> ["B","A"]

-- Renaming keeps the report, and an edit drops it.
UPDATE hmm_states SET state = 'state ' || state WHERE model_id = 4;
UPDATE hmm_channels SET channel = upper(channel);
SELECT hmm_model('fitted') -> 'fit' = document -> 'fit', hmm_model('fitted') -> 'states', hmm_model('fitted') -> 'channels' FROM was;
--> 1|["state 0","state 1"]|["PAGE","SECS"]
SAVEPOINT edit;
UPDATE hmm_parameters SET value = 2 * value WHERE parameter = 'mean';
SELECT hmm_model('fitted') -> 'fit';
--> NULL
ROLLBACK TO edit;
UPDATE hmm_emissions SET symbol = 'home' WHERE symbol = 'p0';
SELECT hmm_model('fitted') -> 'fit';
--> NULL
ROLLBACK TO edit;
UPDATE hmm_states SET state = 'last', start = start + 0.001 WHERE state = 'state 1';
SELECT hmm_model('fitted') -> 'fit';
--> NULL
ROLLBACK TO edit;
REPLACE INTO hmm_states SELECT model_id, state, start + 0.001, stop, unknown FROM hmm_states WHERE state = 'state 1';
SELECT hmm_model('fitted') -> 'fit';
--> NULL
RELEASE edit;

-- A table that is renamed away takes its triggers along, and edits to its successor are still seen.
ALTER TABLE hmm_states RENAME TO old_states;
CREATE TABLE hmm_states AS SELECT * FROM old_states ORDER BY rowid;
SELECT hmm_prob('m0', '[0]') ->> 'prob';
--> 0.375
UPDATE hmm_states SET start = 0.5 WHERE model_id = 2;
SELECT hmm_prob('m0', '[0]') ->> 'prob';
--> 0.55

-- SQLite finds nothing wrong with numeric and timed models.
INSERT INTO hmm_save VALUES ('timed', '{"family": "poisson", "step": 2, "start": [1], "transition": [[1]], "emission": [{"rate": 3}]}');
PRAGMA integrity_check;
--> ok
