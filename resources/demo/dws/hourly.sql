-- Players and play time in each hour.
CREATE TEMP TABLE fresh AS
SELECT dt, hour, count(DISTINCT player_id) AS players, sum(seconds) / 3600.0 AS hours_played
FROM dwd_session
WHERE dt BETWEEN date('${date}', '-7 days') AND '${date}'
GROUP BY dt, hour;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS dws_hourly AS SELECT * FROM fresh LIMIT 0;
DELETE FROM dws_hourly WHERE dt BETWEEN date('${date}', '-7 days') AND '${date}';
INSERT INTO dws_hourly SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
