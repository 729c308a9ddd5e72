//! What a release wrote must open in every later one. Never regenerate these fixtures; add new
//! ones.

use serde_json::Value;

use crate::support::{Desk, Outcome, PROGRAM, assert_keeps, column, fake_engine, games};

/// The release's rows. Their values were the mean of the last four scores, which was wrong, and
/// they had no errors.
fn corrected_export(desk: &Desk) -> Value {
    let mut rows: Value = serde_json::from_str(&desk.read("export.json")).unwrap();
    for (row, value) in
        rows.as_array_mut().unwrap().iter_mut().zip([Some(32), Some(62), Some(46), Some(37), None])
    {
        row["value"] = value.into();
        row.as_object_mut().unwrap().remove("error");
    }
    rows
}

fn format(desk: &Desk) -> u8 {
    std::fs::read(desk.path("store.db")).unwrap()[63]
}

#[track_caller]
fn assert_whole(desk: &Desk) {
    let mut runs = desk.ok("runs --format json").rows();
    runs.retain(|run| run["id"] == 1);
    assert_keeps(&runs.into(), &serde_json::from_str(&desk.read("runs.json")).unwrap());
    assert_keeps(
        &desk.ok("eval --run 1 --from starts.fen --format json").json(),
        &corrected_export(desk),
    );
    desk.ok("report --match 1").prints("\"games\":4");
}

#[test]
fn format_1_is_left_alone_by_reading_and_migrated_by_writing() {
    let desk = Desk::with_fixtures("format-1");
    let before = std::fs::read(desk.path("store.db")).unwrap();
    assert_whole(&desk);
    desk.ok("merge store.db --db copy.db");
    assert!(std::fs::read(desk.path("store.db")).unwrap() == before);
    desk.ok("eval --start 0 --engine FAKE");
    assert_eq!(format(&desk), 2);
    assert_whole(&desk);
}

#[test]
fn format_1_is_read_where_it_cannot_be_written() {
    let desk = Desk::with_fixtures("format-1");
    // Permissions do not hold root back, but SQLite itself will not write to a file with this write
    // version.
    let mut bytes = std::fs::read(desk.path("store.db")).unwrap();
    bytes[18] = 3;
    desk.write("store.db", &bytes);
    assert_whole(&desk);
    desk.run("eval --start 0 --engine FAKE").exits(1).says("can be read but not written");
    assert!(std::fs::read(desk.path("store.db")).unwrap() == bytes);
}

#[test]
fn a_kill_during_the_migration_loses_nothing() {
    let desk = Desk::with_fixtures("format-1");
    // The system kills the process as it writes beyond this size: after the old pages, and before
    // the new.
    let blocks = std::fs::metadata(desk.path("store.db")).unwrap().len() / 512 + 8;
    let script =
        format!("ulimit -c 0 && ulimit -f {blocks} && exec \"$0\" eval --start 0 --engine \"$1\"");
    let killed = Outcome::of(desk.program("sh").args(["-c", &script, PROGRAM, fake_engine()]));
    assert_eq!(
        (killed.status, format(&desk), desk.path("store.db-journal").exists()),
        (None, 2, true)
    );
    assert_whole(&desk);
    assert_eq!(format(&desk), 1);
    desk.ok("eval --start 0 --engine FAKE");
    assert_whole(&desk);
}

#[test]
fn a_store_of_format_1_opens_whole() {
    let desk = Desk::with_fixtures("format-1");
    let then = |name: &str| serde_json::from_str::<Value>(&desk.read(name)).unwrap();
    assert_keeps(&desk.ok("runs --format json").json(), &then("runs.json"));
    assert_keeps(
        &desk.ok("eval --stored --from starts.fen --format json").json(),
        &corrected_export(&desk),
    );
    desk.ok("merge store.db --db copy.db").says("4 games added");
    desk.run("merge shard.db --db copy.db").exits(1).says("shard 2 of 2");
}

/// The engine is a shell script, so that its identity is the same on every machine.
#[test]
#[cfg(unix)]
fn a_match_of_format_1_is_found_again_with_its_games() {
    let desk = Desk::with_fixtures("format-1");

    let players = "--engine ./engine,name=A,tc=1+0.1 --engine ./engine,name=B,depth=1";
    let line = format!(
        "match {players} --start 518 --start 518/534 --seed 1 --max-moves 2 --rules extreme --armageddon --pgn again.pgn --format json"
    );
    let summary = desk.ok(&line).says("already finished").json();
    // The release took equal games under a clock for copies, and so counted too few by colour.
    let mut then: Value = serde_json::from_str(&desk.read("summary.json")).unwrap();
    then.as_object_mut().unwrap().retain(|name, _| !name.starts_with("by_"));
    then["distinct_games"] = 4.into();
    assert_keeps(&summary, &then);
    assert_eq!(column(summary["by_start"].as_array().unwrap(), "black_wins"), ["2", "2"]);
    assert_eq!(games(&desk.read("again.pgn")), games(&desk.read("games.pgn")));
    assert_keeps(
        &desk.ok("judge games.pgn --armageddon --format json").json(),
        &serde_json::from_str(&desk.read("judged.json")).unwrap(),
    );
}

#[test]
fn the_exports_of_format_1_read_back() {
    let desk = Desk::with_fixtures("format-1");
    for format in ["epd", "pgn", "csv", "json", "jsonl"] {
        let rows = desk.ok(&format!("list --from export.{format} --format json")).rows();
        assert_eq!(
            column(&rows, "fen"),
            desk.read("starts.fen").lines().collect::<Vec<_>>(),
            "{format}"
        );
    }
}
