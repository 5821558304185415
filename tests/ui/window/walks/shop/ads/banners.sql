DROP TABLE IF EXISTS ads.banners;
CREATE TABLE ads.banners AS
SELECT banner, sum(clicks) AS clicks
FROM dws.banner_clicks
GROUP BY banner;
