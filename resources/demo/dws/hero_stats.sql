-- Picks and wins of each hero in each league.
CREATE TEMP TABLE fresh AS
SELECT p.dt, p.hero, p.role, m.league, count(*) AS picks, sum(p.won) AS wins, count(DISTINCT p.player_id) AS players
FROM dwd_pick p
JOIN dwd_match m USING (match_id)
WHERE p.dt = '${date}'
GROUP BY p.dt, p.hero, p.role, m.league;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS dws_hero_stats AS SELECT * FROM fresh LIMIT 0;
DELETE FROM dws_hero_stats WHERE dt = '${date}';
INSERT INTO dws_hero_stats SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
