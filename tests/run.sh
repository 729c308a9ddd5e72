#!/bin/sh
# Runs the tests, first putting any tool that they lack under target/. That needs no root.
set -eu
cd "$(dirname "$0")/.."
tools="$PWD/target/test-tools"
mkdir -p "$tools"
export PATH="$PATH:/usr/games:$tools/usr/games:$tools/usr/bin:$tools/bin"
export PYTHONPATH="$tools/python"
export FRACTAL960_ENGINE_PATH="$PATH"

missing=
for tool in stockfish ethereal-chess fairy-stockfish glaurung toga2 pgn-extract zstd bzip2; do
    command -v "$tool" >/dev/null || missing="$missing $tool"
done
if [ -n "$missing" ]; then
    if ! command -v apt-get >/dev/null; then
        echo "The tests need these programs on your PATH:$missing" >&2
        exit 1
    fi
    # Package lists of our own, since only root may update the system's.
    mkdir -p "$tools/apt/lists/partial"
    set -- -qq -o "Dir::State::Lists=$tools/apt/lists" -o "Dir::Cache=$tools/apt" -o "APT::Sandbox::User=$(id -un)"
    apt-get "$@" update
    # With the libraries that they need and this machine lacks.
    packages=$(echo "$missing" | xargs apt-get "$@" --simulate --no-install-recommends install | awk '/^Inst/ { print $2 }')
    for package in $packages; do
        (cd "$tools/apt" && apt-get "$@" download "$package" && dpkg -x "$package"_*.deb "$tools")
    done
fi

for libraries in "$tools"/usr/lib "$tools"/usr/lib/*-linux-*; do
    export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$libraries"
done

python3 -c 'import chess' 2>/dev/null || python3 -m pip install --quiet --target "$tools/python" chess==2.0.0
python3 -c 'import pandas' 2>/dev/null || python3 -m pip install --quiet --target "$tools/python" pandas==3.1.2

cargo test --locked
