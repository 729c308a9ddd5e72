#!/bin/sh
# Fuzzes each parser, or those named, for $SECONDS_EACH seconds. Findings land in target/fuzz.
set -eu
cd "$(dirname "$0")/../.."
host=$(rustc -vV | sed -n 's/^host: //p')
coverage='-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 -Cllvm-args=-sanitizer-coverage-inline-8bit-counters'
RUSTFLAGS="$coverage -Cllvm-args=-sanitizer-coverage-pc-table -Cllvm-args=-sanitizer-coverage-trace-compares" \
    cargo build --features fuzzing --example fuzz --target "$host" --target-dir target/fuzz --config profile.dev.opt-level=1

[ $# -gt 0 ] || set -- engine-lines position-files games tests bands shares models engine-specs time-controls uci-input table-files
for parser; do
    corpus="target/fuzz/corpus/$parser"
    mkdir -p "$corpus"
    sed -n "s/^$parser //p" tests/fuzz/seeds.txt | while read -r seed; do
        printf '%b' "$seed" >"$corpus/$(printf '%s' "$seed" | cksum | tr ' ' -)"
    done
    PARSER=$parser "target/fuzz/$host/debug/examples/fuzz" "$corpus" -max_len=1024 -timeout=20 \
        -max_total_time="${SECONDS_EACH:-180}" -artifact_prefix="target/fuzz/$parser-"
done
