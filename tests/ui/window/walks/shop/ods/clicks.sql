DROP TABLE IF EXISTS ods.clicks;
CREATE TABLE ods.clicks AS
SELECT customer, banner, seen::date AS day
FROM raw.clicks;
