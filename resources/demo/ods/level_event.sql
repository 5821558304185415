-- Each try at a level of the campaign. Every tenth level is a boss, and harder.
CREATE TEMP TABLE fresh AS
WITH days AS (
    SELECT date('${date}') AS dt, CAST(julianday('${date}') AS INTEGER) AS day
), seeded AS (
    SELECT dt, day, value AS n, (day * 1000003 + value * 49979687 + ${seed}) * 48271 % 2147483647 AS r
    FROM days, generate_series(1, ${signups} * 50)
), dice AS (
    SELECT dt, day, n, r * r % 2147483647 AS a, r * r % 2147483647 * r % 2147483647 AS b FROM seeded
)
SELECT dt, (day - CAST(59 * pow(a % 1000 / 1000.0, 3) AS INTEGER)) * 100000 + b % ${signups} + 1 AS player_id,
       1 + CAST(40 * pow(b / 1000 % 1000 / 1000.0, 2) AS INTEGER) AS level,
       a / 1000 % 100 AS score,
       20 + a / 100000 % 240 AS seconds
FROM dice;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ods_level_event AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ods_level_event WHERE dt = '${date}';
INSERT INTO ods_level_event SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
