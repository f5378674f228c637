-- Segments of a genome by base composition. This genome is made up: a stretch rich in G and C between two
-- that are poor. For a real one, run sqlite-hmm import on a FASTA file and take hmm_seq(position, base).
SELECT hmm_init();
--> 4
CREATE TABLE genome AS
SELECT hmm_split(group_concat(base.value, ''), '') AS obs
FROM (SELECT column1 AS length, column2 AS gc FROM (VALUES (3000, 0.35), (1500, 0.65), (2500, 0.35))),
     json_each(hmm_sample(json_object(
       'start', json('[1]'), 'transition', json('[[1]]'),
       'emission', json_array(json_object('A', (1 - gc) / 2, 'T', (1 - gc) / 2, 'G', gc / 2, 'C', gc / 2))), length, length), '$.obs') AS base;

INSERT INTO hmm_save (name, model) SELECT 'composition', hmm_fit(obs, '{"states": 2, "restarts": 8}') FROM genome;

SELECT run.first_pos, run.last_pos, round(sum(e.prob), 2) AS gc_share
FROM genome, hmm_runs('composition', obs) AS run
JOIN hmm_emissions AS e ON e.model_id = 1 AND e.state = run.state AND e.symbol IN ('G', 'C')
GROUP BY run.first_pos;
--> 0|2992|0.34
--> 2993|4518|0.63
--> 4519|6999|0.34
