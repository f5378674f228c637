-- A simulated kettle, metered every 15 minutes for 20 weeks. It is likeliest to come on at 06:00 UTC.
-- The meter is down for 31 hours in each week, so that its rows resume at another time of day than they stopped.
CREATE TABLE meter AS
SELECT datetime(unixepoch('2024-01-01') + (value ->> 't'), 'unixepoch') AS at, round(value ->> 'value', 2) AS kw
FROM json_each(hmm_sample('{
  "family": "gaussian", "step": "15m", "cycle": "1d", "start": [1, 0], "transition": [[0.97, 0.03], [0.3, 0.7]],
  "cycle_coef": {"0": {"1": {"sin 1d": 2}}},
  "emission": [{"mean": 0.3, "variance": 0.01}, {"mean": 2, "variance": 0.1}]}', 20 * 7 * 96, 1), '$.obs')
WHERE key % (7 * 96) >= 31 * 4;

-- The time of day comes from the column of times, and moves on during the outages.
SELECT hmm_init();
--> 4
INSERT INTO hmm_save (name, model)
SELECT 'kettle', hmm_fit(1, at, kw, '{"states": ["off", "on"], "step": "15m", "cycle": "1d"}') FROM meter;
SELECT channel, round(abs(value)) FROM hmm_estimates('kettle') WHERE parameter = 'cycle_coef' AND state = 'off';
--> sin 1d|2.0
--> cos 1d|0.0

-- A lower BIC shows that the cycle earns its parameters.
SELECT hmm_model('kettle') ->> '$.fit.bic' < hmm_fit(1, at, kw, '{"states": 2, "step": "15m"}') ->> '$.fit.bic' FROM meter;
--> 1

-- The power to expect by the hour, on a day long after the last row.
WITH ahead(times) AS (SELECT json_array('2025-01-01 07:00', '2025-01-01 13:00', '2025-01-01 19:00'))
SELECT times ->> f.key, round(f.value ->> '$.obs.mean', 1)
FROM ahead, json_each(hmm_forecast('kettle', (SELECT hmm_seq(at, json_object('t', at, 'value', kw)) FROM meter), times)) f;
--> 2025-01-01 07:00|0.9
--> 2025-01-01 13:00|0.4
--> 2025-01-01 19:00|0.3
