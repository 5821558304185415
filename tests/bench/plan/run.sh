#!/bin/sh
# Usage: run.sh RELEASE_BUILD_FOLDER
set -eu
build=${1:?give the release build folder}
cmake --build "$build" --target bench_plan >/dev/null
"$build/tests/bin/bench_plan"
