#!/bin/sh
# Real runs over SSH on loopback; about seven minutes, most of it asleep. $1 is the release build's folder.
set -eu
"$1/tests/bin/bench_handoff"
"$1/tests/bin/bench_controller"
"$1/tests/bin/bench_policies"
