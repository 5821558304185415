-- The Daily actives report: the day against the same day a week before, and its busiest hour.
CREATE TEMP TABLE fresh AS
WITH totals AS (
    SELECT dt, sum(active) AS active, sum(new) AS new, round(sum(seconds) / 60.0 / sum(active), 1) AS minutes_each
    FROM dws_dau
    GROUP BY dt
)
SELECT today.*, round(100.0 * today.active / earlier.active - 100, 1) AS change_percent,
       (SELECT hour FROM dws_hourly WHERE dt = today.dt ORDER BY players DESC, hour LIMIT 1) AS peak_hour
FROM totals today
JOIN totals earlier ON earlier.dt = date(today.dt, '-7 days')
WHERE today.dt = '${date}';

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ads_daily_actives AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ads_daily_actives WHERE dt = '${date}';
INSERT INTO ads_daily_actives SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
