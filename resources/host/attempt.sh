# shellcheck shell=sh disable=SC2154
# The wrapper of one attempt; it follows spool.sh. It leads a session of its own and has no stream in common with the
# connection, so it outlives both that and the controller.
#
#   run ROOT ID TIMEOUT FOLDER ENV_FILE PATTERN [NAME=VALUE]... -- COMMAND JOB [ARGUMENT]...
#   watch ROOT ID TIMEOUT
#   batch ROOT ID SUBMITTED, then as run from TIMEOUT on, each word behind a "+" since sbatch drops a lone ":"
nj_mode=$1 nj_root=$2 nj_id=$3 nj_timeout=$4
nj_work=$nj_root/work/$nj_id

if [ "$nj_mode" = watch ]; then
    sleep "$nj_timeout" && nj_stop "$nj_id" timeout
    exit
fi

if [ "$nj_mode" = batch ]; then
    nj_submitted=$4
    shift 4
    for nj_word; do
        shift
        set -- "$@" "${nj_word#+}"
    done
    [ ! -L "$nj_root/claims/$nj_id" ] || exit 1
    # Slurm signals every process of a job that it ends. Whatever the job then exits with, it has not succeeded.
    trap '[ -s "$nj_work.stop" ] || echo lost >"$nj_work.stop"' TERM
    nj_waited=$(($(date +%s%3N) - nj_submitted))
    # In the background, the job would ignore INT and QUIT unless they are set back.
    nj_plain=
    ! env --default-signal=INT true 2>/dev/null || nj_plain=--default-signal=INT,QUIT
    env $nj_plain setsid sh "$0" run "$nj_root" "$nj_id" "$@" 2>/dev/null &
    wait $!
    # The signal may reach the job before it reaches this shell.
    [ -e "$nj_work.stop" ] || sleep 0.5
    trap '' TERM
    [ ! -e "$nj_work.stop" ] || nj_signal "$nj_id" 0 || nj_signal "$nj_id" KILL
    if read -r nj_ending nj_status nj_rest <"$nj_work.result" && read -r nj_reason <"$nj_work.stop"; then
        nj_ending=$nj_reason
        echo "$nj_ending $nj_status $nj_rest" >"$nj_work.result"
    fi 2>/dev/null
    echo "$nj_waited" >"$nj_work.waited"
    # So Slurm's own records tell success from failure too.
    [ "$nj_ending" = exited ] || exit 1
    exit "$nj_status"
fi

nj_folder=$5 nj_env_file=$6 nj_pattern=$7
shift 7

# The wrapper has to outlive a signal to its group to write the result. The job starts without these traps.
trap : TERM HUP

nj_process $$ && ln -s "$nj_boot:$$:$nj_start" "$nj_root/claims/$nj_id" || exit 0
# A claim that a power cut forgot would let the attempt start again.
sync "$nj_root/claims"

nj_watchdog=
if [ -n "$nj_timeout" ]; then
    setsid sh "$0" watch "$nj_root" "$nj_id" "$nj_timeout" &
    nj_watchdog=$!
fi

nj_clock
nj_began=$nj_now
(
    [ ! -e "$nj_work.stop" ] || exit 143
    cd "$nj_folder" || exit 127
    [ -z "$nj_env_file" ] || nj_read_env_file
    # By this name, a query log tells the jobs from people.
    export PGAPPNAME="${PGAPPNAME-nightjar}"
    while [ "$1" != -- ]; do
        export "${1?}"
        shift
    done
    shift
    exec /bin/sh -c "$@"
) >>"$nj_work.log" 2>&1
nj_status=$?
nj_clock
nj_process $$

nj_ending=exited
if [ -e "$nj_work.stop" ]; then
    read -r nj_ending <"$nj_work.stop" || nj_ending=cancel
else
    # It may not have made its own group yet.
    [ -z "$nj_watchdog" ] || kill -KILL "$nj_watchdog" "-$nj_watchdog"
    if [ "$nj_status" -eq 0 ] && [ -n "$nj_pattern" ]; then
        # A pattern that grep rejects fails the job too, with grep's message in the log.
        nj_complaint=$(grep -a -E -q -e "$nj_pattern" "$nj_work.log" 2>&1)
        [ $? -eq 1 ] || nj_ending=matched
        [ -z "$nj_complaint" ] || echo "$nj_complaint" >>"$nj_work.log"
    fi
fi

# Where there is not even room for a link, the result waits.
nj_result="$nj_ending $nj_status $((nj_now - nj_began)) $nj_reaped"
until echo "$nj_result" >"$nj_work.result" || ln -s "$nj_result" "$nj_work.spare"; do
    [ -d "$nj_root/work" ] || exit
    sleep 1
done
