-- Takings and refunds by product.
CREATE TEMP TABLE fresh AS
SELECT dt, product, count(*) AS orders, count(DISTINCT player_id) AS payers,
       round(sum(usd), 2) AS gross, round(sum(usd * refunded), 2) AS refunds
FROM dwd_orders
WHERE dt BETWEEN date('${date}', '-7 days') AND '${date}'
GROUP BY dt, product;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS dws_pay_daily AS SELECT * FROM fresh LIMIT 0;
DELETE FROM dws_pay_daily WHERE dt BETWEEN date('${date}', '-7 days') AND '${date}';
INSERT INTO dws_pay_daily SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
