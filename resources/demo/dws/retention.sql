-- How many of each of the last eight cohorts came back, by days since sign-up.
CREATE TEMP TABLE fresh AS
WITH cohorts AS (
    SELECT dt AS cohort, count(*) AS players
    FROM dwd_player
    WHERE dt BETWEEN date('${date}', '-7 days') AND '${date}'
    GROUP BY dt
), visits AS (
    SELECT p.dt AS cohort, CAST(julianday(s.dt) - julianday(p.dt) AS INTEGER) AS age,
           count(DISTINCT s.player_id) AS returned
    FROM dwd_session s
    JOIN dwd_player p USING (player_id)
    WHERE s.dt BETWEEN date('${date}', '-7 days') AND '${date}'
    GROUP BY p.dt, s.dt
)
SELECT '${date}' AS dt, cohort, age, players, returned
FROM cohorts
JOIN visits USING (cohort);

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS dws_retention AS SELECT * FROM fresh LIMIT 0;
DELETE FROM dws_retention WHERE dt = '${date}';
INSERT INTO dws_retention SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
