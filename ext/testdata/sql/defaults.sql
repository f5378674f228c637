-- Default fits of data as people have them.
.read models.inc
CREATE TABLE noise AS SELECT key i, value z, key / 40 % 2 high
FROM json_each(hmm_sample('{"family": "gaussian", "start": [1], "transition": [[1]], "emission": [{"mean": 0, "variance": 1}]}', 1600, 1), '$.obs');

-- One glitch erases no regime.
SELECT m -> 'emission', m -> '$.fit.warnings[0]' FROM (SELECT hmm_fit(1, i, iif(i = 77, 999999, round(20 + 2 * high + z / 6, 1)), '{"states": 3, "outliers": "keep"}') m FROM noise WHERE i < 200);
--> {"0":{"mean":20.0…,"variance":0.03…},"1":{"mean":22.0…,"variance":0.03…},"2":{"mean":999999.0,"variance":0.00159…}}|{"code":"few_observations","message":"state \"2\" rests on only 1 of the steps…"}

-- Nor does a regime on another scale, whose values are coarser.
SELECT m ->> '$.emission.0.mean', m ->> '$.emission.1.mean', round((m ->> '$.emission.2.mean') / 100), json_array_length(m, '$.states') FROM (
  SELECT hmm_fit(1, i, CASE i / 20 % 3 WHEN 0 THEN round(0.3 + z / 50, 3) WHEN 1 THEN round(1 + z / 30, 3) ELSE round(2000 + 10 * z, 1) END, 'auto') m
  FROM noise WHERE i < 180);
--> 0.3…|1.0…|20.0|3

-- Whole degrees make no states of their own, even when some are interpolated.
SELECT hmm_fit(1, i, round(18 + 6 * high + 0.7 * z), '{"family": "gaussian", "restarts": 6}') -> 'states' FROM noise;
--> [0,1]
SELECT hmm_fit(1, i, round(18 + 6 * high + z) + (i % 50 = 7) * i / 3300.0, '{"restarts": 6}') -> 'states' FROM noise;
--> [0,1]

-- A flag beside a reading is a symbol, and the states follow the reading.
SELECT m -> 'family', m ->> '$.emission.0[0].mean', m ->> '$.emission.1[0].mean'
FROM (SELECT hmm_fit(1, i, json_array(3 * high + z / 2, i * i % 7 < 2), 2) m FROM noise);
--> ["gaussian","categorical"]|0.0…|3.0…
SELECT m ->> '$.emission.0.mean[0]', m ->> '$.emission.1.mean[0]' FROM (SELECT hmm_fit(1, i, json_array(3 * high + z / 2, 1 + (i * i % 7 < 2)), 2) m FROM noise);
--> 0.0…|3.0…

-- Numbers in disguise are not taken for symbols.
SELECT hmm_fit(1, i, iif(i % 20 < 11, 'NA', round(z, 2)), 2) FROM noise;
--> error: hmm_fit: sequence "1": the values include numbers, but one is "NA"; if it marks a gap, use NULL
SELECT hmm_fit(1, i, iif(i % 20 < 15, 'no signal', round(z, 2)), 2) FROM noise;
--> error: but one is "no signal"
SELECT hmm_fit('["1,5", "2,25", "3"]', 2);
--> error: the values are numbers written with a comma, a unit or a sign, such as "1,5"
SELECT hmm_fit('["5.0 C", "5.3 C"]', 1);
--> error: such as "5.0 C"
SELECT hmm_fit('["$173.00", "$1,171.13"]', 1);
--> error: such as "$173.00"
SELECT hmm_fit('["45%", "50%"]', 1);
--> error: such as "45%"
SELECT hmm_fit('["1st", "2nd", "3a", "NA", "10.0.0.1", "12:30", "7"]', 1) ->> 'family';
--> categorical

-- What no default can mend is in the report.
SELECT hmm_fit(1, i, 3 * high + z, 2) -> '$.fit.warnings' FROM noise;
--> []
SELECT hmm_fit(1, i, json_array(z, z * z, i / 2.0), 3) -> '$.fit.warnings[0]' FROM noise WHERE i < 5;
--> {"code":"few_observations","message":"5 observations are too few for 26 parameters; use more data or fewer states"}
SELECT hmm_fit(1, i, json_object('lux', high * (300 + 40 * z)), 2) -> '$.fit.warnings' FROM noise;
--> [{"code":"variance_at_floor","message":"state \"0\" in channel \"lux\" has the least variance allowed…"}]
SELECT hmm_fit(1, i, json_array(z, 2 * z), '{"states": 1, "covariance": "full"}') ->> '$.fit.warnings[0].code' FROM noise;
--> variance_at_floor
SELECT hmm_fit(1, i, z, '{"states": 3, "max_iter": 2}') ->> '$.fit.warnings[0].code' FROM noise;
--> not_converged
SELECT hmm_fit('[0,0,0,0,0,0]', '{"init": "stuck"}') -> '$.fit.warnings';
--> [{"code":"unused_state","message":"state \"1\" explains none of the data; use fewer states"}]
SELECT hmm_fit_labeled(1, i, z, i * i % 7 < 2) ->> '$.fit.warnings[0].code' FROM noise;
--> labels_disagree

-- A few labels are not outvoted by a larger pattern that has nothing to do with them.
CREATE TABLE room AS SELECT a.i, a.high busy, json_array(3 * a.high + a.z, 300 * (a.i / 40 % 4 = 1) + b.z) step FROM noise a JOIN noise b ON b.i = 1599 - a.i;
INSERT INTO hmm_save SELECT 'few', hmm_fit_labeled(1, i, step, iif(i % 53 = 0, busy, NULL)) FROM room;
SELECT avg(state = t) > 0.9 FROM hmm_steps('few', (SELECT hmm_seq(i, step) FROM room), (SELECT hmm_seq(i, busy) FROM room));
--> 1

-- Streaming finds the floor that a fit does, however the rows are shared out.
CREATE TABLE rounded AS SELECT i / 100 part, hmm_seq(i, round(6 * high + z / 4)) obs FROM noise GROUP BY part;
INSERT INTO hmm_save VALUES ('start', '{"family": "gaussian", "start": [0.5, 0.5], "transition": [[0.9, 0.1], [0.1, 0.9]],
  "emission": [{"mean": 1, "variance": 1}, {"mean": 5, "variance": 1}]}');
SELECT hmm_update('start', counts) ->> '$.emission.0.variance' FROM (SELECT hmm_counts('start', obs) counts FROM rounded GROUP BY part % 3)
UNION ALL SELECT hmm_fit(obs, '{"init": "start", "max_iter": 1}') ->> '$.emission.0.variance' FROM rounded;
--> 0.159154943091895
--> 0.159154943091895

