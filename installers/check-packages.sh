#!/bin/sh
# Checks what is in the packages of build/packages, without installing them.
set -eu
cd "$(dirname "$0")/.."
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT

fail() {
    echo "$*" >&2
    exit 1
}

echo lintian
lintian --fail-on error,warning --tag-display-limit 0 build/packages/*.deb
for package in build/packages/*.deb; do dpkg-deb --extract "$package" "$root"; done

echo the menu entry and the AppStream data
complaints=$(desktop-file-validate "$root"/usr/share/applications/*.desktop 2>&1) || fail "$complaints"
[ -z "$complaints" ] || fail "$complaints"
appstreamcli validate --no-net "$root"/usr/share/metainfo/*.xml

echo the unit
# It looks for the program and its manual page, and only warns of most mistakes.
sed "s|\"/usr/bin/|\"$root/usr/bin/|" "$root/usr/lib/systemd/user/nightjar@.service" >"$root/nightjar@.service"
complaints=$(XDG_RUNTIME_DIR=$root MANPATH=$root/usr/share/man \
    systemd-analyze --user verify "$root/nightjar@srv-etl.service" 2>&1) || fail "$complaints"
[ -z "$complaints" ] || fail "$complaints"

echo the manual page of the window
options=$("$root/usr/bin/nightjar-desktop" --help | grep -oE -- '--[a-z-]+' | sort -u)
described=$(zcat "$root/usr/share/man/man1/nightjar-desktop.1.gz" | sed 's/\\-/-/g' | grep -oE -- '--[a-z-]+' | sort -u)
[ "$options" = "$described" ] || fail "installers/desktop/nightjar-desktop.1 has other options than the program"
