-- What models.db gave in the first release. Never change these files: every later release must pass on them.
SELECT hmm_init() >= 1;
--> 1
SELECT name, hmm_loglik(name, obs), hmm_viterbi(name, obs) ->> 'path' FROM sequences;
--> weather|-8.50285031878054|["sun","cloud","rain","rain","rain","rain"]
--> m0|-5.06660289156307|["A","A","A","A","B","B"]
--> stuck|0.0|[0,0,0,0,0,0]
--> normal|-14.5006291489945|["lo","lo","hi","hi","hi","hi"]
--> diag|-23.6191671324806|["lo","lo","lo","lo","hi","hi"]
--> full|-22.6588854972724|["lo","lo","lo","lo","hi","hi"]
--> mixture|-14.8446043302918|["lo","lo","hi","lo","lo","lo"]
--> counts|-19.1507939998232|["lo","lo","hi","hi","lo","lo"]
--> two counts|-12.1867061484028|["lo","lo","lo","lo","lo","lo"]
--> two normals|-21.5299383247352|["lo","lo","lo","lo","hi","hi"]
--> mixed|-27.2245307248521|["lo","hi","hi","hi","hi","hi"]
--> tagger|-18.7219224551473|["D","N","V","Q","N"]
SELECT hmm_model('tagger') ->> '$.fit.observations', hmm_model('full') -> '$.emission.lo';
--> 10|{"mean":[0.0,1.0],"covariance":[[1.0,0.5],[0.5,2.0]]}
SELECT hmm_update('mixed', counts) ->> '$.emission.hi.secs.mean', hmm_filter('mixed', '[{"clicks": 2}]', filter) ->> 'log_prob' FROM results;
--> 9.41293301760185|-29.4862866479149
