-- Past a limit, a refusal comes before the allocation.
.read models.inc

SELECT hmm_config('memory_limit') BETWEEN 1e6 AND 2147483648, hmm_config('threads') > 0;
--> 1|1
SELECT hmm_config('memory');
--> error: setting "memory" is unknown (the known ones: threads, memory_limit)
SELECT hmm_config('threads', 0);
--> error: threads is 0; it must be a whole number from 1 to 1024

SELECT hmm_fit('[0,1]', 4097);
--> error: from 1 to 4096
SELECT hmm_model(json_object('states', json_group_array(a.i * 3 + b.i), 'start', 1, 'transition', 1, 'emission', 1)) FROM n a, n b WHERE b.i < 3;
--> error: it has 6000 states; the limit is 4096
SELECT hmm_fit(json_array(json((SELECT json_group_array(0.5) FROM n WHERE i < 257))), 1);
--> error: a step has more than 256 channels
SELECT hmm_model('{"fit":' || printf('%.100000c', '['));
--> error: at most 32 levels of nesting
SELECT hmm_prob('m0', printf('%.100000c', '['));
--> error: at most 32 levels of nesting
SELECT count(*) FROM hmm_paths('m0', '[0]', 10001);
--> error: k is 10001
SELECT hmm_sample('m0', 100000001);
--> error: length is 100000001; it must be a whole number from 0 to 100000000
SELECT hmm_sample('weather', 100000000);
--> error: over SQLite's limit of 1000000000
SELECT hmm_forecast('m0', '[]', 1e9);
--> error: steps is 1e+09; it must be a whole number from 0 to 1000000

CREATE TABLE long AS SELECT hmm_sample('m0', 100000, 1) -> 'obs' obs;
CREATE TABLE many AS SELECT '[' || substr(replace(printf('%.20000c', '.'), '.', ',null'), 2) || ']' obs;
INSERT INTO hmm_save SELECT 'wide', hmm_fit(json_array(json(v), json(v)), 1) FROM (SELECT json_group_array(0.5) v FROM n WHERE i < 100);
SELECT hmm_config('memory_limit', 1000000);
--> 1000000
SELECT hmm_loglik('m0', obs) < 0 FROM long;
--> 1
SELECT hmm_posterior('m0', obs) FROM long;
--> error: hmm_posterior: this needs about … bytes, over the memory limit of 1000000; hmm_config('memory_limit', bytes) raises the limit
SELECT count(*) FROM long, hmm_trellis('m0', obs);
--> error: over the memory limit
SELECT count(*) FROM long, hmm_paths('m0', obs, 100);
--> error: over the memory limit
SELECT count(surprise) FROM long, hmm_steps('m0', obs);
--> error: over the memory limit
SELECT hmm_seq(a.i * 2000 + b.i, 0) FROM n a, n b;
--> error: over the memory limit
SELECT hmm_loglik('wide', obs) FROM many;
--> error: over the memory limit
SELECT hmm_fit(obs, 2) FROM long, n;
--> error: over the memory limit of 1000000; hmm_counts and hmm_update train on data of any size
SELECT hmm_fit('[0,1]', 1000);
--> error: hmm_counts and hmm_update
SELECT hmm_model(json_object('states', json_group_array(i), 'start', 1, 'transition', 1, 'emission', 1)) FROM n;
--> error: over the memory limit
SELECT hmm_model(json_object('start', 1, 'transition', json(obs), 'emission', 1)) FROM many;
--> error: over the memory limit
SELECT hmm_fit(obs, 1) FROM (SELECT json_group_array('word ' || (a.i * 5 + b.i)) obs FROM n a, n b WHERE b.i < 5);
--> error: over the memory limit
SELECT hmm_update('m0', json_set(c, '$.start', json((SELECT obs FROM long)))) FROM (SELECT hmm_counts('m0', '[0]') c);
--> error: they are larger than the model's
SELECT hmm_counts('m0', '[0,1,1,0,1,0,0,0,1,1]') ->> 'sequences' FROM n a, n b WHERE b.i < 50;
--> 100000

-- The cache stays within the limit too.
SELECT count(hmm_loglik(json_object('states', json_array(i), 'start', json('[1]'), 'transition', json('[[1]]'), 'emission', json('[[1]]')), '[0]')) FROM n;
--> 2000
SELECT hmm_debug() ->> 'cached_bytes' <= 1000000, hmm_debug() ->> 'cached_models' BETWEEN 10 AND 1000;
--> 1|1
