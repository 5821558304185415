DROP TABLE IF EXISTS ads.daily_revenue;
CREATE TABLE ads.daily_revenue AS
SELECT day, sum(revenue) AS revenue
FROM dws.revenue
GROUP BY day;
