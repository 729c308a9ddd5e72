//! Matches, their events, and reading them back without engines.

use std::collections::BTreeMap;
use std::time::Duration;

use fractal960::play::{
    ConfigError, Event, Game, Match, MatchConfig, MatchRecord, MatchWarning, Variety,
};
use fractal960::stats::Sprt;
use fractal960::{Limit, Set, Store, TimeControl};

use crate::fake_engine;

pub fn config() -> MatchConfig {
    let timed =
        fake_engine().with_time_control(TimeControl::new(Duration::from_secs(600), Duration::ZERO));
    let mut config = MatchConfig::new(
        [timed, fake_engine().with_limit(Limit::nodes(500))],
        Set::Antisym.starts().sample(3, 1),
    );
    (config.max_moves, config.jobs, config.variety) = (Some(4), Some(2), Some(Variety::new(2)));
    config
}

#[tokio::test]
async fn every_move_is_told_between_the_start_and_the_end_of_its_game() {
    let store = Store::in_memory().unwrap();
    let mut contest = Match::open(config(), &store).await.unwrap();
    let (mut under_way, mut finished) = (BTreeMap::new(), Vec::new());
    let playing = contest.play(|event| match event {
        Event::GameStarted { number, start, .. } => {
            assert!(under_way.insert(number, (start, Vec::new())).is_none())
        }
        Event::Move { number, ply, .. } => under_way.get_mut(&number).unwrap().1.push(ply),
        Event::GameFinished { game, record, .. } => {
            assert_eq!(
                under_way.remove(&game.number),
                Some((game.start.clone(), game.plies.clone()))
            );
            finished.push(game.clone());
            assert_eq!(record.played(), finished.len() as u64);
        }
        _ => {}
    });
    fn sendable<F: Future + Send>(future: F) -> F {
        future
    }
    sendable(playing).await.unwrap();

    finished.sort_by_key(|game| game.number);
    let listed = MatchRecord::list(&store).unwrap();
    let record = MatchRecord::load(&store, listed[0].id).unwrap().unwrap();
    assert_eq!(record.games().collect::<Result<Vec<Game>, _>>().unwrap(), finished);
    assert_eq!(
        (record.summary().players, record.write_pgn(&mut Vec::new(), Default::default()).unwrap()),
        (vec!["Fake".into(), "Fake (2)".into()], 6)
    );

    let [timed, by_nodes] = [2, 3].map(|ply| finished[0].plies[ply].info.unwrap());
    assert_eq!(finished[0].opening().len(), 2);
    assert!(
        timed
            .time_left
            .is_some_and(|left| (599_998..=600_000).contains(&(left + timed.milliseconds)))
    );
    assert_eq!(
        (by_nodes.nodes, by_nodes.depth, by_nodes.seldepth, by_nodes.time_left),
        (Some(500), 6, Some(8), None)
    );
}

#[tokio::test]
async fn a_config_is_checked_and_its_weaknesses_are_named() {
    let mut config = MatchConfig::new([fake_engine()], Set::Antisym.starts().sample(2, 0));
    (config.limit, config.pairs) = (Some(Limit::nodes(100)), Some(5));
    let contest = Match::open(config.clone(), &Store::in_memory().unwrap()).await.unwrap();
    assert_eq!(contest.warnings(), [MatchWarning::CopiedPairs(2), MatchWarning::CopiedGames]);
    config.sprt = Sprt::new(0.0, 5.0);
    assert_eq!(config.check(), Err(ConfigError::SprtPlayers));
    config.engines.clear();
    assert_eq!(config.check(), Err(ConfigError::Empty));
}
