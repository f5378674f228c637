-- Models as rows.
SELECT count(*) FROM sqlite_master;
--> 0
SELECT hmm_viterbi(1, '[]');
--> error: hmm_viterbi: this database has no model tables yet; run SELECT hmm_init()
BEGIN;
SELECT hmm_init();
--> 4
ROLLBACK;
SELECT count(*) FROM sqlite_master;
--> 0
CREATE TABLE hmm_fits (mine);
SELECT hmm_init();
--> error: cannot create the model tables: table hmm_fits already exists
SELECT count(*) FROM sqlite_master;
--> 1
DROP TABLE hmm_fits;
.read models.inc
SELECT hmm_init(), hmm_version() GLOB '[0-9]*.[0-9]*.[0-9]*';
--> 4|1

SELECT hmm_loglik(2, '[0]') = hmm_loglik('2', '[0]'), hmm_loglik(2.0, '[0]') = hmm_loglik(CAST(hmm_model('m0') AS BLOB), '[0]');
--> 1|1
SELECT hmm_prob('Weather', '[]');
--> error: hmm_models has no model named "Weather" (its first models: weather, m0, stuck)
SELECT hmm_prob(9, '[]');
--> error: no model with id 9

-- Written with plain SQL.
INSERT INTO hmm_models (name) VALUES ('coin');
INSERT INTO hmm_states (model_id, state) VALUES (4, 1), (4, 0);
INSERT INTO hmm_transitions VALUES (4, 0, 0, 1), (4, 1, 1, 1);
INSERT INTO hmm_emissions (model_id, state, symbol, prob) VALUES (4, 0, 'H', 1), (4, 1, 'H', 0.33), (4, 1, 'T', 0.33), (4, 1, 'edge', 0.33);
SELECT hmm_model('coin') -> 'states', hmm_prob('coin', '["T"]') ->> 'prob', hmm_model('coin') ->> '$.emission."1".T';
--> [1,0]|0.166666666666667|0.33
SELECT (SELECT count(*) FROM hmm_emissions WHERE model_id = 4 AND state = 1), (SELECT count(*) FROM hmm_emissions WHERE model_id = 4 AND state = '1');
--> 3|3
UPDATE hmm_states SET state = 'fair', unknown = 0.01 WHERE model_id = 4 AND state = 1;
SELECT hmm_viterbi('coin', '["T","lost"]');
--> {"path":["fair","fair"],"log_prob":…,"prob":0.00165,"unknown":1}

-- The next statement sees every change, and every change undone.
BEGIN;
UPDATE hmm_states SET start = (state = 'A') WHERE model_id = 2;
SELECT hmm_prob('m0', '[0]') ->> 'prob';
--> 0.9
SAVEPOINT inner;
UPDATE hmm_states SET start = (state = 'B') WHERE model_id = 2;
SELECT hmm_prob('m0', '[0]') ->> 'prob';
--> 0.2
ROLLBACK TO inner;
SELECT hmm_prob('m0', '[0]') ->> 'prob';
--> 0.9
ROLLBACK;
SELECT hmm_prob('m0', '[0]') ->> 'prob';
--> 0.55
CREATE TABLE log (result);
CREATE TABLE go (x);
CREATE TRIGGER twice AFTER INSERT ON go BEGIN
  INSERT INTO log SELECT hmm_loglik('m0', '[0]');
  UPDATE hmm_states SET start = (state = 'A') WHERE model_id = 2;
  INSERT INTO log SELECT hmm_loglik('m0', '[0]');
END;
INSERT INTO go VALUES (1);
SELECT result FROM log;
--> -0.597837…
--> -0.105361…
UPDATE hmm_models SET name = 'm1' WHERE name = 'm0';
SELECT hmm_prob('m0', '[0]');
--> error: no model named "m0"
SELECT hmm_prob(2, '[7]');
--> error: is not in model "m1"

-- A statement checks each model's revision once, which rests on auxiliary data with a negative index.
CREATE TABLE before AS SELECT hmm_debug() d;
SELECT count(hmm_loglik(1 + i % 2, '[]')) FROM n;
--> 2000
SELECT (hmm_debug() ->> 'revision_checks') - (d ->> 'revision_checks') FROM before;
--> 2
UPDATE before SET d = hmm_debug();
SELECT hmm_loglik(1, '[]');
--> 0.0
SELECT (hmm_debug() ->> 'model_loads') - (d ->> 'model_loads') FROM before;
--> 0

-- Saving keeps the id, and is all or nothing under every conflict clause.
PRAGMA foreign_keys = on;
CREATE TABLE uses (model_id REFERENCES hmm_models ON DELETE CASCADE);
INSERT INTO uses VALUES (4);
INSERT OR REPLACE INTO hmm_save SELECT 'coin', hmm_fit('["a","b","a"]', 1);
SELECT count(*), hmm_model(4) -> 'symbols', hmm_model(4) ->> '$.fit.observations' FROM uses;
--> 1|["a","b"]|3
INSERT OR IGNORE INTO hmm_save VALUES ('coin', 'coin'), ('copy', 4);
SELECT hmm_model('copy') = hmm_model('coin'), hmm_model('coin') ->> '$.fit.observations';
--> 1|3
INSERT OR FAIL INTO hmm_save VALUES ('new', 'weather'), ('coin', '{"start": [2], "transition": [[1]], "emission": [[1]]}');
--> error: hmm_save: invalid model document: start sums to 2
INSERT OR IGNORE INTO hmm_save VALUES ('coin', NULL);
--> error: hmm_save: the model for "coin" is NULL
SELECT count(*), hmm_model('copy') = hmm_model('coin') FROM hmm_models;
--> 5|1
INSERT INTO hmm_save VALUES ('42', 'weather');
--> error: hmm_save: the name is "42"
INSERT INTO hmm_save VALUES (NULL, 'weather');
--> error: the name is NULL
INSERT INTO hmm_models (name) VALUES ('{x');
--> error: a model's name may not be all digits or start with {
UPDATE hmm_models SET id = 77 WHERE id = 5;
--> error: a model keeps its id
SELECT hmm_save_cell(hmm_save_rows('x', 'stuck') -> '$.states[0]', 1);
--> 1.0

-- An edit drops the report; deleting or replacing a model deletes its rows; ids are not reused.
UPDATE hmm_transitions SET prob = prob - 0.001 WHERE model_id = 4;
SELECT hmm_model('coin') -> 'fit', hmm_model('copy') ->> '$.fit.observations';
--> NULL|3
DELETE FROM hmm_models WHERE name = 'copy';
PRAGMA foreign_keys = off;
DELETE FROM hmm_models WHERE name = 'coin';
INSERT OR REPLACE INTO hmm_models (name) VALUES ('stuck');
SELECT max(model_id), (SELECT max(id) FROM hmm_models) FROM (SELECT model_id FROM hmm_states UNION SELECT model_id FROM hmm_transitions
  UNION SELECT model_id FROM hmm_emissions UNION SELECT model_id FROM hmm_parameters UNION SELECT model_id FROM hmm_fits);
--> 2|6

-- Damage.
SELECT hmm_model('stuck');
--> error: invalid model "stuck": it has no rows in hmm_states
BEGIN;
UPDATE hmm_transitions SET prob = 0.4 WHERE model_id = 1 AND state = 'sun' AND next_state = 'sun';
SELECT hmm_model('weather');
--> error: invalid model "weather": transition of state "sun" sums to 0.9
UPDATE hmm_emissions SET prob = 'half' WHERE symbol = 'dry';
SELECT hmm_model('weather');
--> error: in hmm_emissions, prob of state "sun" is "half"
UPDATE hmm_transitions SET next_state = 'fog' WHERE model_id = 1 AND state = 'sun' AND next_state = 'sun';
SELECT hmm_model('weather');
--> error: in hmm_transitions, state "fog" is undeclared (hmm_states has: sun, cloud, rain)
INSERT INTO hmm_parameters (model_id, state, parameter, value) VALUES (2, 'A', 'rate', 1);
SELECT hmm_model(2);
--> error: the "rate" of state "A" … has no place in a categorical emission
UPDATE hmm_schema SET version = 5;
SELECT hmm_model(2);
--> error: the model tables have version 5, but this release reads up to version 4; upgrade
SELECT hmm_init();
--> error: upgrade sqlite-hmm
INSERT INTO hmm_save VALUES ('x', '{"start": [1], "transition": [[1]], "emission": [[1]]}');
--> error: upgrade sqlite-hmm
DELETE FROM hmm_schema;
SELECT hmm_model(2);
--> error: the model tables are damaged
ROLLBACK;
SELECT hmm_model('{"format": 4, "new": 1}');
--> error: it has format 4, but this release reads up to format 3

-- Without its triggers a table is read again for each statement.
DROP TRIGGER hmm_states_update;
SELECT hmm_prob(2, '[0]') ->> 'prob';
--> 0.9
UPDATE hmm_states SET start = (state = 'B') WHERE model_id = 2;
SELECT hmm_prob(2, '[0]') ->> 'prob';
--> 0.2

-- Tables that are not what they seem.
CREATE TEMP TABLE hmm_states (junk);
SELECT hmm_prob(2, '[0]') ->> 'prob';
--> 0.2
DROP TABLE main.hmm_transitions;
SELECT hmm_model(2);
--> error: the model tables are damaged (no such table: main.hmm_transitions)
CREATE VIEW main.hmm_transitions AS SELECT 2 model_id, 'A' state, 'A' next_state, hmm_loglik(1, '[]') prob;
SELECT hmm_model(2);
--> error: they must be plain tables

-- What may be called from where.
CREATE INDEX never ON log (hmm_loglik(1, result));
--> error: non-deterministic functions prohibited
CREATE VIEW sly AS SELECT hmm_config('threads', 1);
SELECT * FROM sly;
--> error: unsafe use of hmm_config
SELECT * FROM hmm_statement_keeper;
--> error: internal to the extension
