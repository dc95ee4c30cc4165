# shellcheck shell=sh
# Sourced from this folder by lint and test: installs the tools that are missing.

if ! command -v node >/dev/null || ! command -v npm >/dev/null; then
    ../../deploy/packages nodejs npm
fi
../../deploy/packages protobuf-compiler

if ! cmp -s package-lock.json node_modules/.installed; then
    npm ci --include=dev --loglevel=error
    cp package-lock.json node_modules/.installed
fi
