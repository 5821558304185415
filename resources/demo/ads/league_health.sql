-- The League health report: each league's share of the matches, and how even they are.
CREATE TEMP TABLE fresh AS
SELECT dt, league, matches, round(100.0 * matches / sum(matches) OVER (), 1) AS share_percent,
       round(median_seconds / 60.0, 1) AS median_minutes, round(100.0 * close / matches, 1) AS close_percent
FROM dws_league_stats
WHERE dt = '${date}';

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ads_league_health AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ads_league_health WHERE dt = '${date}';
INSERT INTO ads_league_health SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
