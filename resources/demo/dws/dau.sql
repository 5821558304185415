-- Active and new players by country and platform.
CREATE TEMP TABLE fresh AS
SELECT s.dt, p.country, p.platform,
       count(DISTINCT s.player_id) AS active,
       count(DISTINCT iif(p.dt = s.dt, s.player_id, NULL)) AS new,
       count(*) AS sessions, sum(s.seconds) AS seconds
FROM dwd_session s
JOIN dwd_player p USING (player_id)
WHERE s.dt BETWEEN date('${date}', '-7 days') AND '${date}'
GROUP BY s.dt, p.country, p.platform;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS dws_dau AS SELECT * FROM fresh LIMIT 0;
DELETE FROM dws_dau WHERE dt BETWEEN date('${date}', '-7 days') AND '${date}';
INSERT INTO dws_dau SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
