//! Plays a sequential test between two depths of Stockfish, and prints each game as it ends.

use fractal960::play::{Event, Match, MatchConfig};
use fractal960::stats::Sprt;
use fractal960::{EngineSpec, Limit, Set, Store};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let player = |depth| {
        EngineSpec::default().with_name(&format!("Depth {depth}")).with_limit(Limit::depth(depth))
    };
    let mut config = MatchConfig::new([player(5), player(1)], Set::Dfrc.starts().sample(50, 1));
    config.sprt = Sprt::new(0.0, 100.0);

    let mut contest = Match::open(config, &Store::in_memory()?).await?;
    let mut moves = 0;
    let on_event = |event: Event<'_>| match event {
        Event::Move { .. } => moves += 1,
        Event::GameFinished { game, .. } => {
            println!("{:<8} {} by {}", game.id, game.on_board, game.termination.name())
        }
        _ => {}
    };
    contest.play(on_event).await?;

    let summary = contest.record().summary();
    println!(
        "{} games and {moves} moves; pairs by points: {:?}",
        summary.games, summary.pairings[0].pentanomial.0
    );
    match summary.sprt.and_then(|test| test.accepted) {
        Some(hypothesis) => println!("{hypothesis} is accepted"),
        None => println!("The test is undecided"),
    }
    Ok(())
}
