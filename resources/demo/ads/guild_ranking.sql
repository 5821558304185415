-- The Guild ranking report.
CREATE TEMP TABLE fresh AS
SELECT dt, rank() OVER (ORDER BY damage DESC) AS place, guild_id, fighters, damage
FROM dws_guild_daily
WHERE dt = '${date}';

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ads_guild_ranking AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ads_guild_ranking WHERE dt = '${date}';
INSERT INTO ads_guild_ranking SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
