-- What each of 60 campaigns cost on each of the last eight days, as the networks bill it.
CREATE TEMP TABLE fresh AS
WITH days AS (
    SELECT date('${date}', -value || ' days') AS dt, CAST(julianday('${date}') AS INTEGER) - value AS day
    FROM generate_series(0, 7)
), seeded AS (
    SELECT dt, day, value AS n, (day * 1000003 + value * 1299709 + ${seed}) * 48271 % 2147483647 AS r
    FROM days, generate_series(1, 60)
), dice AS (
    SELECT dt, day, n, r * r % 2147483647 AS a, r * r % 2147483647 * r % 2147483647 AS b FROM seeded
)
SELECT dt, n AS campaign_id,
       CASE n % 3 WHEN 0 THEN 'Video' WHEN 1 THEN 'Search' ELSE 'Streamer' END AS network,
       iif(n % 4 = 0, 'EUR', 'USD') AS currency,
       ${signups} * (20 + a % 60) / 100 AS cents,
       ${signups} * (10 + b % 30) / 100 AS clicks
FROM dice;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ods_ad_spend AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ods_ad_spend WHERE dt BETWEEN date('${date}', '-7 days') AND '${date}';
INSERT INTO ods_ad_spend SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
