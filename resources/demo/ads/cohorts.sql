-- The Retention cohorts report: the share that is back after one, three and seven days.
CREATE TEMP TABLE fresh AS
SELECT dt, cohort, players,
       round(100.0 * max(iif(age = 1, returned, NULL)) / players, 1) AS day_1,
       round(100.0 * max(iif(age = 3, returned, NULL)) / players, 1) AS day_3,
       round(100.0 * max(iif(age = 7, returned, NULL)) / players, 1) AS day_7
FROM dws_retention
WHERE dt = '${date}'
GROUP BY dt, cohort, players;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ads_cohorts AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ads_cohorts WHERE dt = '${date}';
INSERT INTO ads_cohorts SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
