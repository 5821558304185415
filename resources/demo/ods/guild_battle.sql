-- Blows struck in guild wars, a mode that is on its way out.
CREATE TEMP TABLE fresh AS
WITH days AS (
    SELECT date('${date}') AS dt, CAST(julianday('${date}') AS INTEGER) AS day
), seeded AS (
    SELECT dt, day, value AS n, (day * 1000003 + value * 67867967 + ${seed}) * 48271 % 2147483647 AS r
    FROM days, generate_series(1, ${signups} * 50)
), dice AS (
    SELECT dt, day, n, r * r % 2147483647 AS a, r * r % 2147483647 * r % 2147483647 AS b FROM seeded
)
SELECT dt, (day - CAST(59 * pow(a % 1000 / 1000.0, 3) AS INTEGER)) * 100000 + b % ${signups} + 1 AS player_id,
       b % ${signups} % 300 + 1 AS guild_id, a / 1000 % 300 + 1 AS enemy_id, b / 1000 % 5000 AS damage
FROM dice;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ods_guild_battle AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ods_guild_battle WHERE dt = '${date}';
INSERT INTO ods_guild_battle SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
