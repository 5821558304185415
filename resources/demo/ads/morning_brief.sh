#!/bin/sh
# Puts the day's headline figures into one sentence, keeps it, and prints it.
set -eu

sqlite3 -bail -cmd '.timeout 600000' "${database:?}" <<SQL
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ads_morning_brief (dt TEXT, brief TEXT);
DELETE FROM ads_morning_brief WHERE dt = '$NIGHTJAR_DATE';
INSERT INTO ads_morning_brief
SELECT a.dt, printf('%,d players (%+.1f%% on last week) spent %,d dollars; %.0f%% of the newest came back.',
                    a.active, a.change_percent, r.net, c.day_1)
FROM ads_daily_actives a
JOIN ads_revenue r ON r.dt = a.dt
JOIN ads_cohorts c ON c.dt = a.dt AND c.cohort = date(a.dt, '-1 day')
WHERE a.dt = '$NIGHTJAR_DATE';
COMMIT;

SELECT brief FROM ads_morning_brief WHERE dt = '$NIGHTJAR_DATE';
SQL
