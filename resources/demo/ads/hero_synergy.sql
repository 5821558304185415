-- The Hero synergy report: the fifty pairs that win most.
CREATE TEMP TABLE fresh AS
SELECT dt, hero, partner, matches, round(100.0 * wins / matches, 1) AS win_percent
FROM dws_hero_pairs
WHERE dt = '${date}'
ORDER BY win_percent DESC, hero, partner
LIMIT 50;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ads_hero_synergy AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ads_hero_synergy WHERE dt = '${date}';
INSERT INTO ads_hero_synergy SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
