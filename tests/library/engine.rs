//! A live engine.

use std::time::Duration;

use fractal960::engine::{Engine, FaultKind, OptionError, OptionKind, Remedy, SearchError};
use fractal960::{EngineSpec, Limit, Score, Start};

use crate::fake_engine;

fn start(text: &str) -> Start {
    text.parse().unwrap()
}

#[tokio::test]
async fn stockfish_analyses_gives_lines_and_plays() {
    let mut engine = Engine::start(&EngineSpec::default()).await.unwrap();
    let mut depths = Vec::new();
    let alone = engine
        .analyse_with(&start("0"), Limit::depth(5), |step| depths.push(step.depth))
        .await
        .unwrap();
    assert_eq!(depths, [1, 2, 3, 4, 5]);

    let lines = engine
        .best_lines(&start("4k3/8/8/8/8/8/3r4/3QK3 b - - 0 1"), Limit::depth(6), 3)
        .await
        .unwrap();
    assert_eq!((lines.len(), lines[0].pv[0].to_string()), (3, "d2d1".into()));
    assert!(lines.is_sorted_by_key(|line| line.score.cp().unwrap_or(i32::MAX)), "{lines:?}");
    assert_eq!(engine.analyse(&start("0"), Limit::depth(5)).await.unwrap(), alone);

    let fools =
        start("518").after(&["f2f3", "e7e5", "g2g4"].map(|step| step.parse().unwrap())).unwrap();
    let played = engine.play(&fools, Limit::depth(3)).await.unwrap();
    assert_eq!(
        (played.best.to_string(), played.info.score.map(|score| score.0)),
        ("d8h4".into(), Some(Score::Mate(1)))
    );
    assert!(matches!(
        engine.play(&fools.after(&[played.best]).unwrap(), Limit::depth(1)).await,
        Err(SearchError::GameOver)
    ));
}

#[tokio::test]
async fn options_are_typed_checked_and_outlast_a_fault() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log");
    let spec = fake_engine()
        .with_arg("fault:crash")
        .with_arg("on:BBQNNRKR")
        .with_arg(format!("log:{}", log.display()));
    let mut engine = Engine::start(&spec).await.unwrap();
    assert_eq!(
        (engine.options()[0].name(), engine.options()[0].kind()),
        ("Hash", &OptionKind::Spin(1..=1024))
    );
    assert!(matches!(engine.set_option("Hsah", 1), Err(OptionError::Unknown { .. })));
    assert!(matches!(engine.set_option("Hash", 0), Err(OptionError::BadValue { .. })));
    assert!(matches!(engine.set_option("Ponder", true), Err(OptionError::Fixed(..))));
    engine.set_option("hash", 64).unwrap();
    assert_eq!(engine.identity().unwrap().options["Hash"], "64");

    let Err(SearchError::Fault(fault)) = engine.analyse(&start("0"), Limit::nodes(100)).await
    else {
        panic!("no fault")
    };
    assert!(
        matches!(fault.kind(), FaultKind::Ended(_))
            && fault.last_words().contains(&"assertion failed in search".into())
    );
    engine.analyse(&start("1"), Limit::nodes(100)).await.unwrap();
    assert_eq!(
        std::fs::read_to_string(log).unwrap().matches("setoption name Hash value 64").count(),
        2
    );
}

#[tokio::test]
async fn a_cancelled_search_is_not_taken_for_the_next() {
    let mut engine = Engine::start(&EngineSpec::default()).await.unwrap();
    let expected = engine.analyse(&start("1"), Limit::depth(4)).await.unwrap();
    let endless = tokio::time::timeout(Duration::from_millis(100), async {
        engine.analyse(&start("0"), Limit::depth(200)).await
    });
    assert!(endless.await.is_err());
    assert_eq!(engine.analyse(&start("1"), Limit::depth(4)).await.unwrap(), expected);
}

#[tokio::test]
async fn an_unsuitable_engine_has_a_remedy_that_names_no_flag() {
    let mut engine = Engine::start(&fake_engine().with_arg("chess960:no")).await.unwrap();
    let Err(SearchError::Engine(error)) = engine.analyse(&start("0"), Limit::depth(1)).await else {
        panic!("it searched")
    };
    assert_eq!(
        (error.remedy(), error.to_string().contains("--")),
        (Some(Remedy::AvoidChess960), false)
    );
}
