-- For each channel: what the last eight days' sign-ups cost, and what they have paid.
CREATE TEMP TABLE fresh AS
WITH takings AS (
    SELECT player_id, sum(usd) AS usd
    FROM dwd_orders
    WHERE dt BETWEEN date('${date}', '-7 days') AND '${date}' AND NOT refunded
    GROUP BY player_id
), costs AS (
    SELECT channel, sum(usd) AS usd
    FROM dwd_campaign
    WHERE dt BETWEEN date('${date}', '-7 days') AND '${date}'
    GROUP BY channel
)
SELECT '${date}' AS dt, p.channel, count(*) AS signups,
       round(total(t.usd), 2) AS revenue, round(coalesce(max(c.usd), 0), 2) AS cost
FROM dwd_player p
LEFT JOIN takings t USING (player_id)
LEFT JOIN costs c USING (channel)
WHERE p.dt BETWEEN date('${date}', '-7 days') AND '${date}'
GROUP BY p.channel;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS dws_channel AS SELECT * FROM fresh LIMIT 0;
DELETE FROM dws_channel WHERE dt = '${date}';
INSERT INTO dws_channel SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
