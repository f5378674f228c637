-- Clusters: each sequence stays among the states of one.
SELECT hmm_init();
--> 4

-- A coin that is fair, or one that always shows heads.
INSERT INTO hmm_save (name, model) VALUES ('coins', '{"states": ["f", "h"], "clusters": {"fair": ["f"], "bent": "h"},
  "start": [0.75, 0.25], "transition": [[1, 0], [0, 1]], "emission": {"f": {"H": 0.5, "T": 0.5}, "h": {"H": 1}}}');
SELECT hmm_model('coins') -> 'clusters', hmm_model('coins') -> 'format';
--> {"fair":["f"],"bent":["h"]}|3
SELECT parameter, value, state FROM hmm_dynamics;
--> cluster|fair|f
--> cluster|bent|h
-- After two heads the odds are 0.75 / 4 to 0.25.
SELECT round(hmm_prob('coins', '["H", "H"]') ->> '$.clusters.bent', 6), round(4.0 / 7, 6), hmm_prob('coins', '[]') -> 'clusters';
--> 0.571429|0.571429|{"fair":0.75,"bent":0.25}
SELECT round(hmm_prob('coins', key, value) OVER (ORDER BY key) ->> '$.clusters.bent', 6) FROM json_each('["H", "H", "T"]');
--> 0.4
--> 0.571429
--> 0.0
SELECT state, cluster, round(share, 6) FROM hmm_summary('coins');
--> f|fair|0.75
--> h|bent|0.25

-- The rows can be edited, and follow a renaming.
UPDATE hmm_dynamics SET value = 'trick' WHERE value = 'bent';
UPDATE hmm_states SET state = 'heads' WHERE state = 'h';
SELECT hmm_model('coins') -> 'clusters';
--> {"fair":["f"],"trick":["heads"]}

-- Documents that break the rule.
CREATE VIEW coins AS SELECT hmm_model('coins') AS m;
SELECT hmm_model(json_set(m, '$.transition.f', json('[0.5, 0.5]'))) FROM coins;
--> error: hmm_model: invalid model document: transition of state "f" leads to another cluster…
SELECT hmm_model(json_set(m, '$.clusters.trick', json('["f", "heads"]'))) FROM coins;
--> error: hmm_model: invalid model document: state "f" is in two clusters; keep it in one
SELECT hmm_model(json_set(m, '$.clusters.trick', 'tails')) FROM coins;
--> error: hmm_model: invalid model document: cluster "trick" names the undeclared state "tails"…
SELECT hmm_model(json_set(m, '$.clusters', json('[["f", "heads"]]'), '$.inputs', json('["x"]'),
  '$.start_coef', json('[[0], [1]]'))) FROM coins;
--> error: hmm_model: invalid model document: start_coef of state "heads" differs from that of another state in its cluster…

-- Eight machines switch at every step, and four keep their level for six. Most of the latter are old.
CREATE TABLE machines AS SELECT unit, hour, iif(busy, 'on', 'off') AS mode, 10 * busy + (hour * 37 + unit) % 11 / 4.0 AS kw,
  unit IN (0, 9, 10, 11) AS old
FROM (SELECT u.key AS unit, h.key AS hour, (u.key + h.key / iif(u.key < 8, 1, 6)) % 2 AS busy
  FROM json_each(hmm_split('abcdefghijkl', '')) u, json_each(hmm_split(hex(zeroblob(18)), '')) h);

-- A mixture of observed chains. The larger cluster comes first.
INSERT INTO hmm_save (name, model) SELECT 'chains', hmm_fit(unit, hour, mode,
  '{"observed": true, "clusters": ["quick", "slow"], "smoothing": 0}') FROM machines;
SELECT hmm_model('chains') -> 'clusters', hmm_model('chains') ->> '$.fit.parameters';
--> {"quick":["quick:off","quick:on"],"slow":["slow:off","slow:on"]}|7
SELECT group_concat(slow, '') FROM (SELECT round(hmm_prob('chains', hour, mode) ->> '$.clusters.slow') = 1 AS slow
  FROM machines GROUP BY unit);
--> 000000001111

-- Inputs choose the cluster. The odds of "slow" are 1 to 7 for new machines and 3 to 1 for old ones, and the error of
-- their log ratio is the root of 1/1 + 1/7 + 1/3 + 1/1.
INSERT INTO hmm_save (name, model) SELECT 'aged', hmm_fit(unit, hour, kw, old, '{"clusters": ["quick", "slow"],
  "states": ["off", "on"], "start_on": "old", "order_by": "share", "std_errors": true}') FROM machines;
SELECT substr(state, 1, 4), round(exp(value), 2), round(std_error, 2) FROM hmm_estimates('aged') WHERE parameter = 'start_coef';
--> quic|1.0|NULL
--> quic|1.0|NULL
--> slow|21.0|1.57
--> slow|21.0|1.57
SELECT hmm_model('aged') ->> '$.fit.parameters';
--> 16

-- The same options suit a fit from that model, which keeps its clusters. So does an update.
SELECT hmm_fit(unit, hour, kw, old, '{"clusters": ["quick", "slow"], "states": ["off", "on"], "init": "aged"}')
  -> '$.clusters.slow' FROM machines;
--> ["slow:off","slow:on"]
SELECT m -> '$.clusters.slow', round(exp(m ->> '$.start_coef."slow:on".old'), 2) FROM (SELECT hmm_update('aged', counts) AS m
  FROM (SELECT hmm_counts('aged', obs) AS counts FROM (SELECT hmm_seq(hour, kw, old) AS obs FROM machines GROUP BY unit)));
--> ["slow:off","slow:on"]|21.0
SELECT hmm_fit(unit, hour, kw, old, '{"clusters": 3, "init": "aged"}') FROM machines;
--> error: hmm_fit: option clusters does not match the starting model…

-- align pairs the clusters by their sequences, though here the slow ones have become the more.
SELECT m -> 'clusters', m ->> '$.transition."quick:on"."quick:off"' > 0.9 FROM (SELECT hmm_fit(unit, hour, mode,
  '{"observed": true, "clusters": 2, "align": "chains"}') AS m FROM machines WHERE unit > 5);
--> {"quick":["quick:off","quick:on"],"slow":["slow:off","slow:on"]}|1

-- Clusters of different sizes, in each kind of time. Without names, the states are numbered throughout.
SELECT hmm_fit(unit, hour, kw, '{"clusters": {"a": 2, "b": 1}, "time": "continuous"}') -> 'clusters' FROM machines;
--> {"a":["a:0","a:1"],"b":["b:0"]}
SELECT hmm_fit(unit, hour, kw, '{"clusters": 2, "states": 2, "durations": true}') -> 'clusters' FROM machines;
--> {"0":[0,1],"1":[2,3]}
SELECT json_group_array(s.key) FROM json_each((SELECT hmm_fit(unit, hour, kw,
  '{"clusters": 2, "states": 2, "start": "first", "step": 1}') FROM machines), '$.start') s;
--> ["0","2"]

SELECT hmm_fit(1, 100 * unit + hour, kw, '{"clusters": 2}') FROM machines;
--> error: hmm_fit: each sequence belongs to one cluster, so 2 clusters need as many sequences, but there are 1…
SELECT hmm_fit(unit, hour, kw, '{"clusters": {"a": 2, "b": 3}, "states": 2}') FROM machines;
--> error: hmm_fit: option clusters has other numbers of states than states…
SELECT hmm_fit(unit, hour, kw, '{"clusters": [2, 3]}') FROM machines;
--> error: hmm_fit: option clusters is [2, 3]; give the numbers of their states by name…
SELECT hmm_fit(unit, hour, mode, '{"observed": true, "clusters": 2, "moves": "next"}') FROM machines;
--> error: hmm_fit: sequence "…": the state goes from "on" at position…
SELECT hmm_fit_labeled(unit, hour, kw, mode, '{"clusters": 2}') FROM machines;
--> error: hmm_fit_labeled: labels name states, and not their clusters…

-- A new sequence may join symbols that no one cluster has seen together.
SELECT hmm_loglik(hmm_fit(value, '{"clusters": 2, "states": 2}'), '["a", "d", "b", "c"]') > -100
FROM json_each('[["a", "a", "b", "b"], ["a", "b", "b", "b"], ["c", "c", "d", "d"], ["c", "d", "d", "d"]]');
--> 1
