-- Blows in guild wars, without friendly fire, and each one's share of its war.
CREATE TEMP TABLE fresh AS
SELECT dt, guild_id, enemy_id, player_id, damage,
       round(1.0 * damage / sum(damage) OVER (PARTITION BY guild_id, enemy_id), 4) AS share
FROM ods_guild_battle
WHERE dt = '${date}' AND guild_id <> enemy_id AND damage > 0;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS dwd_guild_war AS SELECT * FROM fresh LIMIT 0;
DELETE FROM dwd_guild_war WHERE dt = '${date}';
INSERT INTO dwd_guild_war SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
