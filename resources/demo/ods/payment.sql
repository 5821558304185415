-- Payments of the last eight days, in the store's currency. Each comes from one of that day's logins.
CREATE TEMP TABLE fresh AS
WITH days AS (
    SELECT date('${date}', -value || ' days') AS dt, CAST(julianday('${date}') AS INTEGER) - value AS day
    FROM generate_series(0, 7)
), seeded AS (
    SELECT dt, day, value AS n, (day * 1000003 + value * 7919 + ${seed}) * 48271 % 2147483647 AS r
    FROM days, generate_series(1, ${signups} / 2)
), dice AS (
    SELECT dt, day, n, r * r % 2147483647 AS a, r * r % 2147483647 * r % 2147483647 AS b FROM seeded
)
SELECT dt, day * 100000 + n AS order_id,
       (day - CAST(59 * pow(a % 1000 / 1000.0, 3) AS INTEGER)) * 100000 + b % ${signups} + 1 AS player_id,
       CASE WHEN a / 1000 % 100 < 60 THEN 'gems' WHEN a / 1000 % 100 < 85 THEN 'skin' ELSE 'season pass' END AS product,
       CASE b / 1000 % 3 WHEN 0 THEN 'USD' WHEN 1 THEN 'EUR' ELSE 'GBP' END AS currency,
       CASE WHEN a / 1000 % 100 < 60 THEN 99 WHEN a / 1000 % 100 < 85 THEN 499 ELSE 1499 END AS cents,
       iif(b / 100 % 25 = 0, 'declined', 'paid') AS status
FROM dice;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ods_payment AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ods_payment WHERE dt BETWEEN date('${date}', '-7 days') AND '${date}';
INSERT INTO ods_payment SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
