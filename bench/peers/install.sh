#!/bin/bash
# Sourced by run and lint. Installs only into build/peers, so it needs no root.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
here=$root/bench/peers
peers=$root/build/peers
mkdir -p "$peers"

# shellcheck disable=SC2034 # for the scripts that source this
c_flags=(-std=c11 -D_GNU_SOURCE -Wall -Wextra -I "$root/include" -I "$root/src"
    -isystem "$peers/debian/usr/include")

# unpack PACKAGE...: installing libtcod-dev would bring all of SDL's development files with it.
unpack() (
    cd "$peers" || exit
    apt-get download -qq "$@" >&2
    for archive in ./*.deb; do
        dpkg-deb --extract "$archive" debian
        rm "$archive"
    done
)

# install_javascript [NPM_OPTION...]: Node looks for packages beside a script, so that is copied too.
install_javascript() {
    cp "$here"/*.js "$here/package.json" "$peers"
    npm ls --prefix "$peers" "$@" >/dev/null 2>&1 ||
        npm install --prefix "$peers" --no-package-lock --ignore-scripts --no-audit --no-fund "$@" >&2
}
