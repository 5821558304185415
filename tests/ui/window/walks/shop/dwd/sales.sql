DROP TABLE IF EXISTS dwd.sales;
CREATE TABLE dwd.sales AS
SELECT o.day, o.customer, c.region, o.amount
FROM ods.orders o
JOIN ods.customers c ON c.id = o.customer;
