-- Dollars per unit of each currency, for the last eight days.
CREATE TEMP TABLE fresh AS
WITH days AS (
    SELECT date('${date}', -value || ' days') AS dt, CAST(julianday('${date}') AS INTEGER) - value AS day
    FROM generate_series(0, 7)
), seeded AS (
    SELECT dt, day, value AS n, (day * 1000003 + value * 611953 + ${seed}) * 48271 % 2147483647 AS r
    FROM days, generate_series(1, 3)
), dice AS (
    SELECT dt, day, n, r * r % 2147483647 AS a, r * r % 2147483647 * r % 2147483647 AS b FROM seeded
)
SELECT dt, CASE n WHEN 1 THEN 'USD' WHEN 2 THEN 'EUR' ELSE 'GBP' END AS currency,
       CASE n WHEN 1 THEN 1.0 WHEN 2 THEN 1.07 + a % 300 / 10000.0 ELSE 1.25 + a % 300 / 10000.0 END AS rate
FROM dice;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ods_fx_rate AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ods_fx_rate WHERE dt BETWEEN date('${date}', '-7 days') AND '${date}';
INSERT INTO ods_fx_rate SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
