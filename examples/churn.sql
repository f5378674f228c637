-- Simulated customers, with their logins in each month. The month in which one cancels is their last.
CREATE TABLE months AS
WITH RECURSIVE customers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM customers WHERE n < 400)
SELECT n AS customer, key AS month, nullif(value, 'gone') AS logins, value = 'gone' AS cancelled
FROM customers, json_each(hmm_sample('{
  "family": "poisson", "ends": ["gone"], "start": {"keen": 1},
  "transition": {"keen": {"keen": 0.92, "fading": 0.07, "gone": 0.01}, "fading": {"keen": 0.1, "fading": 0.7, "gone": 0.2}},
  "emission": {"keen": {"rate": 9}, "fading": {"rate": 3}}}', 6 + n % 19, n), '$.obs');
CREATE VIEW activity AS SELECT customer, month, iif(cancelled, 'gone', logins) AS seen FROM months;

SELECT hmm_init();
--> 4
INSERT INTO hmm_save (name, model)
SELECT 'churn', hmm_fit(customer, month, seen, '{"states": ["fading", "keen"], "family": "poisson", "ends": ["gone"]}')
FROM activity;

-- The chance of cancelling within six months, from each state.
SELECT state, round(prob, 2) FROM hmm_reach('churn', 'gone', 6);
--> fading|0.61
--> keen|0.18
--> gone|1.0

-- A customer's own chance weighs those by where they are now.
CREATE TABLE risks AS
SELECT customer, sum(now.value * reach.prob) AS risk
FROM (SELECT customer, hmm_filter('churn', hmm_seq(month, seen)) AS filter FROM activity GROUP BY customer)
JOIN json_each(filter, '$.probs') now JOIN hmm_reach('churn', 'gone', 6) reach ON reach.state = now.key
WHERE filter ->> 'state' <> 'gone'
GROUP BY customer;

-- How many are left, how many of them will probably go, and how many are likelier to go than not.
SELECT count(*), round(sum(risk)), sum(risk > 0.5) FROM risks;
--> 224|63.0|43
