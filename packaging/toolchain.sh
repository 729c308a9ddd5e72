# Finds a Rust toolchain for another system. Other scripts read this file with `.`.
# shellcheck shell=bash disable=SC2034  # Those scripts use std_flags.

toolchain_version=1.95
toolchain_folder="${XDG_CACHE_HOME:-$HOME/.cache}/fractal960-ci/rust-$toolchain_version"

# Makes `cargo` able to build for the target $1. It sets the array `std_flags`, which cargo must
# be given. Where rustup cannot add the target, its standard library is built from the source that
# conda-forge has.
use_target() {
    std_flags=()
    if [ "$(rustc --print sysroot)" != "$toolchain_folder" ]; then
        [ -d "$(rustc --print target-libdir --target "$1")" ] && return
        RUSTUP_MAX_RETRIES=0 timeout 60 rustup target add "$1" 2>/dev/null && return
    fi
    use_toolchain_with_source
    std_flags=(-Zbuild-std)
    if [ "$1" = x86_64-pc-windows-gnu ]; then
        build_startup_objects "$1"
    fi
}

use_toolchain_with_source() {
    if [ ! -d "$toolchain_folder/lib/rustlib/src" ]; then
        if ! command -v micromamba >/dev/null; then
            echo "Building for another system needs rustup with that target, or else micromamba." >&2
            return 1
        fi
        micromamba create --yes --quiet --prefix "$toolchain_folder" --channel conda-forge \
            "rust=$toolchain_version" "rust-src=$toolchain_version"
    fi
    export PATH="$toolchain_folder/bin:$PATH" RUSTC_BOOTSTRAP=1
    export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=/usr/bin/gcc
}

# MinGW's linker needs two small objects that -Zbuild-std does not make.
build_startup_objects() {
    local libraries="$toolchain_folder/lib/rustlib" name
    mkdir -p "$libraries/$1/lib"
    for name in rsbegin rsend; do
        [ -f "$libraries/$1/lib/$name.o" ] ||
            rustc --target "$1" --emit=obj -C panic=abort -o "$libraries/$1/lib/$name.o" \
                "$libraries/src/rust/library/rtstartup/$name.rs"
    done
}
