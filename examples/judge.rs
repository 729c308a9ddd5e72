//! Rescores games under the Extreme rules, and prints the standings.
//!
//! `cargo run --example judge -- games.pgn`

use fractal960::judge::{Judge, JudgedGame};
use fractal960::{RuleSet, Rules};

const GAME: &str = r#"[White "A"]
[Black "B"]
[FEN "4k3/4P3/3K4/8/8/8/8/8 w - - 0 1"]

1. Ke6 1/2-1/2
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut judge = Judge::new(Rules::new(RuleSet::Extreme));
    let print = |game: JudgedGame<'_>| {
        match game.verdict {
            Ok(verdict) => {
                println!("Game {}: {} by {}", game.number, verdict.result, verdict.reason_name())
            }
            Err(why) => println!("Game {} on line {}: {why}", game.number, game.line),
        }
        Ok(())
    };
    match std::env::args().nth(1) {
        Some(path) => judge.read_file(path, print)?,
        None => judge.read("the example", GAME.as_bytes(), print)?,
    }
    for standing in judge.totals().standings.ranked() {
        println!("{} has {} of {}", standing.player, standing.points, standing.games);
    }
    Ok(())
}
