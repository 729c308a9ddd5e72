//! What a store of format 2 keeps, read without an engine and after a merge.

use fractal960::cluster::{Merge, MergeError, Shard, ShardedSearch};
use fractal960::store::StoreErrorKind;
use fractal960::{Evaluator, Limit, Start, Starts, Store};

use crate::fake_engine;

#[tokio::test]
async fn openings_and_lines_are_kept_and_merged() {
    let folder = tempfile::tempdir().unwrap();
    let (path, limit) = (folder.path().join("part.db"), Limit::nodes(1000));
    let opening = "518".parse::<Start>().unwrap().after(&["e2e4".parse().unwrap()]).unwrap();
    let starts = Starts::from_iter([
        opening.clone(),
        "RNKBBQNR/rnqbbknr-".parse().unwrap(),
        "RNQBBKNR/rnkbbqnr-".parse().unwrap(),
    ]);
    let mut evaluator = Evaluator::new(&fake_engine(), Store::open(&path).unwrap()).await.unwrap();
    let rows: Vec<_> =
        evaluator.evaluate(&starts, limit).await.unwrap().rows().map(Result::unwrap).collect();
    let lines = evaluator.best_lines(&starts, limit, 3).await.unwrap();
    assert_eq!(evaluator.new_searches(), 2 + 2, "a reflection needs no search of its own");
    let [black, white, reflected] = [0, 1, 2].map(|start| lines[start].clone().unwrap());
    assert_eq!(
        [&black, &white].map(|lines| lines[2].score.cp().unwrap() - lines[0].score.cp().unwrap()),
        [24, -24]
    );
    assert_eq!(
        white[1].pv[0].from().unwrap().flip_horizontal(),
        reflected[1].pv[0].from().unwrap()
    );

    let merged = Store::in_memory().unwrap();
    Merge::new(&[path], &merged.clone().into()).unwrap().run(|_| {}).unwrap();
    let run = merged.run(1).unwrap().unwrap();
    assert!(merged.starts(&run).unwrap().iter().any(|start| start == opening));
    assert_eq!(merged.rows(&run, &starts).unwrap(), rows);
    let mut stored = Evaluator::stored(run.settings.engine, merged);
    assert_eq!(stored.best_lines(&starts, limit, 3).await.unwrap(), lines);
    assert_eq!(stored.best_lines(&starts, limit, 2).await.unwrap(), [None, None, None]);
}

#[tokio::test]
async fn a_merge_with_gaps_is_refused_with_their_numbers() {
    let folder = tempfile::tempdir().unwrap();
    let (starts, limit) = (fractal960::Set::Antisym.starts(), Limit::nodes(1000));
    let evaluator =
        Evaluator::new(&fake_engine(), Store::open(folder.path().join("2.db")).unwrap())
            .await
            .unwrap();
    ShardedSearch::begin(Shard::new(2, 3).unwrap(), &evaluator, limit, &starts, "antisym", None)
        .unwrap()
        .finish()
        .unwrap();
    let merge = Merge::new(&[folder.path()], &Store::in_memory().unwrap().into()).unwrap();
    assert!(matches!(merge.run(|_| {}), Err(MergeError::Gaps(gaps)) if gaps[0].missing == [1, 3]));
    assert_eq!(merge.run_partial(|_| {}).unwrap().stores, 1);
    assert!(matches!(
        Store::open_existing(folder.path().join("1.db")).unwrap_err().kind(),
        StoreErrorKind::Missing
    ));
}

#[test]
fn a_reader_of_format_1_follows_a_migration_by_another_connection() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["first.db", "second.db"].map(|name| folder.path().join(name));
    std::fs::write(&first, include_bytes!("../fixtures/format-1/store.db")).unwrap();
    // Under another name, the same file gets a connection of its own.
    std::fs::hard_link(&first, &second).unwrap();
    let reader = Store::open(&first).unwrap();
    assert_eq!((reader.format().unwrap(), reader.runs().unwrap().len()), (1, 1));
    let other = folder.path().join("other.db");
    std::fs::write(&other, include_bytes!("../fixtures/format-1-unfinished/store.db")).unwrap();
    Merge::new(&[other], &Store::open(&second).unwrap().into()).unwrap().run(|_| {}).unwrap();
    assert_eq!((reader.format().unwrap(), reader.runs().unwrap().len()), (2, 2));
}
