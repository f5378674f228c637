-- A simulated trial. Each patient has a treatment, the years for which they were followed, and whether they then died.
CREATE TABLE patients AS
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 1000)
SELECT n AS id, n % 2 AS treated, last ->> 't' AS years, last ->> 'value' = 'dead' AS died
FROM (SELECT n, hmm_sample(json_set('{"ends": ["dead"], "start": {"alive": 1}, "emission": {"alive": {"alive": 1}}}',
  '$.rates.alive.dead', iif(n % 2, 0.1, 0.2)), json_array(0, 2 + n % 7), n) -> '$.obs[#-1]' AS last FROM numbers);

-- Each is a sequence of two rows. A last row that is not a death says only that the patient lived so long.
CREATE VIEW follow_up AS
SELECT id, 0 AS years, 'alive' AS status, treated FROM patients
UNION ALL SELECT id, years, iif(died, 'dead', 'alive'), treated FROM patients;

SELECT hmm_init();
--> 4
INSERT INTO hmm_save (name, model)
SELECT 'trial', hmm_fit(id, years, status, treated,
  '{"observed": true, "ends": ["dead"], "time": "continuous", "transition_on": "treated", "std_errors": true}')
FROM follow_up;

-- The hazard ratio of the treatment, with its 95% interval. The simulation had 0.5.
SELECT round(exp(value), 2), round(exp(low), 2), round(exp(high), 2) FROM hmm_estimates('trial')
WHERE parameter = 'transition_coef';
--> 0.52|0.44|0.63

-- The chance of living five years, and the years to be expected, without the treatment and with it.
SELECT column1, round(1 - soon.prob, 2), round(ever.mean_time, 1)
FROM (VALUES (0), (1)), hmm_reach(hmm_at('trial', json_object('treated', column1)), 'dead', 5) soon
JOIN hmm_reach(hmm_at('trial', json_object('treated', column1)), 'dead') ever USING (state)
WHERE state = 'alive';
--> 0|0.4|5.4
--> 1|0.62|10.4
