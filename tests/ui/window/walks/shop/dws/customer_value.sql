DROP TABLE IF EXISTS dws.customer_value;
CREATE TABLE dws.customer_value AS
SELECT customer, sum(amount) AS spent, max(day) AS last_day
FROM dwd.sales
GROUP BY customer;
