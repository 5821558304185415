-- The Level funnel report: where players get stuck.
CREATE TEMP TABLE fresh AS
SELECT dt, level, players, round(100.0 * passers / players, 1) AS pass_percent,
       lag(players) OVER (ORDER BY level) - players AS lost
FROM dws_level_stats
WHERE dt = '${date}';

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ads_level_funnel AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ads_level_funnel WHERE dt = '${date}';
INSERT INTO ads_level_funnel SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
