-- The Channel return report: what a sign-up costs, and how much of that has come back.
CREATE TEMP TABLE fresh AS
SELECT dt, channel, signups, round(cost / signups, 2) AS cost_each, round(revenue / nullif(cost, 0), 2) AS payback
FROM dws_channel
WHERE dt = '${date}';

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ads_channel_roi AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ads_channel_roi WHERE dt = '${date}';
INSERT INTO ads_channel_roi SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
