-- Each player's day in the arena, with the hero played most.
CREATE TEMP TABLE fresh AS
WITH by_hero AS (
    SELECT dt, player_id, hero, count(*) AS matches, sum(won) AS wins, sum(kills) AS kills, sum(deaths) AS deaths,
           row_number() OVER (PARTITION BY player_id ORDER BY count(*) DESC, hero) AS place
    FROM dwd_pick
    WHERE dt = '${date}'
    GROUP BY dt, player_id, hero
)
SELECT dt, player_id, sum(matches) AS matches, sum(wins) AS wins, sum(kills) AS kills, sum(deaths) AS deaths,
       max(iif(place = 1, hero, NULL)) AS favourite
FROM by_hero
GROUP BY dt, player_id;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS dws_player_stats AS SELECT * FROM fresh LIMIT 0;
DELETE FROM dws_player_stats WHERE dt = '${date}';
INSERT INTO dws_player_stats SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
