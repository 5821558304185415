-- How each pair of heroes does on one side.
CREATE TEMP TABLE fresh AS
SELECT a.dt, a.hero, b.hero AS partner, count(*) AS matches, sum(a.won) AS wins
FROM dwd_pick a
JOIN dwd_pick b ON b.match_id = a.match_id AND b.team = a.team AND b.hero > a.hero
WHERE a.dt = '${date}'
GROUP BY a.dt, a.hero, b.hero;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS dws_hero_pairs AS SELECT * FROM fresh LIMIT 0;
DELETE FROM dws_hero_pairs WHERE dt = '${date}';
INSERT INTO dws_hero_pairs SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
