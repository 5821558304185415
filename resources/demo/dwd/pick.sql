-- Who played which hero in each match, and whether that side won.
CREATE TEMP TABLE fresh AS
SELECT m.dt, m.match_id, m.team, m.player_id, h.hero, h.role, m.kills, m.deaths,
       m.team = (sum(iif(m.team = 1, m.kills - m.deaths, m.deaths - m.kills)) OVER (PARTITION BY m.match_id) > 0) AS won
FROM ods_match m
JOIN ods_hero h USING (hero_id)
WHERE m.dt = '${date}';

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS dwd_pick AS SELECT * FROM fresh LIMIT 0;
DELETE FROM dwd_pick WHERE dt = '${date}';
INSERT INTO dwd_pick SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
