#!/bin/sh
# What check-install.sh has its ordinary user do with the installed programs: terminal HOSTS, window or zsh.
set -eu
cd "$HOME"

# The demo says on which HOSTS it runs, and ends with 0 only if every job has succeeded.
terminal() {
    timeout 600 nightjar demo >demo.log 2>&1 || { cat demo.log && false; }
    grep "$1" demo.log
    tail -n 1 demo.log
}

# The window is the controller of the demo, so its store shows whether the window works.
window() {
    TMPDIR=$(mktemp -d)
    export TMPDIR
    nightjar demo &
    for _ in $(seq 300); do
        sleep 2
        kill -0 $!
        state=$(nightjar status "$TMPDIR"/nightjar-demo-*/arcade-warehouse --json 2>/dev/null |
            python3 -c 'import json, sys; print(json.load(sys.stdin)["state"])' 2>/dev/null) || continue
        case $state in succeeded | failed) break ;; esac
    done
    program=$(readlink "/proc/$!/exe")
    kill $!
    wait $!
    echo "In $program, as $(id -un), the demo's night has $state."
    [ "$state" = succeeded ] && [ "${program##*/}" = nightjar-desktop ]
}

# Presses Tab in a real zsh, after a command, an option and a value.
completion() {
    zsh -f <<'END'
zmodload zsh/zpty
zpty shell zsh -f
zpty -w shell 'autoload compinit; compinit -D; nightjar() { print -r "<$*>" }'
zpty -w shell $'nightjar doct\t. --str\t'
zpty -w shell $'nightjar import cron\t'
zpty -w shell $'nightjar plan . --pol\tfif\t'
zpty -w shell exit
shown=$(zpty -r shell)
for line in 'doctor . --strict' 'import crontab' 'plan . --policy fifo'; do
    [[ $shown == *"<$line>"* ]] || { print -r "$shown"; exit 1 }
done
print "zsh completes commands, options and values."
END
}

case $1 in
    terminal) terminal "$2" ;;
    window) if [ -n "${DISPLAY-}" ]; then window; else xvfb-run --auto-servernum sh "$0" window; fi ;;
    zsh) completion ;;
    *) exit 2 ;;
esac
