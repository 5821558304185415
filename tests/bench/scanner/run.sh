#!/bin/sh
# The SQL scanner against libpg_query, on one core. $1 is the release build folder.
exec "$1/tests/bin/bench_scanner"
