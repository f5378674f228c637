-- What models.db gave when schema 3 was new. Never change these files: every later release must pass on them.
SELECT hmm_init() >= 1;
--> 1
SELECT name, hmm_loglik(name, at, v), hmm_viterbi(name, at, v) ->> 'path' FROM hmm_models, readings WHERE name <> 'mixed' GROUP BY name;
--> durations|-7.65851607805655|["lo","lo","hi","lo"]
--> rates|-8.45277811700862|["lo","lo","hi","hi"]
--> step|-7.89517702589912|["lo","lo","hi","hi"]
SELECT hmm_loglik('mixed', at, v, x) FROM readings;
--> -7.63928574169515
SELECT name, hmm_filter(name, next, belief) ->> 'log_prob' FROM beliefs;
--> step|-3.89495941580912
--> durations|-5.13552464297019
