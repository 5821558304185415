-- Accounts opened in the last 67 days. A player's number is the day of sign-up and a count.
CREATE TEMP TABLE fresh AS
WITH days AS (
    SELECT date('${date}', -value || ' days') AS dt, CAST(julianday('${date}') AS INTEGER) - value AS day
    FROM generate_series(0, 66)
), seeded AS (
    SELECT dt, day, value AS n, (day * 1000003 + value * 104729 + ${seed}) * 48271 % 2147483647 AS r
    FROM days, generate_series(1, ${signups})
), dice AS (
    SELECT dt, day, n, r * r % 2147483647 AS a, r * r % 2147483647 * r % 2147483647 AS b FROM seeded
)
SELECT dt, day * 100000 + n AS player_id,
       CASE WHEN a % 100 < 34 THEN 'us' WHEN a % 100 < 55 THEN 'de' WHEN a % 100 < 72 THEN 'jp'
            WHEN a % 100 < 88 THEN 'br' ELSE 'gb' END AS country,
       CASE WHEN b % 100 < 45 THEN 'organic' WHEN b % 100 < 70 THEN 'video' WHEN b % 100 < 88 THEN 'search'
            ELSE 'streamer' END AS channel,
       CASE a / 100 % 5 WHEN 0 THEN 'PC' WHEN 1 THEN 'iOS' WHEN 2 THEN 'ios' ELSE 'Android' END AS platform,
       a / 1000 % 400 = 0 AS is_test
FROM dice;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ods_account AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ods_account WHERE dt BETWEEN date('${date}', '-66 days') AND '${date}';
INSERT INTO ods_account SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
