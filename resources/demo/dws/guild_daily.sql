-- Each guild's fighters, enemies and damage.
CREATE TEMP TABLE fresh AS
SELECT dt, guild_id, count(DISTINCT player_id) AS fighters, count(DISTINCT enemy_id) AS enemies, sum(damage) AS damage
FROM dwd_guild_war
WHERE dt = '${date}'
GROUP BY dt, guild_id;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS dws_guild_daily AS SELECT * FROM fresh LIMIT 0;
DELETE FROM dws_guild_daily WHERE dt = '${date}';
INSERT INTO dws_guild_daily SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
