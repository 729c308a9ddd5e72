//! Fuzzes the parser that `PARSER` names. `run.sh` builds and runs this.

#![no_main]

use std::sync::LazyLock;

static PARSER: LazyLock<String> =
    LazyLock::new(|| std::env::var("PARSER").expect("PARSER names a parser"));

libfuzzer_sys::fuzz_target!(|input: &[u8]| fractal960::fuzz::feed(&PARSER, input));
