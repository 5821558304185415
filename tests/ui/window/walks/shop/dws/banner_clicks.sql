DROP TABLE IF EXISTS dws.banner_clicks;
CREATE TABLE dws.banner_clicks AS
SELECT banner, day, count(*) AS clicks
FROM ods.clicks
GROUP BY banner, day;
