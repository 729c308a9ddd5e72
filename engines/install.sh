#!/bin/sh
# Installs Stockfish with the system's package manager, unless it is already there.
set -eu

# The same places that fractal960 looks in.
if found=$(PATH="$PATH:/usr/games:/usr/local/games:/opt/homebrew/bin:/usr/local/bin:/home/linuxbrew/.linuxbrew/bin" command -v stockfish); then
    echo "Stockfish is installed: $found"
elif command -v apt-get >/dev/null; then
    as_root=
    [ "$(id -u)" -eq 0 ] || as_root=sudo
    $as_root apt-get update
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends stockfish
elif command -v brew >/dev/null; then
    brew install stockfish
else
    echo "Found neither apt nor Homebrew. Get Stockfish from https://stockfishchess.org/download/" >&2
    echo "and put it on your PATH as 'stockfish', or pass its path with --engine." >&2
    exit 1
fi
