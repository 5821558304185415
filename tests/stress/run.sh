#!/bin/sh
# Builds the programs, and runs nights with mishaps under `serve` with the window open: run.sh [--nights N] [--seed S]
set -eu
cd "$(dirname "$0")/../.."

installers/install-packages.sh build test bench
cmake --preset release --log-level=WARNING >/dev/null
cmake --build --preset release --parallel "$(nproc)" --target nightjar nightjar-desktop
exec xvfb-run --auto-servernum --server-args="-screen 0 1600x1000x24 -nolisten tcp" \
    python3 -B tests/stress/nights.py build "$@"
