-- The day's three-a-side matches, a row for each seat.
CREATE TEMP TABLE fresh AS
WITH days AS (
    SELECT date('${date}') AS dt, CAST(julianday('${date}') AS INTEGER) AS day
), seeded AS (
    SELECT dt, day, value AS n, (day * 1000003 + value * 32452843 + ${seed}) * 48271 % 2147483647 AS r
    FROM days, generate_series(1, ${signups} * 72)
), dice AS (
    SELECT dt, day, n, r * r % 2147483647 AS a, r * r % 2147483647 * r % 2147483647 AS b FROM seeded
)
SELECT dt, day * 1000000 + (n - 1) / 6 AS match_id, (n - 1) % 2 AS team,
       (day - CAST(59 * pow(a % 1000 / 1000.0, 3) AS INTEGER)) * 100000 + b % ${signups} + 1 AS player_id,
       min(a / 1000 % 24, a / 24000 % 30) + 1 AS hero_id,
       b / 1000 % 13 + (a / 1000 % 24 % 5 = 0) AS kills,
       b / 13000 % 9 AS deaths,
       600 + (n - 1) / 6 * 7919 % 900 AS seconds
FROM dice;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ods_match AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ods_match WHERE dt = '${date}';
INSERT INTO ods_match SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
