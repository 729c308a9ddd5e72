//! Tests that stores of format 1, and the files that were exported from them, can still be used.
//!
//! The fixtures stand for files that users hold. Never regenerate them; add new ones instead.

use serde_json::Value;

use crate::support::{
    PROGRAM, Sandbox, array, assert_keeps_fields, column, fake_engine, movetexts,
};

/// The offset of the last byte of `user_version` in an SQLite file. It holds the store's format.
const FORMAT_OFFSET: usize = 63;

/// The offset of the write version in an SQLite file.
const WRITE_VERSION_OFFSET: usize = 18;

/// Returns the rows of `export.json`, corrected to what the program should give today.
///
/// The exported values are the means of the last four scores, which was wrong, and the exported
/// rows have no error estimates.
fn corrected_export(sandbox: &Sandbox) -> Value {
    let correct_values = [Some(32), Some(62), Some(46), Some(37), None];
    let mut rows = sandbox.read_json("export.json");
    for (row, value) in rows.as_array_mut().unwrap().iter_mut().zip(correct_values) {
        row["value"] = value.into();
        row.as_object_mut().unwrap().remove("error");
    }
    rows
}

/// Reads the store's format from the header of the file. Opening the store would roll back an
/// interrupted migration.
fn store_format(sandbox: &Sandbox) -> u8 {
    sandbox.read_bytes("store.db")[FORMAT_OFFSET]
}

/// Asserts that the store still has the run and the match of the fixture.
#[track_caller]
fn assert_nothing_is_lost(sandbox: &Sandbox) {
    let mut runs = sandbox.json_rows("runs");
    runs.retain(|run| run["id"] == 1);
    assert_keeps_fields(&runs.into(), &sandbox.read_json("runs.json"));
    let rows = sandbox.run_ok("eval --run 1 --from starts.fen --format json").json();
    assert_keeps_fields(&rows, &corrected_export(sandbox));
    sandbox.run_ok("report --match 1").assert_stdout_has("\"games\":4");
}

#[test]
fn format_1_is_left_alone_by_reading_and_migrated_by_writing() {
    let sandbox = Sandbox::with_fixtures("format-1");
    let original = sandbox.read_bytes("store.db");

    assert_nothing_is_lost(&sandbox);
    sandbox.run_ok("merge store.db --db copy.db");
    assert!(sandbox.read_bytes("store.db") == original, "reading has changed the store");

    sandbox.run_ok("eval --start 0 --engine FAKE");
    assert_eq!(store_format(&sandbox), 2);
    assert_nothing_is_lost(&sandbox);
}

#[test]
fn format_1_is_read_where_it_cannot_be_written() {
    let sandbox = Sandbox::with_fixtures("format-1");
    // Permissions would not stop root, but SQLite refuses to write to a file whose write version is
    // higher than 2.
    let mut read_only = sandbox.read_bytes("store.db");
    read_only[WRITE_VERSION_OFFSET] = 3;
    sandbox.write("store.db", &read_only);

    assert_nothing_is_lost(&sandbox);
    sandbox
        .run("eval --start 0 --engine FAKE")
        .assert_status(1)
        .assert_stderr_has("can be read but not written");
    assert!(sandbox.read_bytes("store.db") == read_only, "the read-only store has changed");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_kill_during_the_migration_loses_nothing() {
    /// The unit of `ulimit -f`, in bytes.
    const BLOCK_SIZE: usize = 512;

    let sandbox = Sandbox::with_fixtures("format-1");
    // The system kills a process that writes beyond this file size. By then the migration has
    // rewritten the old pages of the store, but has not yet added the new pages.
    let max_blocks = sandbox.read_bytes("store.db").len() / BLOCK_SIZE + 8;
    let script = format!(
        "ulimit -c 0 && ulimit -f {max_blocks} && exec \"$0\" eval --start 0 --engine \"$1\""
    );

    let killed = sandbox.run_tool("sh", &["-c", &script, PROGRAM, fake_engine()]);
    assert_eq!(killed.status, None, "{killed:?}");
    assert_eq!(store_format(&sandbox), 2);
    assert!(sandbox.has_file("store.db-journal"), "the migration was not interrupted");

    // The next reader rolls the migration back.
    assert_nothing_is_lost(&sandbox);
    assert_eq!(store_format(&sandbox), 1);

    sandbox.run_ok("eval --start 0 --engine FAKE");
    assert_nothing_is_lost(&sandbox);
}

#[test]
fn a_store_of_format_1_opens_whole() {
    let sandbox = Sandbox::with_fixtures("format-1");

    let runs = sandbox.run_ok("runs --format json").json();
    assert_keeps_fields(&runs, &sandbox.read_json("runs.json"));
    let rows = sandbox.run_ok("eval --stored --from starts.fen --format json").json();
    assert_keeps_fields(&rows, &corrected_export(&sandbox));

    sandbox.run_ok("merge store.db --db copy.db").assert_stderr_has("4 games added");
    sandbox.run("merge shard.db --db copy.db").assert_status(1).assert_stderr_has("shard 2 of 2");
}

/// The fixture's engine is a shell script, so that its identity is the same on every machine.
#[test]
#[cfg(unix)]
fn a_match_of_format_1_is_found_again_with_its_games() {
    let sandbox = Sandbox::with_fixtures("format-1");
    // The fixture's summary wrongly takes equal games under a clock for copies. So its number of
    // distinct games is too low, and so are its counts by colour and by start.
    let mut expected = sandbox.read_json("summary.json");
    expected.as_object_mut().unwrap().retain(|name, _| !name.starts_with("by_"));
    expected["distinct_games"] = 4.into();
    let command = "match --engine ./engine,name=A,tc=1+0.1 --engine ./engine,name=B,depth=1 \
                   --start 518 --start 518/534 --seed 1 --max-moves 2 --rules extreme --armageddon \
                   --pgn again.pgn --format json";

    let summary = sandbox.run_ok(command).assert_stderr_has("already finished").json();

    assert_keeps_fields(&summary, &expected);
    assert_eq!(column(array(&summary, "by_start"), "black_wins"), ["2", "2"]);
    assert_eq!(movetexts(&sandbox.read("again.pgn")), movetexts(&sandbox.read("games.pgn")));
    let judged = sandbox.run_ok("judge games.pgn --armageddon --format json").json();
    assert_keeps_fields(&judged, &sandbox.read_json("judged.json"));
}

#[test]
fn the_exports_of_format_1_read_back() {
    let sandbox = Sandbox::with_fixtures("format-1");
    let fens = sandbox.read("starts.fen");
    for format in ["epd", "pgn", "csv", "json", "jsonl"] {
        let rows = sandbox.json_rows(&format!("list --from export.{format}"));
        assert_eq!(column(&rows, "fen"), Vec::from_iter(fens.lines()), "{format}");
    }
}
