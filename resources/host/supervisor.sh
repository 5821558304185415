# shellcheck shell=sh disable=SC2154
# The one long-lived shell on a host; it follows spool.sh. The controller goes on to send calls of these functions,
# each in braces, so that a call that a broken connection cuts short is a syntax error and not a different call.
#
# Reports are single lines on standard output, which several processes can write without mixing. Logs go to
# descriptor 3, the connection's standard error, which only this process writes.
exec 3>&2 2>/dev/null

nj_give_up() {
    echo "$*"
    exit
}

nj_give_up_for_room() {
    nj_give_up TROUBLE "its spool $nj_spool is full or read-only; jobs wait until it can be written"
}

nj_expand() {
    case $1 in
        /*) printf %s "$1" ;;
        \~/*) printf %s "$HOME/${1#??}" ;;
        *) printf %s "$HOME/$1" ;;
    esac
}

nj_fence() {
    [ ! -e "$nj_root/epochs/$nj_epoch" ] || return 0
    [ -d "$nj_root/epochs" ] || nj_give_up TROUBLE "its spool $nj_spool has been removed"
    nj_give_up REFUSED "a newer controller has taken it over"
}

nj_check_host() {
    for nj_tool in setsid awk readlink df; do
        command -v "$nj_tool" >/dev/null || nj_give_up REFUSED "it has no $nj_tool; install it there"
    done
    [ -n "$nj_boot" ] || nj_give_up REFUSED "it has no /proc; hosts have to run Linux"
}

# inspect SPOOL: says whether the host could be used, and writes nothing there.
inspect() {
    nj_check_host
    nj_spool=$(nj_expand "$1")
    nj_real_root=$nj_spool
    while [ ! -e "$nj_real_root/" ] && [ ! -e "$nj_real_root" ]; do nj_real_root=${nj_real_root%/*}; done
    if [ ! -d "$nj_real_root/" ] || [ ! -w "$nj_real_root/" ]; then
        nj_give_up REFUSED "its spool $nj_spool cannot be written; set \`spool\` to a folder that can"
    fi
    sample
}

# hello SPOOL STORE EPOCH HOST MARK [ID]...: the ids are the attempts that the controller may have sent before.
hello() {
    nj_check_host
    nj_spool=$(nj_expand "$1")
    nj_root=$nj_spool/v1/$2 nj_epoch=$3 nj_host=$4 nj_mark=$5
    shift 5
    if ! nj_real_root=$(
        export LC_ALL=C
        exec 2>&1
        umask 077 && mkdir -p "$nj_root" && cd "$nj_root" && mkdir -p claims work copies epochs hosts &&
            [ -w claims ] && pwd -P
    ); then
        case $nj_real_root in *"No space left"* | *"uota exceeded"*) nj_give_up_for_room ;; esac
        nj_give_up REFUSED "its spool $nj_spool cannot be written; set \`spool\` to a folder that can"
    fi

    true >"$nj_root/epochs/$nj_epoch" || nj_give_up_for_room
    for nj_other in "$nj_root"/epochs/*; do
        if [ "${nj_other##*/}" -lt "$nj_epoch" ]; then
            rm -f "$nj_other"
        elif [ "${nj_other##*/}" -gt "$nj_epoch" ]; then
            rm -f "$nj_root/epochs/$nj_epoch"
        fi
    done
    nj_fence

    # In a spool that was wiped, a missing claim does not prove that an attempt never ran.
    if [ ! -e "$nj_root/hosts/$nj_host" ]; then
        for nj_id; do ln -s void "$nj_root/claims/$nj_id"; done
        true >"$nj_root/hosts/$nj_host"
        sync "$nj_root/hosts" "$nj_root"
    fi
    echo HELLO
}

# A copy is only trusted in the boot that wrote it, so it needs no sync.
find_copy() {
    if touch -c "$nj_root/copies/$1-$nj_boot" && [ -d "$nj_root/copies/$1-$nj_boot" ]; then
        echo "HAVE $1"
    else
        echo "LACK $1"
    fi
}

# begin_copy COPY; then folders, put and executables with relative paths; then end_copy COPY.
begin_copy() {
    nj_part=$nj_root/copies/$1.$$.part nj_whole=yes
    rm -rf "$nj_part"
    mkdir -p "$nj_part/project" || nj_whole=
}

folders() { (cd "$nj_part" && mkdir -p "$@") || nj_whole=; }

executables() { (cd "$nj_part" && chmod +x "$@") || nj_whole=; }

# put PATH TEXT [TEXT]...: appends the texts with a zero byte between each two, since no argument can hold one.
put() {
    nj_file=$nj_part/$1
    printf %s "$2" >>"$nj_file" || nj_whole=
    shift 2
    [ $# -eq 0 ] || printf '\000%s' "$@" >>"$nj_file" || nj_whole=
}

end_copy() {
    [ -z "$nj_whole" ] || [ -d "$nj_root/copies/$1-$nj_boot" ] || mv "$nj_part" "$nj_root/copies/$1-$nj_boot"
    rm -rf "$nj_part"
    [ -d "$nj_root/copies/$1-$nj_boot" ] || nj_give_up_for_room
}

# launch ID COPY TIMEOUT FOLDER ENV_FILE PATTERN FILE, then as attempt.sh. Sending it again does no harm.
launch() {
    nj_fence
    (
        nj_attempt=$1 nj_copy=$nj_root/copies/$2-$nj_boot nj_timeout=$3 nj_folder=$4 nj_env_file=$5 nj_pattern=$6
        nj_script=${7:+$nj_copy/project/$7}
        shift 7
        [ -z "$nj_env_file" ] || nj_env_file=$(nj_expand "$nj_env_file")
        setsid sh "$nj_copy/attempt.sh" run "$nj_root" "$nj_attempt" "$nj_timeout" "${nj_folder:-$nj_copy/project}" \
            "$nj_env_file" "$nj_pattern" "NIGHTJAR_FILE=$nj_script" "$@" >/dev/null
        [ -L "$nj_root/claims/$nj_attempt" ] || nj_give_up_for_room
        nj_report "$nj_attempt"
    ) </dev/null 3>&- &
}

stop() {
    nj_fence
    (if nj_stop "$1" cancel; then nj_report "$1"; else echo "SURVIVES $1"; fi) </dev/null 3>&- &
}

# Reads the result of the attempt at $nj_work, if it has one.
nj_read_result() {
    ! read -r nj_ending nj_status nj_length nj_ticks <"$nj_work.result" || return 0
    [ -L "$nj_work.spare" ] || return 1
    # shellcheck disable=SC2046
    set -- $(readlink "$nj_work.spare")
    nj_ending=$1 nj_status=$2 nj_length=$3 nj_ticks=$4
    [ $# -gt 0 ]
}

# Sets nj_seen_ticks and nj_peak for attempt $1; they are 0 if no sample has shown it.
nj_usage() {
    read -r nj_seen_ticks nj_peak <"$nj_root/work/$1.usage" || nj_seen_ticks=0 nj_peak=0
}

# Reports attempt $1 if it is over.
nj_report() {
    nj_work=$nj_root/work/$1
    if nj_read_result; then
        # What was stopped is over only once its whole group is gone.
        case $nj_ending in cancel | timeout) ! nj_lives "$1" || return 0 ;; esac
    else
        [ -L "$nj_root/claims/$1" ] && ! nj_lives "$1" || return 0
        # It may have written its result just before it went.
        if ! nj_read_result; then
            [ ! -L "$nj_work.spare" ] || return 0
            nj_status=- nj_length=- nj_ticks=-
            read -r nj_ending <"$nj_work.stop" || nj_ending=lost
        fi
    fi
    if [ -s "$nj_work.log" ]; then nj_output=output; else nj_output=silent; fi
    nj_usage "$1"
    read -r nj_waited <"$nj_work.waited" || nj_waited=-
    echo "ENDED $1 $nj_ending $nj_status $nj_length $nj_output ${nj_ticks:--} $nj_seen_ticks $nj_peak $nj_waited"
}

# sweep quick|thorough ID...: finds the ends that nobody here waits for. Only a thorough one finds the lost.
sweep() {
    nj_fence
    nj_depth=$1
    shift
    for nj_id; do
        nj_work=$nj_root/work/$nj_id
        if [ "$nj_depth" = thorough ] || [ -e "$nj_work.result" ] || [ -e "$nj_work.stop" ]; then nj_report "$nj_id"; fi
    done
    sizes SIZE "$@"
}

# sizes TAG ID...
sizes() {
    nj_tag=$1
    shift
    for nj_id; do
        shift
        if [ -s "$nj_root/work/$nj_id.log" ]; then set -- "$@" "$nj_id.log"; else echo "$nj_tag $nj_id 0"; fi
    done
    [ $# -eq 0 ] || (cd "$nj_root/work" && exec wc -c "$@") | while read -r nj_size nj_file; do
        case $nj_file in *.log) echo "$nj_tag ${nj_file%.log} $nj_size" ;; esac
    done
}

# log ID POSITION COUNT
log() {
    {
        echo "$nj_mark $1 $2"
        tail -c "+$(($2 + 1))" "$nj_root/work/$1.log" | head -c "$3"
        printf %s "$nj_mark"
    } >&3
}

# Once the store has an attempt's result and log. Its claim stays, against a launch that is still on its way.
release() {
    for nj_id; do
        shift
        set -- "$@" "$nj_id.log" "$nj_id.result" "$nj_id.spare" "$nj_id.stop" "$nj_id.usage" \
            "$nj_id.try" "$nj_id.job" "$nj_id.waited"
    done
    (cd "$nj_root/work" && exec rm -f "$@")
}

# tidy [ID]...: removes what has had its time, but nothing of the attempts that the controller still follows.
tidy() {
    # What a controller never came back for goes after 30 days. Its claim stays a week longer.
    find "$nj_root/work" -type f -mtime +29 | while read -r nj_file; do
        nj_id=${nj_file##*/}
        nj_id=${nj_id%.*}
        case " $* " in *" $nj_id "*) continue ;; esac
        if [ -L "$nj_root/claims/$nj_id" ] && nj_lives "$nj_id"; then continue; fi
        [ -n "$(find "$nj_root/work" -name "$nj_id.*" -mtime -30)" ] ||
            { touch -c -h "$nj_root/claims/$nj_id" && release "$nj_id"; }
    done
    find "$nj_root/claims" -type l -mtime +6 | while read -r nj_file; do
        case " $* " in *" ${nj_file##*/} "*) continue ;; esac
        [ -e "$nj_root/work/${nj_file##*/}.log" ] || printf '%s\000' "$nj_file"
    done | xargs -0 rm -f
    # A copy is touched in the hours before each launch, so only an attempt of that age can be using an old one.
    for nj_file in "$nj_root"/work/*.log; do
        nj_id=${nj_file##*/}
        nj_id=${nj_id%.log}
        [ ! -e "$nj_file" ] || [ -z "$(find "$nj_root/claims/$nj_id" -mtime +5)" ] || ! nj_lives "$nj_id" || return 0
    done
    find "$nj_root/copies" -mindepth 1 -maxdepth 1 -mtime +6 -exec rm -rf {} +
}

# end_all SPOOL: for a spool that is about to be removed. No controller calls it.
end_all() {
    for nj_root in "$1"/v1/*; do
        for nj_file in "$nj_root"/work/*.log; do
            nj_id=${nj_file##*/}
            [ ! -e "$nj_file" ] || [ -s "${nj_file%.log}.result" ] || nj_signal "${nj_id%.log}" KILL
        done
    done
}
