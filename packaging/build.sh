#!/usr/bin/env bash
# Builds the downloads into target/dist, with their checksums. Name systems to build only those.
# It runs on Linux, and needs Rust, Python with venv, and for Windows gcc-mingw-w64-x86-64.
set -euo pipefail
cd "$(dirname "$0")/.."
. packaging/toolchain.sh

declare -A rust_targets=(
    [linux-x86-64]=x86_64-unknown-linux-gnu
    [windows-x86-64]=x86_64-pc-windows-gnu
    [macos-apple-silicon]=aarch64-apple-darwin
    [macos-intel]=x86_64-apple-darwin
)
# The oldest that Rust supports. Clusters still run CentOS 7, which has it.
oldest_glibc=2.17
# macOS 11 is the first for Apple silicon. Without this, Zig builds for a recent macOS only.
export MACOSX_DEPLOYMENT_TARGET=11.0

work="$PWD/target/packaging"
dist="$PWD/target/dist"
version=$(cargo pkgid | sed 's/.*[#@]//')

# Zig links for an old glibc, and for macOS without Apple's SDK.
install_zig() {
    python3 -m venv "$work/zig"
    "$work/zig/bin/pip" install --quiet --disable-pip-version-check -r packaging/requirements.txt
    export PATH="$work/zig/bin:$PATH"
}

# Writes what every download holds beside the program into the folder $1.
write_common_files() {
    mkdir -p "$1/completions"
    git ls-files -z LICENSE README.md docs positions 'engines/*.toml' | xargs -0 cp --parents -t "$1"
    cargo run --quiet --locked -- man --dir "$1/man"
    cargo run --quiet --locked -- completions bash >"$1/completions/fractal960.bash"
    cargo run --quiet --locked -- completions zsh >"$1/completions/_fractal960"
    cargo run --quiet --locked -- completions fish >"$1/completions/fractal960.fish"
    cargo run --quiet --locked -- completions powershell >"$1/completions/fractal960.ps1"
}

# Prints the licences of the crates in the program for the target $1. Most of them ask for that.
print_licences_of_crates() {
    local registry="${CARGO_HOME:-$HOME/.cargo}/registry/src" name crate_version licence
    cargo tree --locked --target "$1" --edges normal,no-proc-macro --prefix none --no-dedupe \
        --format '{p} {l}' | grep -v '^fractal960 ' | sort -u |
        while read -r name crate_version licence; do
            printf '\n==== %s %s: %s\n\n' "$name" "$crate_version" "$licence"
            find "$registry"/*/"$name-${crate_version#v}" -maxdepth 2 -type f \
                \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cat {} +
        done
}

# Compiles the program for the target $1 into the folder $2. It runs in a shell of its own, since
# `use_target` may choose another toolchain.
compile() (
    use_target "$1"
    export CARGO_TARGET_DIR="$work/build"
    local flags=(--release --locked --bin fractal960 "${std_flags[@]}")
    case $1 in
    *-windows-*) cargo build "${flags[@]}" --target "$1" ;;
    *-linux-*) cargo zigbuild "${flags[@]}" --target "$1.$oldest_glibc" ;;
    *-apple-*) cargo-zigbuild rustc "${flags[@]}" --target "$1" -- -L "framework=$PWD/packaging/macos" ;;
    esac
    find "$CARGO_TARGET_DIR/$1/release" -maxdepth 1 \( -name fractal960 -o -name fractal960.exe \) \
        -exec cp {} "$2" \;
)

build_download() {
    local target=${rust_targets[$1]} name="fractal960-$version-$1"
    local folder="$work/files/$name"
    cp -r "$work/files/common" "$folder"
    compile "$target" "$folder"
    print_licences_of_crates "$target" >"$folder/LICENSES-OF-CRATES.txt"
    case $1 in
    windows-*) python3 -m zipfile --create "$dist/$name.zip" "$folder" ;;
    *) tar --create --gzip --owner=0 --group=0 --file "$dist/$name.tar.gz" -C "$work/files" "$name" ;;
    esac
}

[ $# -gt 0 ] || set -- "${!rust_targets[@]}"
for system in "$@"; do
    if [ -z "${rust_targets[$system]:-}" ]; then
        echo "There is no download for '$system'. The systems are: ${!rust_targets[*]}" >&2
        exit 2
    fi
done

rm -rf "$work/files" "$dist"
mkdir -p "$dist"
install_zig
write_common_files "$work/files/common"
for system in "$@"; do
    build_download "$system"
done
(cd "$dist" && sha256sum fractal960-* | tee SHA256SUMS)
