//! A program that uses every public item of release 0.1.0. It must compile and pass, unchanged,
//! against every later one.

use std::collections::{BTreeSet, HashSet};
use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use fractal960::shakmaty::uci::UciMove;
use fractal960::shakmaty::{Chess, Color, File, KnownOutcome, Position, Role};
use fractal960::{
    BackRank, Band, BandError, Castling, Criteria, Ending, EngineError, EngineSpec, EvaluateError,
    Evaluation, Evaluator, Exporter, Failure, Fault, Filter, Format, Iteration, Limit, Order,
    Progress, ReadError, Reason, Referee, Results, Row, RuleSet, Rules, Score, Selection, Set,
    Side, SpecError, Stalemate, Start, StartError, Starts, Stats, Store, StoreError, Symmetry, Wdl,
    read_starts, select,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Compiles only if each type has all the bounds.
macro_rules! have {
    ([$($bound:tt)*]: $($type:ty),*) => {{
        fn has<T: $($bound)*>() -> usize {
            size_of::<T>()
        }
        assert!([$(has::<$type>()),*].iter().sum::<usize>() > 0);
    }};
}

#[test]
fn types_keep_their_traits() {
    have!([Debug + Clone + PartialEq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static]:
        BackRank, Band, BandError, Castling, Criteria, Ending, EngineSpec, Evaluation, Filter, Format, Iteration,
        Limit, Order, Reason, Row, RuleSet, Rules, Score, Set, Side, SpecError, Stalemate, Start, StartError, Stats,
        Symmetry, Wdl);
    have!([Debug + Clone + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe]:
        Exporter, Failure, Fault, Progress, Referee, Results, Selection, Starts, Store);
    have!([Send + Unpin]: Evaluator);
    have!([Copy]: BackRank, Band, Castling, Ending, Exporter, Format, Iteration, Limit, Order, Progress, Reason, RuleSet,
        Rules, Score, Set, Side, Stalemate, Symmetry, Wdl);
    have!([Eq]: BandError, Castling, Ending, Evaluation, Filter, Format, Iteration, Order, RuleSet, Rules, Score, Set,
        Side, SpecError, Stalemate, Start, StartError, Symmetry, Wdl);
    have!([Ord]: BackRank, Limit, Reason);
    have!([Hash]: BackRank, RuleSet, Stalemate);
    have!([Default]: Castling, EngineSpec, Format, Order, RuleSet, Rules, Set, Side, Stalemate, Stats);
    have!([Display]: BackRank, Band, Limit, Rules, Score, Set, Start, Symmetry);
    have!([Error + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static]:
        BandError, EngineError, EvaluateError, Fault, ReadError, SpecError, StartError, StoreError);
    have!([FromStr<Err = StartError>]: BackRank, Start);
    have!([FromStr<Err = BandError>]: Band);
    have!([FromStr<Err = SpecError>]: EngineSpec);
    have!([Serialize + DeserializeOwned]: Iteration, Limit, Reason, RuleSet, Rules, Score, Stalemate);
    have!([Serialize]: Stats);
    have!([From<EngineError> + From<StoreError>]: EvaluateError);
}

#[test]
#[cfg(feature = "cli")]
fn the_command_line_and_its_choices_are_there() {
    use clap::ValueEnum;
    have!([ValueEnum]: Castling, Format, Order, RuleSet, Set, Side, Stalemate);
    assert_eq!(Set::from_str("antisym-wide", false), Ok(Set::AntisymWide));
    assert_eq!(Order::from_str("value-desc", false), Ok(Order::ValueDesc));
    let _: fn() -> std::process::ExitCode = fractal960::cli::main;
}

#[test]
fn ranks_and_starts() -> Result<(), Box<dyn Error>> {
    let rank = BackRank::from_number(518);
    assert_eq!(
        (rank.number(), rank.roles()[4], rank.is_harmonious()),
        (Some(518), Role::King, true)
    );
    assert_eq!(rank.reversed(), "RNBKQBNR".parse()?);
    let symmetries = [rank, "RNBKNBRQ".parse()?, "RKBNQBNR".parse()?].map(BackRank::symmetry);
    assert_eq!(symmetries, [Symmetry::Centre, Symmetry::King, Symmetry::Queen].map(Some));

    let start = Start::from_ranks(rank, rank.reversed());
    assert_eq!(Start::from_position(&start.position()), start);
    assert_eq!((start.id(), start.number(Color::Black)), ("518/534".into(), Some(534)));
    assert_eq!(start.ranks(), Some((rank, rank.reversed())));
    assert!(
        start.fen(Castling::Xfen).ends_with("KQkq - 0 1")
            && start.fen(Castling::Shredder).ends_with("HAha - 0 1")
    );
    assert!(start.needs_chess960() && !start.without_castling().needs_chess960());
    assert!(start.lichess_url().starts_with("https://lichess.org/analysis/chess960/"));

    let error = |text: &str| text.parse::<Start>().unwrap_err();
    assert_eq!(error("x"), StartError::Unrecognised("x".into()));
    assert_eq!(error("PPPPPPPP"), StartError::NotARank("PPPPPPPP".into()));
    assert!(
        matches!(error("8/8/8 w"), StartError::MalformedFen { text, cause, .. } if text == "8/8/8 w" && !cause.is_empty())
    );
    assert_eq!(error("8/8/8/8/8/8/8/8 w - -"), StartError::IllegalPosition("the board is empty"));
    Ok(())
}

#[test]
fn sets_and_filters() {
    let sets = [
        Set::Chess960,
        Set::Dfrc,
        Set::Chess324,
        Set::Antisym,
        Set::AntisymWide,
        Set::AntisymAll,
        Set::Reversed,
    ];
    assert_eq!(sets.map(|set| set.starts().len()), [960, 921_600, 324, 72, 200, 800, 480]);
    let all: Starts = Set::Chess960.starts();
    let filters = [
        Filter::Harmonious,
        Filter::OppositeKings,
        Filter::BishopsOn(vec![File::C, File::F]),
        Filter::NoCornerKnight,
        Filter::NoCornerQueen,
        Filter::NotClassical,
    ];
    assert_eq!(
        filters.map(|filter| all.filter(|start| filter.accepts(start)).len()),
        [20, 0, 60, 516, 720, 959]
    );
    let ids = Set::Dfrc.starts().sample(3, 7).iter().map(|start| start.id()).collect::<Vec<_>>();
    assert_eq!(ids, ["376/772", "430/392", "541/245"]);
    assert_eq!(
        (all.iter().len(), all.get(960), all.iter().take(0).collect::<Starts>().is_empty()),
        (960, None, true)
    );
    assert_eq!(all.without_castling().get(0), all.get(0).map(|start| start.without_castling()));
}

#[test]
fn limits_scores_and_bands() -> Result<(), Box<dyn Error>> {
    let mut limit = Limit::nodes(5000);
    (limit.depth, limit.movetime) = (Limit::depth(9).depth, Limit::movetime(70).movetime);
    assert_eq!(
        (limit.nodes, limit.to_string()),
        (Some(5000), "5k nodes or depth 9 or 70 ms".into())
    );
    assert_eq!(serde_json::to_string(&Limit::depth(9))?, r#"{"depth":9}"#);

    let kind = |score| match score {
        Score::Cp(cp) => (Some(cp), None),
        Score::Mate(moves) => (None, Some(moves)),
    };
    for score in [Score::Cp(35), -Score::Mate(3)] {
        assert_eq!((score.cp(), score.mate()), kind(score));
    }
    assert_eq!(
        (Score::Cp(35).to_string(), serde_json::to_string(&Score::Mate(-3))?),
        ("+0.35".into(), r#"{"mate":-3}"#.into())
    );
    let Wdl { win, draw, loss } = -Wdl { win: 600, draw: 390, loss: 10 };
    assert_eq!([win, draw, loss], [10, 390, 600]);

    let band: Band = "30..50cp".parse()?;
    let is_white = |side| match side {
        Side::White => true,
        Side::Black | Side::Either => false,
    };
    for side in [Side::White, Side::Black, Side::Either] {
        assert_eq!(
            (band.favouring(side) == band, band.favouring(side).to_string()),
            (is_white(side), "0.30..0.50".into())
        );
    }
    assert!(
        "0.5..0.3".parse::<Band>().is_err()
            && "stockfish,colour=red".parse::<EngineSpec>().is_err()
    );
    Ok(())
}

#[test]
fn rules_and_the_referee() -> Result<(), Box<dyn Error>> {
    let mut rules = Rules::new(RuleSet::Extreme);
    assert_eq!((Rules::default().set, rules.stalemate), (RuleSet::Standard, Stalemate::Stronger));
    (rules.stalemate, rules.armageddon) = (Stalemate::Deliverer, true);
    assert_eq!(rules.to_string(), "extreme, stalemate deliverer, armageddon");
    assert_eq!(rules.score(KnownOutcome::Draw).winner(), Some(Color::Black));
    assert_eq!(rules.flag_fall(&Chess::new(), Color::Black).winner(), Some(Color::White));

    let mut referee =
        Referee::new(rules, "4k3/4P3/3K4/8/8/8/8/8 w - - 0 1".parse::<Start>()?.position());
    referee.play("d6e6".parse::<UciMove>()?.to_move(referee.position())?);
    let Some(Ending { outcome, reason, .. }) = referee.ending() else { panic!("the game goes on") };
    assert_eq!(
        (outcome.winner(), reason, referee.occurrences()),
        (Some(Color::White), Reason::Stalemate, 1)
    );
    assert_eq!(referee.position().turn(), Color::Black);
    let others = [
        Reason::Checkmate,
        Reason::MinorPiece,
        Reason::InsufficientMaterial,
        Reason::Repetition,
        Reason::FiftyMoves,
    ];
    assert_eq!(
        others.map(Reason::name),
        ["checkmate", "minor-piece", "insufficient-material", "repetition", "fifty-moves"]
    );
    Ok(())
}

#[test]
fn files() -> Result<(), Box<dyn Error>> {
    let (folder, starts) = (tempfile::tempdir()?, Set::Antisym.starts().sample(1, 0));
    let file = folder.path().join("starts");
    for format in [
        Format::Fen,
        Format::Epd,
        Format::Pgn,
        Format::Csv,
        Format::Json,
        Format::Jsonl,
        Format::Table,
        Format::Svg,
    ] {
        Exporter::new(format, Castling::Xfen)
            .write_starts(&mut std::fs::File::create(&file)?, starts.iter())?;
        if !matches!(format, Format::Table | Format::Svg) {
            assert_eq!(read_starts(&file)?.get(0), starts.get(0), "{format:?}");
        }
    }
    let unread: ReadError = read_starts(folder.path().join("absent")).unwrap_err();
    let refused: StoreError = Store::open(&file).unwrap_err();
    assert!(
        unread.to_string().contains("absent")
            && refused.to_string().contains("not a fractal960 store")
    );
    Ok(())
}

/// Its futures could be spawned on any runtime.
fn sendable<F: Future + Send>(future: F) -> F {
    future
}

#[tokio::test]
async fn evaluating_and_selecting() -> Result<(), Box<dyn Error>> {
    let (starts, limit) = (Set::Antisym.starts(), Limit::nodes(3000));
    let mut evaluator =
        sendable(Evaluator::new(&EngineSpec::default(), Store::in_memory()?)).await?;
    let told = Arc::new(AtomicUsize::new(0));
    let listener = Arc::clone(&told);
    evaluator.set_jobs(2);
    evaluator.set_pilot(30);
    evaluator.on_progress(move |Progress { limit: of, done, total, .. }| {
        listener.fetch_add(usize::from(of == limit && done == total), Ordering::Relaxed);
    });
    let mut results: Results = sendable(evaluator.evaluate(&starts, limit)).await?;
    assert_eq!((results.len(), results.is_empty(), told.load(Ordering::Relaxed)), (72, false, 1));

    let mut firsts = HashSet::new();
    for order in
        [Order::Chance, Order::Id, Order::Value, Order::ValueDesc, Order::Imbalance, Order::Input]
    {
        results.sort(order);
        firsts.insert(results.starts().get(0).unwrap().id());
    }
    assert!(firsts.len() >= 3);
    results.truncate(1);
    let Row { start, evaluation, error, chance, engine, limit: its, .. } =
        results.rows().next().unwrap()?;
    let (error, chance, engine): (Option<f64>, Option<f64>, Arc<str>) = (error, chance, engine);
    assert_eq!(
        (Some(start), chance, &*engine, its),
        (starts.get(0), None, evaluator.engine_name(), limit)
    );
    let &Iteration { depth, nodes, score, .. } = evaluation.iterations().last().unwrap();
    assert_eq!((depth, score), (evaluation.depth(), evaluation.score()));
    assert!(
        nodes <= evaluation.nodes() && evaluation.wdl().is_some() && !evaluation.pv().is_empty()
    );
    assert!(evaluation.value().is_some() && error > Some(0.0));

    let mut criteria = Criteria::new("0.30..".parse()?);
    (criteria.count, criteria.seed, criteria.exhaustive) = (Some(3), 1, true);
    (criteria.band, criteria.confidence, criteria.max_nodes) =
        ("0.20..".parse()?, Some(0.6), Some(6000));
    let Selection { results, stats, .. } =
        sendable(select(&mut evaluator, &starts, limit, &criteria)).await?;
    let Stats { starts: all, examined, fully_searched, in_band, selected, .. } = stats;
    assert!(selected == 3 && [selected, in_band, fully_searched, examined, all].is_sorted());
    assert!(
        stats.searches < stats.nodes && stats.unscreened_nodes > 0 && stats.missed_share == 0.0
    );
    assert!(stats.expected_to_hold >= Some(1.8));
    let mut json = Vec::new();
    Exporter::new(Format::Json, Castling::Xfen).write_rows(&mut json, results.rows())?;
    let fields: BTreeSet<String> =
        serde_json::from_slice::<Vec<serde_json::Map<_, _>>>(&json)?[0].keys().cloned().collect();
    for field in
        "id white black fen cp mate value error chance wdl depth nodes pv engine limit".split(' ')
    {
        assert!(fields.contains(field), "{field}");
    }
    sendable(evaluator.close()).await;
    Ok(())
}

#[tokio::test]
async fn failures() -> Result<(), Box<dyn Error>> {
    let start = async |spec: &str| {
        Evaluator::with_timeout(
            &spec.parse().unwrap(),
            Store::in_memory().unwrap(),
            Some(Duration::from_secs(60)),
        )
        .await
    };
    assert!(
        matches!(start("./absent").await, Err(EngineError::NotFound(name)) if name == "./absent")
    );
    assert!(
        matches!(start("false").await, Err(EngineError::DidNotStart(name, _)) if name == "false")
    );
    assert!(
        matches!(start("stockfish,option.Hsah=1").await, Err(EngineError::Unsuitable(why)) if why.contains("Hsah"))
    );

    let script = "while read -r c _; do case $c in uci) echo uciok;; isready) echo readyok;; go) exit 3;; esac; done";
    let mut evaluator = start(&format!("sh,arg=-c,arg={script}")).await?;
    match evaluator.evaluate(&Set::Chess960.starts(), Limit::depth(1)).await {
        Err(EvaluateError::Engine(EngineError::Unsuitable(why))) => {
            assert!(why.contains("UCI_Chess960"))
        }
        Err(EvaluateError::Store(error)) => panic!("{error}"),
        other => panic!("{other:?}"),
    }
    let one = Set::Antisym.starts().sample(1, 0);
    assert!(evaluator.evaluate(&one, Limit::depth(1)).await?.is_empty());
    let [Failure { start, fault, .. }] = evaluator.failures() else { panic!("no failure") };
    assert!(Some(start) == one.get(0).as_ref() && fault.to_string().contains("exit status: 3"));
    Ok(())
}
