-- Paid orders in dollars, with what was refunded.
CREATE TEMP TABLE fresh AS
SELECT p.dt, p.order_id, p.player_id, p.product,
       round(p.cents * f.rate / 100, 2) AS usd,
       p.order_id IN (SELECT order_id FROM ods_refund) AS refunded
FROM ods_payment p
JOIN ods_fx_rate f ON f.dt = p.dt AND f.currency = p.currency
WHERE p.dt BETWEEN date('${date}', '-7 days') AND '${date}' AND p.status = 'paid';

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS dwd_orders AS SELECT * FROM fresh LIMIT 0;
DELETE FROM dwd_orders WHERE dt BETWEEN date('${date}', '-7 days') AND '${date}';
INSERT INTO dwd_orders SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
