-- Matches in each league, with their median length and how many were close.
CREATE TEMP TABLE fresh AS
WITH ranked AS (
    SELECT dt, league, seconds, margin, ntile(2) OVER (PARTITION BY league ORDER BY seconds) AS half
    FROM dwd_match
    WHERE dt = '${date}'
)
SELECT dt, league, count(*) AS matches, max(iif(half = 1, seconds, NULL)) AS median_seconds, sum(margin <= 3) AS close
FROM ranked
GROUP BY dt, league;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS dws_league_stats AS SELECT * FROM fresh LIMIT 0;
DELETE FROM dws_league_stats WHERE dt = '${date}';
INSERT INTO dws_league_stats SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
