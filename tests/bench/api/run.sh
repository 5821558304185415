#!/bin/sh
# The rate of a cached result, and what that load does to a run's hand-offs: run.sh BUILD [SECONDS] [JOBS] [ROUNDS]
set -eu
exec python3 "$(dirname "$0")/measure.py" "$1" "${2:-4}" "${3:-150}" "${4:-3}"
