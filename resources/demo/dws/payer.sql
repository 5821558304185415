-- What each payer spent in the last eight days.
CREATE TEMP TABLE fresh AS
SELECT '${date}' AS dt, o.player_id, p.country, count(*) AS orders, round(sum(o.usd), 2) AS usd, max(o.dt) AS last_paid
FROM dwd_orders o
JOIN dwd_player p USING (player_id)
WHERE o.dt BETWEEN date('${date}', '-7 days') AND '${date}' AND NOT o.refunded
GROUP BY o.player_id, p.country;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS dws_payer AS SELECT * FROM fresh LIMIT 0;
DELETE FROM dws_payer WHERE dt = '${date}';
INSERT INTO dws_payer SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
