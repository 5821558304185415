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

# hello SPOOL STORE EPOCH HOST MARK [ID]...: the ids are the attempts that the controller may have sent before.
hello() {
    for nj_tool in setsid awk readlink; do
        command -v "$nj_tool" >/dev/null || nj_give_up REFUSED "it has no $nj_tool; install it there"
    done
    [ -n "$nj_boot" ] || nj_give_up REFUSED "it has no /proc; hosts have to run Linux"
    nj_spool=$(nj_expand "$1")
    nj_root=$nj_spool/v1/$2 nj_epoch=$3 nj_host=$4 nj_mark=$5
    shift 5
    (umask 077 && mkdir -p "$nj_root" && cd "$nj_root" && mkdir -p claims work copies epochs hosts && [ -w claims ]) ||
        nj_give_up REFUSED "its spool $nj_spool cannot be written; set \`spool\` to a folder that can"

    true >"$nj_root/epochs/$nj_epoch" || nj_give_up TROUBLE "its spool $nj_spool is full"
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
    [ -d "$nj_root/copies/$1-$nj_boot" ] || nj_give_up TROUBLE "the scripts cannot be copied to $nj_spool; is it full?"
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
        [ -L "$nj_root/claims/$nj_attempt" ] || nj_give_up TROUBLE "a job cannot be started in $nj_spool; is it full?"
        nj_report "$nj_attempt"
    ) </dev/null 3>&- &
}

stop() {
    nj_fence
    (if nj_stop "$1" cancel; then nj_report "$1"; else echo "SURVIVES $1"; fi) </dev/null 3>&- &
}

# Reports attempt $1 if it is over.
nj_report() {
    nj_work=$nj_root/work/$1
    if read -r nj_ending nj_status nj_length <"$nj_work.result"; then
        # What was stopped is over only once its whole group is gone.
        case $nj_ending in cancel | timeout) ! nj_lives "$1" || return 0 ;; esac
    else
        [ -L "$nj_root/claims/$1" ] && ! nj_lives "$1" || return 0
        # It may have written its result just before it went.
        if ! read -r nj_ending nj_status nj_length <"$nj_work.result"; then
            nj_status=- nj_length=-
            read -r nj_ending <"$nj_work.stop" || nj_ending=lost
        fi
    fi
    if [ -s "$nj_work.log" ]; then nj_output=output; else nj_output=silent; fi
    echo "ENDED $1 $nj_ending $nj_status $nj_length $nj_output"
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
        set -- "$@" "$nj_id.log" "$nj_id.result" "$nj_id.stop"
    done
    (cd "$nj_root/work" && exec rm -f "$@")
}

# Removes claims and copies after a week. An attempt with a log is not released yet, and may still use any copy.
tidy() {
    find "$nj_root/claims" -type l -mtime +7 | while read -r nj_file; do
        [ -e "$nj_root/work/${nj_file##*/}.log" ] || printf '%s\000' "$nj_file"
    done | xargs -0 rm -f
    for nj_file in "$nj_root"/work/*.log; do
        nj_id=${nj_file##*/}
        [ ! -e "$nj_file" ] || ! nj_lives "${nj_id%.log}" || return 0
    done
    find "$nj_root/copies" -mindepth 1 -maxdepth 1 -mtime +7 -exec rm -rf {} +
}

sample() {
    # The shell remembers each background job until it has been listed.
    jobs >/dev/null
    df -Pk "$nj_root" | awk -v disk="0 0" '
        FILENAME == "/proc/stat" {
            if ($1 == "cpu") ticks = $2 " " $3 " " $4 " " $5 " " $6 " " $7 " " $8 " " $9
            else if ($1 ~ /^cpu/) cores++
            next
        }
        FILENAME == "/proc/meminfo" { memory[$1] = $2; next }
        FILENAME == "/proc/loadavg" { load = $1; next }
        { for (at = 5; at <= NF; at++) if ($at ~ /^[0-9]+%$/) disk = $(at - 3) " " $(at - 1) }
        END { print "SAMPLE", cores, load, memory["MemTotal:"], memory["MemAvailable:"], disk, ticks }
    ' /proc/stat /proc/meminfo /proc/loadavg -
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
