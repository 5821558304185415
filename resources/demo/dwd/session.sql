-- Sessions: a login within a minute of the one before is a reconnect, and one of no length is a crash.
CREATE TEMP TABLE fresh AS
WITH logins AS (
    SELECT dt, player_id, logged_in, seconds,
           lag(logged_in) OVER (PARTITION BY dt, player_id ORDER BY logged_in, seconds) AS previous
    FROM ods_login
    WHERE dt BETWEEN date('${date}', '-7 days') AND '${date}' AND seconds > 0
)
SELECT dt, player_id, CAST(strftime('%H', logged_in) AS INTEGER) AS hour, seconds
FROM logins
WHERE previous IS NULL OR unixepoch(logged_in) - unixepoch(previous) > 60;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS dwd_session AS SELECT * FROM fresh LIMIT 0;
DELETE FROM dwd_session WHERE dt BETWEEN date('${date}', '-7 days') AND '${date}';
INSERT INTO dwd_session SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
