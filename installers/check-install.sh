#!/bin/bash
# Shows that an ordinary user can run the demo on a new, minimal Debian 12 that cannot see this checkout: installed from
# the packages in build/packages, and then from a git URL with `cmake --install`. It needs root, for a chroot, and
# installs nothing of Nightjar on this machine. Arguments go to the cmake that configures the clone.
set -euo pipefail
cd "$(dirname "$0")/.."
installers/install-packages.sh build packaging

scratch=$(mktemp -d)
trap 'rm -rf --one-file-system "$scratch"' EXIT
root=$scratch/root

step() { printf '\n== %s\n' "$*"; }

# Its mounts and its processes end with the command.
inside() {
    # shellcheck disable=SC2016
    unshare --mount --pid --fork sh -c 'mount --rbind /dev "$0/dev" && mount -t proc proc "$0/proc" &&
        exec chroot "$0" env -i PATH=/usr/local/bin:/usr/bin:/usr/sbin LANG=C.UTF-8 "$@"' "$root" "$@"
}

add() {
    inside env DEBIAN_FRONTEND=noninteractive apt-get install -y "$@" >"$scratch/apt.log" 2>&1 ||
        { cat "$scratch/apt.log" && false; }
}

as_user() { inside runuser -u trial -- sh /opt/try-installed.sh "$@"; }

# Without what only a Debian package has, and with the places of a prefix other than /usr.
comparable() {
    sed -E 's|^/usr(/local)?/||; s|\.gz$||; s|vendor-completions|site-functions|' |
        grep -vE '/(copyright|changelog|notices/.*)$' | sort
}

step "A minimal Debian 12"
mapfile -t sources < <(find /etc/apt/sources.list /etc/apt/sources.list.d -type f \
    \( -name '*.list' -o -name '*.sources' \) 2>/dev/null)
mmdebstrap --quiet --variant=apt --skip=cleanup/apt/lists --dpkgopt=force-unsafe-io bookworm "$root" "${sources[@]}"
printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
install -m 644 build/packages/*.deb installers/try-installed.sh "$root/opt"
# sshd turns away an account whose password is locked.
inside useradd --create-home --password '*' trial

step "The package nightjar, with what it recommends"
add "/opt/$(basename build/packages/nightjar_*.deb)"
if inside dpkg --get-selections | grep -E '^(libqt6(gui|widgets)|libx11|libgl1)'; then
    echo "It has brought a GUI library along." >&2
    exit 1
fi
as_user terminal "two local hosts"

step "The package nightjar-desktop, with no more than it depends on; and sshd"
add --no-install-recommends "/opt/$(basename build/packages/nightjar-desktop_*.deb)" openssh-server xauth xvfb zsh
as_user terminal "two private sshds"
as_user window
as_user zsh

step "From a git URL"
for package in build/packages/*.deb; do dpkg-deb --fsys-tarfile "$package" | tar -t; done |
    sed -n 's|^\.\(.*[^/]\)$|\1|p' | comparable >"$scratch/packaged"
inside dpkg --purge nightjar nightjar-desktop >/dev/null
git clone --quiet "file://$PWD" "$scratch/clone"
(
    cd "$scratch/clone"
    cmake --preset release -DNIGHTJAR_TESTS=OFF "$@" --log-level=WARNING >/dev/null
    cmake --build --preset release --parallel "$(nproc)" >/dev/null
    DESTDIR=$root cmake --install build >/dev/null
)
comparable <"$scratch/clone/build/install_manifest.txt" | diff "$scratch/packaged" -
rm -rf "$scratch/clone"
as_user terminal "two private sshds"
as_user window
as_user zsh

step "All passed"
