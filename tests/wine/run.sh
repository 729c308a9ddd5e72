#!/usr/bin/env bash
# Builds for Windows, checks that code with clippy, and runs the tests under Wine. Any arguments go
# to the tests. It needs Debian's wine, wine64 and gcc-mingw-w64-x86-64.
set -euo pipefail
cd "$(dirname "$0")/../.."

. packaging/toolchain.sh
. tests/wine/prefix.sh
target=x86_64-pc-windows-gnu
use_target "$target"
target_flags=(--target "$target" "${std_flags[@]}")
export CARGO_TARGET_DIR=target/windows CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine

cargo build --locked "${target_flags[@]}" --example fake-engine
cargo test --locked "${target_flags[@]}" --no-fail-fast --lib --test product -- "$@"
cargo clippy --locked "${target_flags[@]}" --all-targets -- -D warnings
