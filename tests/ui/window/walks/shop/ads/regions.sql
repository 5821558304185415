DROP TABLE IF EXISTS ads.regions;
CREATE TABLE ads.regions AS
SELECT region, sum(revenue) AS revenue
FROM dws.revenue
GROUP BY region;
