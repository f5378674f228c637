-- What models.db gave when schema 4 was new. Never change these files: every later release must pass on them.
SELECT hmm_init() >= 1;
--> 1
SELECT hmm_loglik('mixed', at, v, year), hmm_viterbi('mixed', at, v, year) ->> 'path' FROM readings;
--> -11.3919920742…|["lo","hi","hi","lo"]
