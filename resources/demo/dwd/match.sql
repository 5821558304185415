-- One row a match: its winner, the margin and its league.
CREATE TEMP TABLE fresh AS
WITH scored AS (
    SELECT dt, match_id, max(seconds) AS seconds, sum(kills) AS kills,
           sum(iif(team = 1, kills - deaths, deaths - kills)) AS lead
    FROM ods_match
    WHERE dt = '${date}'
    GROUP BY dt, match_id
    HAVING count(DISTINCT player_id) = 6
)
SELECT dt, match_id, seconds, kills, lead > 0 AS winner, abs(lead) AS margin,
       CASE WHEN kills < 32 THEN 'bronze' WHEN kills < 40 THEN 'silver' WHEN kills < 48 THEN 'gold'
            WHEN kills < 55 THEN 'diamond' ELSE 'master' END AS league
FROM scored;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS dwd_match AS SELECT * FROM fresh LIMIT 0;
DELETE FROM dwd_match WHERE dt = '${date}';
INSERT INTO dwd_match SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
