//! Picks decisive starts from the atlas, and says how games from them are likely to end.

use fractal960::evaluate::{Order, Origin, Source};
use fractal960::{Band, Criteria, Set, select};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let starts = Set::Tipping.starts();
    let mut opened = Source::new(Origin::Atlas).open(&starts).await?;
    let mut criteria = Criteria::new(Band::ANY);
    criteria.draws = Some("..60%".parse()?);
    criteria.count = Some(5);

    let mut selection = select(&mut opened.evaluator, &starts, opened.limit, &criteria).await?;
    selection.results.sort(Order::Draws);
    for row in selection.results.rows() {
        let row = row?;
        println!("{}: {}", row.start, row.forecast.ok_or("no forecast")?);
    }
    Ok(())
}
