-- The Leaderboard: the hundred best-rated players of the day.
CREATE TEMP TABLE fresh AS
WITH best AS (
    SELECT player_id, rating
    FROM dws_rating
    WHERE dt = '${date}'
    ORDER BY rating DESC, player_id
    LIMIT 100
)
SELECT s.dt, row_number() OVER (ORDER BY b.rating DESC, b.player_id) AS place, b.player_id, b.rating,
       s.matches, s.wins, round(1.0 * s.kills / max(s.deaths, 1), 2) AS kills_per_death, s.favourite
FROM dws_player_stats s
JOIN best b USING (player_id)
WHERE s.dt = '${date}';

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ads_leaderboard AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ads_leaderboard WHERE dt = '${date}';
INSERT INTO ads_leaderboard SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
