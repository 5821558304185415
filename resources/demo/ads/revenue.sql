-- The Revenue report: net takings, in all and for each active player.
CREATE TEMP TABLE fresh AS
SELECT dt, sum(orders) AS orders, round(sum(gross - refunds), 2) AS net,
       round(100 * sum(refunds) / sum(gross), 1) AS refund_percent,
       round(sum(gross - refunds) / (SELECT sum(active) FROM dws_dau WHERE dt = '${date}'), 3) AS per_active
FROM dws_pay_daily
WHERE dt = '${date}'
GROUP BY dt;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ads_revenue AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ads_revenue WHERE dt = '${date}';
INSERT INTO ads_revenue SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
