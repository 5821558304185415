-- The Hero balance report: heroes whose share of wins strays from a half.
CREATE TEMP TABLE fresh AS
SELECT dt, hero, role, sum(picks) AS picks, round(100.0 * sum(wins) / sum(picks), 1) AS win_percent,
       CASE WHEN sum(wins) > 0.52 * sum(picks) THEN 'too strong'
            WHEN sum(wins) < 0.48 * sum(picks) THEN 'too weak' ELSE 'fair' END AS verdict
FROM dws_hero_stats
WHERE dt = '${date}'
GROUP BY dt, hero, role;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ads_hero_balance AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ads_hero_balance WHERE dt = '${date}';
INSERT INTO ads_hero_balance SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
