//! The library as other programs use it. These tests need no `cli` feature, but they need
//! Stockfish.

mod engine;
mod matches;
mod release_0_1;
mod serde;
mod stores;

use fractal960::EngineSpec;

/// The fake engine, which `cargo test` builds as an example.
fn fake_engine() -> EngineSpec {
    let tests = std::env::current_exe().unwrap();
    EngineSpec::new(tests.parent().unwrap().with_file_name("examples").join("fake-engine"))
}
