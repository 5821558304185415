#!/bin/sh
# Installs the packages, builds Nightjar into build/bin, and opens the demo; with no display, it runs in the terminal.
set -eu
cd "$(dirname "$0")/.."

installers/install-packages.sh build
cmake --preset release --log-level=WARNING >/dev/null
cmake --build --preset release --parallel "$(nproc)" --target nightjar nightjar-desktop
exec build/bin/nightjar demo "$@"
