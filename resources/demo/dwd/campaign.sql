-- Advertising in dollars, under the channel names that accounts carry.
CREATE TEMP TABLE fresh AS
SELECT s.dt, s.campaign_id, lower(s.network) AS channel, round(s.cents * f.rate / 100, 2) AS usd, s.clicks
FROM ods_ad_spend s
JOIN ods_fx_rate f ON f.dt = s.dt AND f.currency = s.currency
WHERE s.dt BETWEEN date('${date}', '-7 days') AND '${date}';

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS dwd_campaign AS SELECT * FROM fresh LIMIT 0;
DELETE FROM dwd_campaign WHERE dt BETWEEN date('${date}', '-7 days') AND '${date}';
INSERT INTO dwd_campaign SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
