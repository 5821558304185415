DROP TABLE IF EXISTS ods.orders;
CREATE TABLE ods.orders AS
SELECT id, customer, amount, placed::date AS day
FROM raw.orders
WHERE placed::date <= '${date}';
