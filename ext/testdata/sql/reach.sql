-- hmm_reach: whether and when a state is entered.
.read models.inc
INSERT INTO hmm_save VALUES
  ('trial', '{"states": ["new", "paid", "left", 7], "ends": ["left"], "step": "1w", "start": {"new": 1},
    "transition": {"new": {"new": 0.5, "paid": 0.125, "left": 0.375}, "paid": {"paid": 1}, "7": {"new": 1}},
    "emission": {"new": {"x": 1}, "paid": {"x": 1}, "7": {"x": 1}}}'),
  ('wear', '{"start": [1, 0], "rates": [[0, 0.5], [0, 0]], "time_unit": "1d", "emission": [{"x": 1}, {"x": 1}]}');
SELECT * FROM hmm_reach('trial', 'paid');
--> new|0.25|2.0
--> paid|1.0|0.0
--> left|0.0|NULL
--> 7|0.25|3.0
SELECT group_concat(prob, ' ') FROM hmm_reach('trial', '["paid", "left"]', 2);
--> 0.75 1.0 1.0 0.5
SELECT group_concat(prob, ' ') FROM hmm_reach('trial', 7, 1e300);
--> 0.0 0.0 0.0 1.0
SELECT h.column1, r.prob FROM (VALUES (0), (1.9), ('14d'), (NULL)) h, hmm_reach('trial', 'left', h.column1) r
WHERE state = 'new';
--> 0|0.0
--> 1.9|0.375
--> 14d|0.5625
--> NULL|0.75
SELECT round(ln(1 - prob), 12), mean_time FROM hmm_reach('wear', 1, '12h') WHERE state = 0;
--> -0.25|2.0
SELECT count(*) FROM hmm_reach(NULL, 1) UNION ALL SELECT count(*) FROM hmm_reach('wear', NULL);
--> 0
--> 0

SELECT * FROM hmm_reach('trial', '["paid", "gone"]');
--> error: the target "gone" is no state of
SELECT * FROM hmm_reach('trial', '[]');
--> error: the target is an empty list
SELECT * FROM hmm_reach('trial', 'paid', -1);
--> error: within is -1
SELECT * FROM hmm_reach(json_remove(hmm_model('trial'), '$.step'), 'paid', '14d');
--> error: it must be a number of steps or units from 0
SELECT * FROM hmm_reach(json_set(hmm_model('wear'), '$.inputs', json('["load"]'),
  '$.transition_coef', json('{"0": {"1": {"load": 1}}}')), 1);
--> error: fix those with hmm_at(model, inputs)
