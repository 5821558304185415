-- Players, passes and tries at each level.
CREATE TEMP TABLE fresh AS
SELECT dt, level, count(DISTINCT player_id) AS players, count(DISTINCT iif(passed, player_id, NULL)) AS passers,
       count(*) AS tries, max(try) AS most_tries, round(avg(seconds)) AS mean_seconds
FROM dwd_level_play
WHERE dt = '${date}'
GROUP BY dt, level;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS dws_level_stats AS SELECT * FROM fresh LIMIT 0;
DELETE FROM dws_level_stats WHERE dt = '${date}';
INSERT INTO dws_level_stats SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
