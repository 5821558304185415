# shellcheck shell=sh disable=SC2154
# What `nightjar doctor` asks a host; it follows supervisor.sh. hosts::examineHost is the other end. It writes nothing.

# BusyBox's date may not know %N.
tell_time() {
    echo "CLOCK $(date +%s.%N)"
}

# After `inspect`, which finds the nearest folder that exists.
spool_room() {
    disk 0 "$nj_real_root/"
}

# look_up FOLDER ENV_FILE [NAME=VALUE]... -- [PROGRAM]...: in the environment that attempt.sh gives a job.
look_up() {
    nj_env_file=${2:+$(nj_expand "$2")}
    (
        cd "${1:-.}" || exit
        shift 2
        [ -z "$nj_env_file" ] || nj_read_env_file >/dev/null
        while [ "$1" != -- ]; do
            export "${1?}"
            shift
        done
        shift
        for nj_program; do
            case $nj_program in
                \~/*) nj_file=$(nj_expand "$nj_program") ;;
                */*) nj_file=$nj_program ;;
                *) nj_file=$(command -v "$nj_program") ;;
            esac
            case $nj_file in */*) [ -f "$nj_file" ] && [ -x "$nj_file" ] || nj_file= ;; esac
            [ -n "$nj_file" ] || printf 'MISSING %s\n' "$nj_program"
        done
        echo LOOKED
    ) </dev/null 3>&-
    echo EXAMINED
}
