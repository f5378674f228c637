-- Intervals, clusters and known labels, in decoded tables and in hmm_steps.
SELECT hmm_init();
--> 4
INSERT INTO hmm_save VALUES ('levels', '{"family": "gaussian", "states": ["low", "high"], "start": [0.5, 0.5],
  "transition": [[0.9, 0.1], [0.2, 0.8]], "emission": [{"mean": 0, "variance": 1}, {"mean": 6, "variance": 1}]}'),
  ('normal', '{"family": "gaussian", "start": [1], "transition": [[1]], "emission": [{"mean": 10, "variance": 4}]}'),
  ('coins', '{"states": ["f", "h"], "clusters": {"fair": ["f"], "bent": ["h"]}, "start": [0.75, 0.25],
  "transition": [[1, 0], [0, 1]], "emission": {"f": {"H": 0.5, "T": 0.5}, "h": {"H": 1}}}');

-- The normal quantiles of 0.975 and 0.75 are 1.959964 and 0.674490.
SELECT round(expected_low, 5), round(expected_high, 5), cluster, cluster_prob FROM hmm_steps('normal', '[null]');
--> 6.08007|13.91993|NULL|NULL
SELECT round(expected_high ->> 'v', 5), expected_high -> 'k' FROM hmm_steps('{"family": {"k": "categorical", "v": "gaussian"},
  "start": [1], "transition": [[1]], "emission": [{"k": {"a": 1}, "v": {"mean": 0, "variance": 1}}]}', '[["a", 1]]');
--> 1.95996|null
SELECT expected_low, expected_high FROM hmm_steps('coins', '["H"]');
--> NULL|NULL
CREATE TABLE r (t INTEGER PRIMARY KEY, v, known);
INSERT INTO r WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 1999) SELECT i, 0, NULL FROM n;
CREATE VIRTUAL TABLE quartiles USING hmm(r, model='normal', time=t, value=v, level=0.5);
SELECT round(expected_low, 5), round(expected_high, 5) FROM quartiles WHERE t = 1000;
--> 8.65102|11.34898
CREATE VIRTUAL TABLE bad USING hmm(r, model='normal', value=v, level=95);
--> error: the argument "level=95" is invalid; write…level=0.95 or another share between 0 and 1

-- After two heads the odds are 0.75 / 4 to 0.25. Every row has the answer of its whole sequence.
SELECT cluster, round(cluster_prob, 6) FROM hmm_steps('coins', '["H", "H"]');
--> bent|0.571429
--> bent|0.571429
CREATE TABLE tosses AS SELECT t % 2 AS coin, t, iif(t = 1, 'T', 'H') AS side FROM r;
CREATE INDEX by_time ON tosses (coin, t);
CREATE VIRTUAL TABLE coins USING hmm(tosses, model='coins', by=coin, time=t, value=side);
SELECT coin, cluster, cluster_prob FROM coins WHERE from_end = 0;
--> 0|bent|1.0
--> 1|fair|1.0
SELECT cluster, cluster_prob FROM hmm_steps(json_set(hmm_model('coins'), '$.start', json('[0, 1]')), '["T"]');
--> NULL|NULL

-- A label holds against its value. What judges that row has not seen it, and the next forecast has.
UPDATE r SET known = 'high' WHERE t = 1000;
UPDATE r SET known = '' WHERE t = 1001;
UPDATE r SET known = 'medium' WHERE t = 500;
CREATE VIRTUAL TABLE labeled USING hmm(r, model='levels', time=t, value=v, label=known);
SELECT state, round(prob, 6), filtered, predicted, round(expected, 3) FROM labeled WHERE t BETWEEN 1000 AND 1001;
--> high|1.0|high|low|0.6
--> low|1.0|low|high|4.8
SELECT state FROM labeled WHERE t = 501;
--> error: in column "known" of the row with rowid 500, label "medium" is not a state of model "levels" (its states: low, high)
CREATE VIRTUAL TABLE skipping USING hmm(r, model='levels', time=t, value=v, label=known, errors='skip');
SELECT t, state, problem FROM skipping WHERE problem NOTNULL;
--> 500|low|in column "known", label "medium" is not a state of model "levels" (its states: low, high)
-- Where the model rules out some path, a distant label may make the whole sequence impossible.
INSERT INTO hmm_save VALUES ('low first', json_set(hmm_model('levels'), '$.start', json('[1, 0]')));
UPDATE r SET known = 'high' WHERE t IN (0, 500);
CREATE VIRTUAL TABLE impossible USING hmm(r, model='low first', time=t, value=v, label=known);
SELECT state, filtered FROM impossible WHERE from_end = 0;
--> NULL|NULL
-- A number names the state that it spells.
CREATE TABLE numbered AS SELECT 0 AS v, value AS known FROM json_each('[1, 1.0, "1", 0]');
INSERT INTO hmm_save VALUES ('numbered', '{"start": [0.5, 0.5], "transition": [[0.5, 0.5], [0.5, 0.5]], "emission": [[1], [1]]}');
CREATE VIRTUAL TABLE by_number USING hmm(numbered, model='numbered', value=v, label=known);
SELECT group_concat(state) FROM by_number;
--> 1,1,1,0
CREATE VIRTUAL TABLE bad USING hmm(r, model='levels', value=v, label=(known, v));
--> error: label must be one column
CREATE VIRTUAL TABLE bad USING hmm(r, model='levels', value=v, label=truth);
--> error: the source "r" has no column "truth" for label

-- In continuous time a gap has the inputs of the row before it, so only the last row can do without them.
INSERT INTO hmm_save VALUES ('hazards', '{"start": [1, 0], "rates": [[0, 1], [1, 0]], "inputs": ["x"],
  "transition_coef": {"0": {"1": {"x": 1}}}, "emission": [[1], [1]]}');
CREATE TABLE visits AS SELECT key AS t, 0 AS v, value AS x FROM json_each('[null, 1, null, 1, null]');
CREATE VIRTUAL TABLE visited USING hmm(visits, model='hazards', time=t, value=v, errors='skip');
SELECT group_concat(t) FROM visited WHERE problem ISNULL;
--> 1,3,4

-- A label need only be a state of its own row's model.
INSERT INTO hmm_save SELECT 'renamed', replace(replace(hmm_model('levels'), '"low"', '"calm"'), '"high"', '"busy"');
CREATE TABLE handed_over (t, model, v, known);
INSERT INTO handed_over VALUES (1, 'levels', 0, 'high'), (2, 'renamed', 0, 'busy');
CREATE VIRTUAL TABLE both_names USING hmm(handed_over, model=model, time=t, value=v, label=known);
SELECT group_concat(state) FROM both_names;
--> high,busy
UPDATE handed_over SET known = 'high';
SELECT state FROM both_names;
--> error: label "high" is not a state of model "renamed"
UPDATE handed_over SET known = CAST('high' AS BLOB);
SELECT state FROM both_names;
--> error: the label is a BLOB
