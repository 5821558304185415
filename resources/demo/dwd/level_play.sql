-- Tries at each level, numbered for each player, and whether they passed.
CREATE TEMP TABLE fresh AS
SELECT dt, player_id, level, seconds,
       score >= iif(level % 10 = 0, 70, 15 + level / 2) AS passed,
       row_number() OVER (PARTITION BY player_id, level ORDER BY score, seconds) AS try
FROM ods_level_event
WHERE dt = '${date}';

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS dwd_level_play AS SELECT * FROM fresh LIMIT 0;
DELETE FROM dwd_level_play WHERE dt = '${date}';
INSERT INTO dwd_level_play SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
