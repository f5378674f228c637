-- Classifying by the best of several models: one per language, over letters.
SELECT hmm_init();
--> 4
CREATE TABLE samples (language TEXT, text TEXT);
INSERT INTO samples VALUES
  ('english', 'the weather was fine when they went down to the water with their brother and watched the white ships'),
  ('english', 'she thought that nothing would show what was there within the old house where they both had grown'),
  ('italian', 'la ragazza cammina sulla piazza con la nonna e guarda la luna alta sopra le case della piccola isola'),
  ('italian', 'domani mattina andiamo al mercato a comprare la pasta il pane e una bella cassa di pomodori maturi');

INSERT INTO hmm_save (name, model) SELECT language, hmm_fit(hmm_split(text, ''), 2) FROM samples GROUP BY language;

-- With max, SQLite takes the other columns from the winning row.
WITH unseen(text) AS (VALUES ('what shall we show them'), ('una piccola pizza alla romana'))
SELECT text, name FROM (SELECT text, name, max(hmm_loglik(id, hmm_split(text, ''))) FROM unseen, hmm_models GROUP BY text);
--> una piccola pizza alla romana|italian
--> what shall we show them|english
