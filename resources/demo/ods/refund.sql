-- Refunds of the last eight days.
CREATE TEMP TABLE fresh AS
WITH days AS (
    SELECT date('${date}', -value || ' days') AS dt, CAST(julianday('${date}') AS INTEGER) - value AS day
    FROM generate_series(0, 7)
), seeded AS (
    SELECT dt, day, value AS n, (day * 1000003 + value * 15485863 + ${seed}) * 48271 % 2147483647 AS r
    FROM days, generate_series(1, ${signups} / 50)
), dice AS (
    SELECT dt, day, n, r * r % 2147483647 AS a, r * r % 2147483647 * r % 2147483647 AS b FROM seeded
)
SELECT dt, day * 100000 + a % (${signups} / 2) + 1 AS order_id,
       CASE b % 3 WHEN 0 THEN 'bought by mistake' WHEN 1 THEN 'not delivered' ELSE 'chargeback' END AS reason
FROM dice;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ods_refund AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ods_refund WHERE dt BETWEEN date('${date}', '-7 days') AND '${date}';
INSERT INTO ods_refund SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
