#!/bin/sh
# Builds the Debian packages nightjar and nightjar-desktop into build/packages, and checks them.
# It works on a copy of the sources in build/packaging, whose objects make the next build short.
set -eu
cd "$(dirname "$0")/.."
installers/install-packages.sh build packaging

version=$(sed -n 's/^project(Nightjar VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)
copy=build/packaging/nightjar
mkdir -p "$copy" build/packages
find "$copy" -mindepth 1 -maxdepth 1 ! -name objects -exec rm -rf {} +
cp -a CMakeLists.txt README.md app cmake core docs installers resources ui installers/debian "$copy"

sed "s/@BUILD_PACKAGES@/$(grep -v '^#' installers/packages-build.txt | paste -s -d ,)/" \
    installers/debian/control.in >"$copy/debian/control"
cat >"$copy/debian/changelog" <<END
nightjar ($version) unstable; urgency=medium

  * Nightjar $version, built from its sources.

 -- $(sed -n 's/^Maintainer: //p' installers/debian/control.in)  $(date -R)
END

rm -f build/packaging/*.deb
(cd "$copy" && dpkg-buildpackage --build=binary --no-pre-clean --no-sign)
rm -f build/packages/*.deb
mv build/packaging/*.deb build/packages
installers/check-packages.sh
ls build/packages/*.deb
