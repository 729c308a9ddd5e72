//! Solves an ending under the Extreme rules, and prints the best moves of a position in it.
//!
//! `cargo run --release --example endgames -- '8/8/8/8/8/4k1N1/8/K6b w - - 0 1'`

use fractal960::shakmaty::san::San;
use fractal960::tablebase::{Material, Tables};
use fractal960::{RuleSet, Rules, Start};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let start: Start =
        std::env::args().nth(1).as_deref().unwrap_or("8/8/8/8/8/4k3/8/K6N b - - 0 1").parse()?;
    let position = start.position();
    let tables = Tables::new(Rules::new(RuleSet::Extreme));
    if Tables::cover(&position) {
        tables.build(&Material::needed_for(&position), |_| {})?;
    }
    let analysis = tables.analyse(&position)?;
    println!("With best play: {}", analysis.probe.value.outcome(start.turn()));
    for best in analysis.best_moves() {
        println!("Best: {}", San::from_move(&position, best));
    }
    Ok(())
}
