#!/bin/sh
# Builds and runs the benchmarks, or those named: tests/bench/run.sh scanner plan. Use a machine that is otherwise idle.
set -eu
cd "$(dirname "$0")/../.."

installers/install-packages.sh build test bench
cmake --preset release --log-level=WARNING >/dev/null
cmake --build --preset release --parallel "$(nproc)" --target nightjar benchmarks

[ $# -gt 0 ] || set -- tests/bench/*/
for name; do
    name=$(basename "$name")
    printf '\n== %s\n' "$name"
    "tests/bench/$name/run.sh" "$PWD/build"
done
