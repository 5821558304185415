#!/bin/sh
# Ranks a large CSV log against sqlite3, and times a PostgreSQL log: run.sh BUILD [ROWS]
set -eu
exec python3 "$(dirname "$0")/measure.py" "$1/bin/nightjar" "${2:-10000000}"
