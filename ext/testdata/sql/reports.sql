-- What a default fit drops, settles, chooses and says of itself.
.read models.inc
CREATE TABLE noise AS SELECT key i, value z
FROM json_each(hmm_sample('{"family": "gaussian", "start": [1], "transition": [[1]], "emission": [{"mean": 0, "variance": 1}]}', 4320, 2), '$.obs');
CREATE TABLE pump AS SELECT 'p' || (i / 2160) device, i % 2160 * 60 ts, round(i / 40 % 3 * 2 + z / 5, 2) kw, i FROM noise;
INSERT INTO hmm_save SELECT 'clean', hmm_fit(device, ts, kw, '{"states": ["off", "idle", "on"]}') FROM pump;
CREATE VIEW variants AS SELECT key, value options FROM json_each('[{"states": ["off", "idle", "on"]}, {"init": "clean"}, {"states": 3, "align": "clean"}]');

-- A glitch takes no state and no name.
SELECT round(m ->> '$.emission.off.mean', 1) + 1, round(m ->> '$.emission.idle.mean', 1), round(m ->> '$.emission.on.mean', 1), m ->> '$.fit.observations', m -> '$.fit.outliers'
FROM (SELECT hmm_fit(device, ts, iif(i = 2163, iif(key = 1, 65535, -999), kw), options) m FROM pump, variants GROUP BY key);
--> 1.0|2.0|4.0|4319|[{"sequence":"p1","t":180,"position":3,"value":-999.0}]
--> 1.0|2.0|4.0|4319|[{"sequence":"p1","t":180,"position":3,"value":65535.0}]
--> 1.0|2.0|4.0|4319|[{"sequence":"p1","t":180,"position":3,"value":-999.0}]
INSERT INTO hmm_save SELECT 'spiky', hmm_fit(1, datetime(ts, 'unixepoch'), json_object('amps', z, 'kw', iif(i % 400 = 9, 100 * (1 << i / 400), kw)), 'auto')
FROM pump JOIN (SELECT 4319 - i i, z FROM noise) USING (i) WHERE i < 2000;
SELECT m -> 'states', m ->> '$.fit.dropped', m -> '$.fit.outliers[0]', m ->> '$.fit.warnings[0].message' FROM (SELECT hmm_model('spiky') m);
--> [0,1,2]|5|{"sequence":1,"t":"1970-01-02 02:49:00","position":1609,"channel":"kw","value":1600.0}|5 values from 100 to 1600 lie far from all others, and were taken as missing; to fit such values, set outliers to "keep"
SELECT hmm_fit(obs, 3) -> '$.fit.outliers' FROM (SELECT hmm_seq(ts, iif(i = 2163, -999, kw)) obs FROM pump GROUP BY device);
--> [{"position":3,"value":-999.0}]
SELECT hmm_fit(device, ts, iif(i = 7, -999, kw), '{"states": 3, "outliers": "keep"}') ->> '$.emission.0.mean' FROM pump;
--> -999.0
SELECT hmm_counts('clean', obs) ->> 'observations' FROM (SELECT hmm_seq(i, iif(i = 7, -999, kw)) obs FROM pump);
--> 4320
SELECT hmm_fit('[1.5, 2]', '{"outliers": true}');
--> error: option outliers is true; it must be one of: drop, keep

-- The list is bounded, and the count is not.
SELECT m ->> '$.fit.dropped', json_array_length(m, '$.fit.outliers') FROM (
  SELECT hmm_fit(value, i, iif(i % 2160 = 0 AND (value < 55), -999, z), '{"states": 1}') m FROM noise, json_each((SELECT json_group_array(i) FROM noise WHERE i < 56)));
--> 110|100

-- One series does not teach that all begin as it did.
INSERT INTO hmm_save SELECT 'one', hmm_fit(1, i, 3 * (i / 50 % 2) + z, 2) FROM noise WHERE i < 1000;
SELECT round(hmm_model('one') ->> '$.start.1', 2), state, p_value > 0.1 FROM hmm_steps('one', '[3.0]');
--> 0.25|1|1
SELECT hmm_fit(1, i, 3 * (i / 50 % 2) + z, value) ->> '$.start.1' < 0.002
FROM noise, json_each('[{"states": 2, "smoothing": 0.001}, {"states": 2, "tol": 0, "max_iter": 30}]') WHERE i < 1000 GROUP BY key;
--> 1
--> 1
SELECT hmm_fit(1, i, 3 * (i / 50 % 2) + z, json_object('init', json_set(hmm_model('one'), '$.start', json('[1, 0]')))) -> 'start' FROM noise WHERE i < 1000;
--> {"0":1.0}

-- A state that is only seen last stays where it is, in every kind of time.
CREATE TABLE visits AS SELECT i / 8 patient, i % 8 t, CASE WHEN i % 16 = 7 THEN 'dead' WHEN i % 8 < 3 + z THEN 'well' ELSE 'ill' END stage, z FROM noise WHERE i < 320;
SELECT hmm_fit_labeled(patient, t, stage, stage, value) ->> '$.transition.dead.dead' > 0.9999 FROM visits, json_each('[{}, {"step": 1}]') GROUP BY key;
--> 1
--> 1
SELECT m ->> '$.transition.dead.dead' > 0.9999 FROM (SELECT hmm_fit_labeled(patient, t, stage, z, stage, '{"transition_on": ["z"]}') m FROM visits);
--> 1
SELECT hmm_fit_labeled(patient, t, stage, stage, '{"durations": true}') ->> '$.duration.dead.mean' FROM visits;
--> 1000.0
SELECT mean_stay > 1000 FROM hmm_summary((SELECT hmm_fit_labeled(patient, t, stage, stage, '{"time": "continuous"}') FROM visits)) WHERE state = 'dead';
--> 1
SELECT hmm_fit(patient, t, iif(stage = 'dead', 20, 0) + z, 2) ->> '$.transition.1.1' > 0.9999 FROM visits;
--> 1
-- One that the data never reach keeps its exits.
SELECT hmm_fit('["a", "a", "a"]', '{"init": {"start": [0.5, 0.5], "transition": [[0.9, 0.1], [0.2, 0.8]], "emission": [{"a": 1}, {"b": 1}]}}') -> '$.transition.1';
--> {"0":0.2,"1":0.8}

-- Rounding to three significant digits merges no states.
SELECT round(emits ->> 'mean', 2) + 1, round(sqrt(emits ->> 'variance'), 2) FROM hmm_summary((
  SELECT hmm_fit(1, i, printf('%.2e', CASE i / 30 % 3 WHEN 0 THEN z / 100 WHEN 1 THEN 0.05 + z / 100 ELSE 300 * z END) + 0, 3) FROM noise))
WHERE emits ->> 'variance' < 1;
--> 1.0|0.01
--> 1.05|0.01

-- The summary gives what the data showed, also after a renaming or an alignment, and nothing after an edit.
INSERT INTO hmm_save SELECT 'daily', hmm_fit(1, i, 6 * (i % 100 < 20) + z / 2, sin(i * pi() / 50), cos(i * pi() / 50), '{"states": ["night", "day"], "transition_on": ["sin", "cos"]}') FROM noise WHERE i < 1000;
UPDATE hmm_states SET state = 'busy' WHERE state = 'day';
SELECT state, observed_share, observed_stay FROM hmm_summary('daily');
--> night|0.8|80.0
--> busy|0.2|20.0
SELECT state, observed_share, observed_stay FROM hmm_summary((SELECT hmm_fit(1, i, 4 * (i % 100 < 80) + z / 5, '{"states": 2, "order_by": "share", "align": "clean"}') FROM noise WHERE i < 1000));
--> off|0.2|20.0
--> on|0.8|80.0
SELECT observed_share, observed_stay FROM hmm_summary((SELECT hmm_fit(1, 2 * i + 1e6 * (i >= 500), 6 * (i % 100 < 20) + z / 2, '{"states": 2, "time": "continuous"}') FROM noise WHERE i < 1000));
--> 0.8|160.0
--> 0.2|40.0
UPDATE hmm_parameters SET value = value + 1 WHERE model_id = (SELECT id FROM hmm_models WHERE name = 'daily');
SELECT observed_share, observed_stay FROM hmm_summary('daily') LIMIT 1;
--> NULL|NULL

-- The report checks its residuals.
CREATE TABLE prices AS SELECT i, z, 100 + sum(z) OVER (ORDER BY i) price FROM noise WHERE i < 600;
SELECT hmm_fit(1, i, json_object('price', price), 3) -> '$.fit.warnings' FROM prices;
--> [{"code":"autocorrelated","message":"in channel \"price\", each residual has a correlation of 0.9… with the one before…try \"lags\": [1, 3], or fit the changes if the series wanders"}]
SELECT hmm_fit(1, i, exp(z), 'auto') -> '$.fit.warnings[#-1]' FROM prices;
--> {"code":"wrong_family","message":"…try \"family\": \"lognormal\", which lowered the BIC by … in a trial on 600 steps"}

-- The family and the lags can be left to the fit.
SELECT m -> 'states', json_array_length(m, '$.emission.0.ar'), m -> '$.fit.warnings', m ->> '$.fit.candidates[0].lags', json_array_length(m, '$.fit.candidates')
FROM (SELECT hmm_fit(1, i, price, '{"lags": [0, 3]}') m FROM prices);
--> [0]|1|[]|0|4
SELECT m -> 'family', m -> 'states', m ->> '$.fit.dropped', json_array_length(m, '$.fit.std_errors') > 0
FROM (SELECT hmm_fit(1, i, iif(i = 5, 1e9, exp(z)), '{"family": "auto", "std_errors": true}') m FROM prices);
--> "lognormal"|[0]|1|1
SELECT hmm_fit(1, i, exp(z), iif(z > 0, 'up', 'down'), price, '{"family": ["auto", "auto", "student"], "states": 1}') -> 'family' FROM prices;
--> ["lognormal","categorical","student"]
SELECT hmm_fit(1, i, exp(z), exp(price / 10), '{"family": "auto", "states": 1, "covariance": "full"}') -> 'family' FROM prices;
--> "gaussian"
SELECT hmm_fit('[1.5, 2]', '{"family": "auto", "init": "clean"}');
--> error: option family does not match the starting model
SELECT hmm_fit('[1.5, 2]', '{"family": "auto", "zero": false}');
--> error: leave out zero, or name the family
SELECT hmm_fit('[1.5, 2]', '{"lags": [2, 1]}');
--> error: the high end of option lags is 1
