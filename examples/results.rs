//! Counts the games of a PGN file by the value of their starts, and fits a model if they are
//! enough.

use fractal960::evaluate::{Origin, Source};
use fractal960::results::{GameFilter, GameResults};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut filter = GameFilter::default();
    filter.keep_ratings = true;
    let mut games = GameResults::new(filter);
    match std::env::args_os().nth(1) {
        Some(path) => games.read_file(path)?,
        None => games.read("example", "1. e4 e5 1-0\n\n1. d4 d5 1/2-1/2\n".as_bytes())?,
    }

    let mut opened = games.open_source(&Source::new(Origin::KnownOrEngine)).await?;
    let valued = games.valued(&mut opened).await?;
    for row in valued.by_value() {
        let [wins, draws, _] = row.shares();
        println!(
            "{}..{} cp: the favoured side wins {wins}, and {draws} are drawn",
            row.from, row.to
        );
    }
    match valued.fit("our players") {
        Ok(model) => print!("{model}"),
        Err(error) => println!("No model: {error}"),
    }
    Ok(())
}
