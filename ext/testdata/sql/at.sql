-- hmm_at fixes the inputs of a model.
SELECT hmm_init();
--> 4
INSERT INTO hmm_save (name, model) VALUES ('wear', '{
  "family": "gaussian", "inputs": ["year", "load", "unread"], "center": {"year": 2020},
  "start": {"sound": 0.5, "worn": 0.5}, "start_coef": {"worn": {"load": 1}},
  "rates": {"sound": {"worn": 0.1}, "worn": {}}, "transition_coef": {"sound": {"worn": {"year": 0.5}}}, "time_unit": "1d",
  "emission": {"sound": {"mean": 0, "variance": 1, "coef": {"load": 3}}, "worn": {"mean": 5, "variance": 1, "coef": {"load": 1}}}}'),
('day', '{
  "step": "6h", "cycle": "1d", "inputs": ["cold"], "start": {"off": 1},
  "transition": {"off": {"off": 0.5, "on": 0.5}, "on": {"on": 1}},
  "transition_coef": {"off": {"on": {"cold": 1}}}, "cycle_coef": {"off": {"on": {"sin 1d": 2}}},
  "emission": {"off": {"dark": 1}, "on": {"lit": 1}}}');

SELECT round(m ->> '$.rates.sound.worn', 4), round(m ->> '$.start.worn', 4), m -> '$.emission.sound', m -> 'inputs', m -> 'center', m ->> 'time_unit'
FROM (SELECT hmm_at('wear', '{"year": 2022, "load": 2}') AS m);
--> 0.2718|0.8808|{"mean":6.0,"variance":1.0}|NULL|NULL|1d
SELECT round(mean_stay, 4) FROM hmm_summary(hmm_at('wear', '{"year": 2022, "load": 0}')) LIMIT 1;
--> 3.6788

-- Far from its center a rate stays valid.
SELECT hmm_at('wear', json_object('year', column1, 'load', 0)) ->> '$.rates.sound.worn' BETWEEN 1e-150 AND 1e30 FROM (VALUES (0), (9999));
--> 1
--> 1

-- A cycle moves on unless t fixes it too.
SELECT m ->> 'cycle', round(m ->> '$.transition.off.on', 4), m ->> '$.cycle_coef.off.on."sin 1d"' FROM (SELECT hmm_at('day', '{"cold": 1}') AS m);
--> 1d|0.7311|2.0
SELECT m ->> 'cycle', m ->> 'step', round(m ->> '$.transition.off.on', 4) FROM (SELECT hmm_at('day', '{"cold": 1, "t": "2024-05-01 18:00"}') AS m);
--> NULL|6h|0.2689

SELECT hmm_at(NULL, '{}') IS NULL, hmm_at('wear', NULL) IS NULL;
--> 1|1
SELECT hmm_at('wear', '{"year": 2022, "load": null}');
--> error: the input "load" is missing
SELECT hmm_at('wear', '{"year": 2022, "load": 1, "lode": 1}');
--> error: key "lode" in the object of inputs is unknown
SELECT hmm_at('wear', '{"year": "last", "load": 1}');
--> error: the input "year" holds "last"
SELECT hmm_at('wear', '[2022, 1]');
--> error: it must be an object
SELECT hmm_at('day', '{"cold": 1, "t": "noon"}');
--> error: t is "noon"
SELECT hmm_at(hmm_at('wear', '{"year": 2022, "load": 2}'), '{"load": 1}');
--> error: the model has no inputs
