#!/bin/bash
# The graph's layout against Graphviz's dot on the same edges, and the window's frames against a plain QGraphicsView.
# Usage: run.sh BUILD_FOLDER
set -euo pipefail
export QT_QPA_PLATFORM=offscreen LC_ALL=C.UTF-8 DBUS_SESSION_BUS_ADDRESS=disabled:
bench="$1/tests/bin/bench_window"
here=$(dirname "$(realpath "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The acceptance checks are kept beside the repository, and not everywhere.
warehouse=$here/../../../../shared/checks/warehouse.py
for jobs in 2000 10000; do
    if [ -f "$warehouse" ]; then
        python3 -B "$warehouse" --sql --jobs "$jobs" "$scratch/$jobs"
    else
        python3 -B "$here/../graph/generate.py" "$scratch/$jobs" "$jobs"
        printf '\n[runners]\nsql = "true"\n' >>"$scratch/$jobs/nightjar.toml"
    fi
done
# One host stands in for the warehouse's dozens, whose copies of the scripts would all land on this machine.
awk '/^\[/ { keep = $0 !~ /^\[hosts\./ } keep' "$scratch/10000/nightjar.toml" >"$scratch/settings"
printf '\n[hosts.here]\nslots = 4\nmax_cpu = 100\n' | cat "$scratch/settings" - >"$scratch/10000/nightjar.toml"

read -r ours crossings drawn < <("$bench" "$scratch/2000" "$scratch/graph.dot")
TIMEFORMAT=%U
seconds=$({ time dot -v -Tplain -o /dev/null "$scratch/graph.dot" 2>"$scratch/dot.log"; } 2>&1)
theirs=$(awk '/^mincross .* crossings/ { print $3 }' "$scratch/dot.log")
awk -v ours="$ours" -v seconds="$seconds" -v crossings="$crossings" -v drawn="$drawn" -v theirs="$theirs" 'BEGIN {
    printf "layout of 2000 jobs: %.1f ms, %.0f times as fast as dot\n", ours, 1000 * seconds / ours
    printf "%.2f times its crossings (%d against %d); %d as drawn, with shared lanes\n",
        crossings / theirs, crossings, theirs, drawn
}'
"$bench" "$scratch/10000"
