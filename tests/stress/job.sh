#!/bin/sh
# Stands for the SQL client of every job: notes the attempt, prints a log, and meets the fate that was dealt to it.
attempt="$NIGHTJAR_DATE $NIGHTJAR_JOB $NIGHTJAR_ATTEMPT"
echo "$attempt" >>"${out:?}/ledger"
printf '%4000s\n' "$attempt"
[ ! -e "$out/fail $attempt" ] || exit 3
if [ -e "$out/hold $attempt" ]; then
    echo "$$ $NIGHTJAR_HOST" >"$out/held"
    while [ -e "$out/hold $attempt" ]; do sleep 0.02; done
fi
echo "$NIGHTJAR_DATE $NIGHTJAR_JOB" >>"$out/successes"
