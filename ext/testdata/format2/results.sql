-- What models.db gave when schema 2 and format 2 were new. Never change these files: every later release must pass on them.
SELECT hmm_init() >= 1;
--> 1
SELECT name, hmm_loglik(name, obs), hmm_viterbi(name, obs) ->> 'path' FROM sequences;
--> student|-20.1743199243139|["hi","lo","lo","lo","hi","hi"]
--> lognormal|-20.0335777564958|["hi","lo","lo","lo","hi","hi"]
--> beta|2.90471203141498|["hi","hi","hi","hi","hi","hi"]
--> vonmises|-2.74677281081773|["hi","hi","hi","hi","hi","hi"]
--> negbin|-58.9193063817476|["hi","hi","hi","hi","hi","hi"]
--> multinomial|-5.61769410262462|["hi","hi","lo","lo","lo","lo"]
--> line|-5.07960586421848|["lo","lo","lo","lo","lo","lo"]
--> mixed|-27.0213105848757|["hi","hi","hi","hi","hi","hi"]
--> backoff|-16.3013628627687|[0,1]
SELECT group_concat(state, '') FROM decoded;
--> 000001111100
SELECT std_error FROM hmm_estimates('fitted') WHERE parameter = 'mean';
--> 0.0886345808343676
--> 0.516927453917056
SELECT hmm_update('line', counts) -> 'inputs', hmm_filter('line', '[[2, 0, 1]]', filter) ->> 'log_prob' FROM results;
--> ["x","y"]|-8.05506209323015
