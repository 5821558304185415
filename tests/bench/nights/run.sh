#!/bin/sh
# Usage: run.sh RELEASE_BUILD_FOLDER [NIGHTS]
set -eu
exec "$1/tests/bin/bench_nights" "${2:-1000000}"
