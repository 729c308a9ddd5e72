//! Grows a few openings from the classical start, and prints their moves and values.

use fractal960::book::{BookConfig, grow};
use fractal960::{Band, EngineSpec, Evaluator, Limit, Start, Starts, Store};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut evaluator = Evaluator::new(&EngineSpec::default(), Store::in_memory()?).await?;
    let starts = Starts::from_iter(["518".parse::<Start>()?]);
    let config = BookConfig::new(Band::centipawns(80..=120)?, 3);

    let book = grow(&mut evaluator, &starts, Limit::nodes(20_000), &config, |_| {}).await?;
    for row in book.selection.results.rows() {
        let row = row?;
        println!("{}: {}", row.start.opening().ok_or("no moves")?.in_san(), row.evaluation.score());
    }
    Ok(())
}
