-- The Top spenders report: the first twenty of each country.
CREATE TEMP TABLE fresh AS
WITH ranked AS (
    SELECT dt, country, player_id, orders, usd,
           row_number() OVER (PARTITION BY country ORDER BY usd DESC, player_id) AS place
    FROM dws_payer
    WHERE dt = '${date}'
)
SELECT * FROM ranked WHERE place <= 20;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ads_top_spenders AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ads_top_spenders WHERE dt = '${date}';
INSERT INTO ads_top_spenders SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
