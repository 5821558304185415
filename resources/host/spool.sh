# shellcheck shell=sh disable=SC2034
# What the supervisor and each attempt's wrapper both know about a spool. Under $nj_root:
#
#   claims/ID       a link to "boot:pid:start time" of the wrapper, or to "void". Whoever makes it owns the attempt.
#   work/ID.log     the job's output
#   work/ID.stop    why it is being stopped
#   work/ID.result  "ending status length ticks", which counts only once its newline is there
#   work/ID.spare   on a full disk, a link to that text: a short link takes no block
#   work/ID.usage   "ticks KiB", the most CPU time and memory that samples have shown
#
# Names start with nj_ so that none overwrites a variable that the login exports.
: "${nj_root=}" "${nj_env_file=}"
read -r nj_boot </proc/sys/kernel/random/boot_id

# Sets nj_state, nj_start and nj_reaped (its ended children's CPU ticks) for process $1. Its name may hold anything,
# so fields count from the last parenthesis.
nj_process() {
    { read -r nj_stat <"/proc/$1/stat"; } 2>/dev/null || return 1
    # shellcheck disable=SC2086
    set -- ${nj_stat##*) }
    nj_state=$1 nj_reaped=$((${14} + ${15})) nj_start=${20}
}

# Whether a process of the claimed attempt $1 is alive; if so, nj_group is its process group.
nj_lives() {
    nj_claim=$(readlink "$nj_root/claims/$1")
    # A readlink that could not even be started says nothing about the job.
    [ -n "$nj_claim" ] || { nj_group=; return 0; }
    [ "${nj_claim%%:*}" = "$nj_boot" ] || return 1
    nj_group=${nj_claim#*:}
    nj_group=${nj_group%:*}
    if nj_process "$nj_group"; then
        # A number is not given out again while its group has a member.
        [ "$nj_start" = "${nj_claim##*:}" ] || return 1
        [ "$nj_state" = Z ] || return 0
    fi
    # `kill -0` would count zombies, which stay for ever where nothing reaps them.
    cat /proc/[0-9]*/stat 2>/dev/null | awk -v group="$nj_group" '
        { sub(/.*\) /, "") }
        $3 == group && $1 != "Z" { alive = 1 }
        END { exit (alive || NR == 0) ? 0 : 3 }'
    [ $? -ne 3 ]
}

# Sets nj_now to hundredths of a second since the boot, which no change of the clock moves.
nj_clock() {
    read -r nj_now _ </proc/uptime
    nj_now=$((${nj_now%.*} * 100 + 1${nj_now#*.} - 100))
}

# Sends the signal $2 to attempt $1's group, and waits up to ten seconds for the group to be gone.
nj_signal() {
    nj_lives "$1" || return 0
    [ -z "$nj_group" ] || kill "-$2" "-$nj_group" 2>/dev/null
    nj_clock
    nj_until=$((nj_now + 1000))
    while nj_lives "$1"; do
        nj_clock
        [ "$nj_now" -lt "$nj_until" ] || return 1
        sleep 0.2
    done
}

# Ends attempt $1 for the reason $2: voids it if nobody has claimed it, else TERM, and then KILL.
nj_stop() {
    [ ! -s "$nj_root/work/$1.result" ] || [ -e "$nj_root/work/$1.stop" ] || return 0
    [ -s "$nj_root/work/$1.stop" ] || echo "$2" >"$nj_root/work/$1.stop"
    ln -s void "$nj_root/claims/$1" 2>/dev/null || nj_signal "$1" TERM || nj_signal "$1" KILL
}

# Exports what $nj_env_file sets, or ends the shell. Sourced as it is, the file would pass the marks of an
# editor on Windows into the names and values.
nj_read_env_file() {
    nj_return=$(printf '\r') nj_bom=$(printf '\357\273\277') nj_first=
    read -r nj_first 2>/dev/null <"$nj_env_file"
    case $nj_first in "$(printf '\377\376')"* | "$(printf '\376\377')"*)
        echo "nightjar: the env_file $nj_env_file is UTF-16, which no shell reads; save it as UTF-8"
        exit 127
        ;;
    esac
    if LC_ALL=C grep -q -s -e "$nj_return\$" -e "^$nj_bom" "$nj_env_file"; then
        nj_text=$(LC_ALL=C sed -e "s/$nj_return\$//" -e "s/^$nj_bom//" "$nj_env_file") || exit 127
        set -a
        eval "$nj_text"
    else
        set -a
        # shellcheck disable=SC1090
        . "$nj_env_file"
    fi
    set +a
}
