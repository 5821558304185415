DROP TABLE IF EXISTS dws.revenue;
CREATE TABLE dws.revenue AS
SELECT day, region, sum(amount) AS revenue
FROM dwd.sales
GROUP BY day, region;
