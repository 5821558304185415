-- One row a real player: test accounts go, and names get one spelling.
CREATE TEMP TABLE fresh AS
SELECT dt, player_id, upper(country) AS country, channel, lower(platform) AS platform
FROM ods_account
WHERE dt BETWEEN date('${date}', '-66 days') AND '${date}' AND NOT is_test
ORDER BY player_id;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS dwd_player AS SELECT * FROM fresh LIMIT 0;
DELETE FROM dwd_player WHERE dt BETWEEN date('${date}', '-66 days') AND '${date}';
INSERT INTO dwd_player SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
