DROP TABLE IF EXISTS ads.churn;
CREATE TABLE ads.churn AS
SELECT customer, spent
FROM dws.customer_value
WHERE last_day < '${date}'::date - 90;
