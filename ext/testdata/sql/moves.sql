-- Observed chains, allowed moves, a fixed first state, and states that no label names.
SELECT hmm_init();
--> 4

-- An observed chain counts its moves. Its states are its symbols, even if those are numbers.
CREATE VIEW counted AS SELECT hmm_fit('[1, 1, 2, 1, 1, 3, 3, 1]', '{"observed": true, "smoothing": 0}') AS m;
SELECT m -> 'states', m -> 'transition', m -> 'emission', m ->> '$.fit.parameters' FROM counted;
--> [1,2,3]|{"1":{"1":0.5,"2":0.25,"3":0.25},"2":{"1":1.0},"3":{"1":0.5,"3":0.5}}|{"1":{"1":1.0},"2":{"2":1.0},"3":{"3":1.0}}|8
-- That is 8 log 0.5.
SELECT round(m ->> '$.fit.log_likelihood', 6), m ->> '$.fit.icl' = m ->> '$.fit.bic' FROM counted;
--> -5.545177|1

-- Moves name the states and put them in order. A state with no key is never left.
CREATE TABLE visits (patient, day, stage);
INSERT INTO visits VALUES (1, 0, 'well'), (1, 1, 'well'), (1, 2, 'ill'), (1, 3, 'dead'),
  (2, 0, 'well'), (2, 1, 'ill'), (2, 2, 'ill'), (2, 3, 'ill'), (3, 0, 'well'), (3, 1, 'dead');
INSERT INTO hmm_save (name, model) SELECT 'stages', hmm_fit(patient, day, stage,
  '{"observed": true, "moves": {"well": ["ill", "dead"], "ill": ["dead"]}, "start": "first"}') FROM visits;
SELECT state, start FROM hmm_states ORDER BY rowid;
--> well|1.0
--> ill|0.0
--> dead|0.0
SELECT state, next_state, round(prob, 2) FROM hmm_transitions;
--> dead|dead|1.0
--> ill|dead|0.33
--> ill|ill|0.67
--> well|dead|0.25
--> well|ill|0.5
--> well|well|0.25

-- The same options suit a fit from that model, and an update.
SELECT hmm_fit(patient, day, stage, '{"observed": true, "moves": "forward", "start": "first", "init": "stages"}')
  -> 'emission' FROM visits;
--> {"well":{"well":1.0},"ill":{"ill":1.0},"dead":{"dead":1.0}}
SELECT hmm_update('stages', hmm_counts, '{"observed": true}') -> '$.emission.ill'
FROM (SELECT hmm_counts('stages', '["well", "ill", "dead"]') AS hmm_counts);
--> {"ill":1.0}
SELECT hmm_fit(patient, day, stage, '{"moves": "next", "init": "stages"}') FROM visits;
--> error: hmm_fit: option moves rules out a move of the starting model…

-- A change that the moves cannot make names its states and its rows.
SELECT hmm_fit(patient, day, stage, '{"observed": true, "states": ["well", "ill", "dead"], "moves": "next"}') FROM visits;
--> error: hmm_fit: sequence "3": the state goes from "well" at position 0 (t = 0) to "dead" at position 1 (t = 1), which no chain of allowed moves can do in that gap; correct the rows, allow the move, or give the states (well, ill, dead) another order in the option states
-- Two moves fit in a gap of two steps, or in any gap of continuous time.
SELECT hmm_fit(patient, 2 * day, stage, '{"observed": true, "states": ["well", "ill", "dead"], "moves": "next", "step": 1}')
  -> '$.transition.well.dead' FROM visits;
--> NULL
SELECT r.key, n.key FROM json_each((SELECT hmm_fit(patient, day, stage,
  '{"observed": true, "moves": {"well": "ill", "ill": "dead"}, "time": "continuous"}') FROM visits), '$.rates') r,
  json_each(r.value) n;
--> well|ill
--> ill|dead
SELECT hmm_fit(patient, -day, stage, '{"observed": true, "moves": {"well": "ill", "ill": "dead"}, "time": "continuous"}')
FROM visits WHERE patient = 3;
--> error: hmm_fit: sequence "3": the state goes from "dead" at position 0 (t = -1) to "well" at position 1 (t = 0), which…
SELECT hmm_fit('["b", "a"]', '{"observed": true, "start": "first"}');
--> error: hmm_fit: sequence 0: its first known state is "b" at position 0, but every sequence is to begin in "a"…
SELECT hmm_fit_labeled('[1.5, 2.5, 3.5]', '["b", null, "a"]', '{"moves": "forward"}');
--> error: hmm_fit_labeled: sequence 0: the state goes from "b" at position 0 to "a" at position 2, which…

-- With durations, a state that is never left follows itself.
SELECT m -> '$.transition.dead', m ->> '$.duration.dead.mean' FROM (SELECT hmm_fit(patient, day, stage,
  '{"observed": true, "moves": {"well": ["ill", "dead"], "ill": ["dead"]}, "durations": true}') AS m FROM visits);
--> {"dead":1.0}|1.0

-- Hidden states get their names by their places among the moves, whatever their means.
CREATE TABLE wear AS SELECT unit.key AS unit, hour.key AS hour,
  CASE WHEN hour.key < 5 + unit.key THEN 50 WHEN hour.key < 15 + unit.key THEN 90 ELSE 10 END
    + (hour.key * 37 + unit.key * 5) % 11 / 4.0 AS level
FROM json_each(hmm_split('abcdef', '')) unit, json_each(hmm_split(hex(zeroblob(14)), '')) hour;
SELECT e.key, round(e.value ->> 'mean') FROM json_each((SELECT hmm_fit(unit, hour, level,
  '{"states": ["new", "worn", "broken"], "moves": "next", "start": "first"}') FROM wear), '$.emission') e;
--> new|51.0
--> worn|91.0
--> broken|11.0
SELECT hmm_fit(unit, hour, level, '{"moves": "forward", "time": "continuous"}') -> 'states' FROM wear;
--> [0,1,2]
-- order_by settles what the moves leave open, which here is the order of the last two.
SELECT e.key, round(e.value ->> 'mean') FROM json_each((SELECT hmm_fit(unit, hour, level,
  '{"moves": {"new": ["low", "high"], "low": ["high"], "high": ["low"]}}') FROM wear), '$.emission') e;
--> new|51.0
--> low|11.0
--> high|91.0

-- States that no label names are found among the other steps, and put in order among themselves.
SELECT e.key, round(e.value ->> 'mean') FROM json_each((SELECT hmm_fit_labeled(unit, hour, level,
  iif(hour < 3, 'new', NULL), '{"states": 3}') FROM wear), '$.emission') e;
--> new|51.0
--> 0|11.0
--> 1|91.0
SELECT e.key, round(e.value ->> 'mean') FROM json_each((SELECT hmm_fit_labeled(unit, hour, level,
  iif(hour > 25, 'broken', NULL), '{"states": ["new", "worn", "broken"], "moves": "next"}') FROM wear), '$.emission') e;
--> new|51.0
--> worn|91.0
--> broken|11.0

-- Options that contradict the data or each other.
SELECT hmm_fit(patient, day, stage, '{"observed": true, "moves": {"well": ["ill"]}}') FROM visits;
--> error: hmm_fit: the observed value "dead" is not among the states of option moves (well, ill); add it there, or make it NULL
SELECT hmm_fit(patient, day, stage, '{"observed": true, "states": 2}') FROM visits;
--> error: hmm_fit: the observed values give 3 states (dead, ill, well); leave out the option states
SELECT hmm_fit(patient, day, stage, stage, '{"observed": true}') FROM visits;
--> error: hmm_fit: option observed needs one categorical channel…
SELECT hmm_fit(unit, hour, level, '{"states": ["a", "b"], "moves": {"a": ["c"]}}') FROM wear;
--> error: hmm_fit: option moves has "c", which is not among the states (a, b); check its spelling
SELECT hmm_fit(unit, hour, level, '{"states": 3, "moves": {"a": ["b"]}}') FROM wear;
--> error: hmm_fit: option moves names 2 states (a, b), but states asks for another number…
SELECT hmm_fit(unit, hour, level, '{"moves": "back"}') FROM wear;
--> error: hmm_fit: option moves is "back"; it must be one of: forward, next, or an object…
SELECT hmm_fit(unit, hour, level, '{"states": 2, "moves": "next", "start": "stationary"}') FROM wear;
--> error: hmm_fit: a stationary start needs every state to lead to every other…
SELECT hmm_fit('["x", "y"]', '{"start": "stationary", "smoothing": 0, "init": {"start": {"a": 1},
  "transition": {"a": {"a": 0.5, "b": 0.5}, "b": {"b": 1}}, "emission": {"a": {"x": 1}, "b": {"y": 1}}}}');
--> error: hmm_fit: sequence 0: …a stationary start also rules out each state that is left for good
SELECT hmm_fit(unit, hour, level, unit, '{"states": 2, "start": "first", "start_on": "unit"}') FROM wear;
--> error: hmm_fit: option start_on has no effect if every sequence begins in the first state…
