#!/bin/sh
# A year of large nights in each store; it needs 4 GB under /tmp. Usage: run.sh RELEASE_BUILD_FOLDER [JOBS [NIGHTS]]
set -eu
exec "$1/tests/bin/bench_store" "${2:-10000}" "${3:-365}"
