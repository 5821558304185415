#!/bin/bash
# The graph's layout against Graphviz's dot on the same edges, and its frames against a plain QGraphicsView.
# Usage: run.sh BUILD_FOLDER
set -euo pipefail
export QT_QPA_PLATFORM=offscreen LC_ALL=C.UTF-8
bench="$1/tests/bin/bench_window"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

read -r ours crossings < <("$bench" 2000 "$scratch/graph.dot")
TIMEFORMAT=%U
seconds=$({ time dot -v -Tplain -o /dev/null "$scratch/graph.dot" 2>"$scratch/dot.log"; } 2>&1)
theirs=$(awk '/^mincross .* crossings/ { print $3 }' "$scratch/dot.log")
awk -v ours="$ours" -v seconds="$seconds" -v crossings="$crossings" -v theirs="$theirs" 'BEGIN {
    printf "layout of 2000 jobs: %.1f ms, %.0f times as fast as dot, with %.2f times its crossings (%d against %d)\n",
        ours, 1000 * seconds / ours, crossings / theirs, crossings, theirs
}'
read -r large _ < <("$bench" 10000 "$scratch/graph.dot")
awk -v ours="$ours" -v large="$large" 'BEGIN {
    printf "layout of 10000 jobs: %.1f ms, %.1f times as long for 5 times the jobs\n", large, large / ours
}'
"$bench" 10000
