DROP TABLE IF EXISTS ods.customers;
CREATE TABLE ods.customers AS
SELECT DISTINCT ON (id) id, region
FROM raw.customers;
