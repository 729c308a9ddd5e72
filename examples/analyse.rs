//! Runs Stockfish on one start: its evaluation as it deepens, and its three best moves.
//!
//! `cargo run --example analyse -- 518/534`

use fractal960::engine::Engine;
use fractal960::{EngineSpec, Limit, Start};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let start: Start = std::env::args().nth(1).as_deref().unwrap_or("518/534").parse()?;
    let limit = Limit::nodes(50_000);
    let mut engine = Engine::start(&EngineSpec::default().with_option("Hash", 32)).await?;
    println!("{}\n\n{} at {limit}", start.diagram(), engine.name());

    engine
        .analyse_with(&start, limit, |step| println!("depth {:>2}: {}", step.depth, step.score))
        .await?;
    for line in engine.best_lines(&start, limit, 3).await? {
        println!("{}: {}", line.pv[0], line.score);
    }
    engine.quit().await;
    Ok(())
}
