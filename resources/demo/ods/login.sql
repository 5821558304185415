-- Logins of the last eight days, as the game servers report them. New players come most, and weekends are busier.
CREATE TEMP TABLE fresh AS
WITH days AS (
    SELECT date('${date}', -value || ' days') AS dt, CAST(julianday('${date}') AS INTEGER) - value AS day
    FROM generate_series(0, 7)
), seeded AS (
    SELECT dt, day, value AS n, (day * 1000003 + value * 7919 + ${seed}) * 48271 % 2147483647 AS r
    FROM days, generate_series(1, ${signups} * iif(strftime('%w', dt) IN ('0', '6'), 11, 9))
), dice AS (
    SELECT dt, day, n, r * r % 2147483647 AS a, r * r % 2147483647 * r % 2147483647 AS b FROM seeded
)
SELECT dt, (day - CAST(59 * pow(a % 1000 / 1000.0, 3) AS INTEGER)) * 100000 + b % ${signups} + 1 AS player_id,
       datetime(dt, (a / 1000 % 43200 + b / 1000 % 43200) || ' seconds') AS logged_in,
       b / 7 % 50 * (b / 11 % 50) AS seconds
FROM dice;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ods_login AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ods_login WHERE dt BETWEEN date('${date}', '-7 days') AND '${date}';
INSERT INTO ods_login SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
