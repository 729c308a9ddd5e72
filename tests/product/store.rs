//! Tests of what the store promises: nothing is searched twice, mixed up, lost or damaged.

use std::thread;

use rusqlite::Connection;

use crate::support::{Sandbox, column, fake_engine, signal_and_wait, wait_until};

/// Evaluates 200 starts. More arguments for the engine can be appended.
const EVAL: &str = "eval --set antisym-wide --format csv --engine FAKE,arg=log:log";

/// Runs SQL on a file directly, as another program might.
#[track_caller]
fn execute_sql(sandbox: &Sandbox, file: &str, sql: &str) {
    Connection::open(sandbox.path(file)).unwrap().execute_batch(sql).unwrap();
}

#[test]
fn a_repeated_run_starts_no_search() {
    let sandbox = Sandbox::new();

    let first = sandbox.run_ok(EVAL);
    let second = sandbox.run_ok(EVAL);

    assert_eq!(second.stdout, first.stdout);
    assert_eq!(sandbox.count_logged("go"), 200);
}

#[test]
fn a_start_and_its_reflection_take_one_search() {
    let sandbox = Sandbox::new();

    let rows = sandbox.json_rows("eval --no-castling --engine FAKE,arg=log:log");

    assert_eq!(rows.len(), 960);
    assert_eq!(sandbox.count_logged("go"), 480);
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn unlike_settings_are_never_mixed() {
    let sandbox = Sandbox::new();
    // The last of these only names the default of Hash, and so is the same run as the first.
    for settings in ["nodes=1k", "nodes=2k", "nodes=1k,option.Hash=32", "nodes=1k,option.Hash=16"] {
        sandbox.run_ok(&format!("eval --start 0 --engine FAKE,{settings}"));
    }
    assert_eq!(column(&sandbox.json_rows("runs"), "options"), ["", "", "Hash=32"]);

    // These two engines have the same name, but are different builds.
    let wrapper = format!("#!/bin/sh\nexec '{}'\n", fake_engine());
    for build in [wrapper.clone(), wrapper + "# rebuilt\n"] {
        sandbox.write("wrapper", build);
        sandbox
            .run_ok("eval --start 0 --engine sh,arg=wrapper,nodes=1k")
            .assert_stderr_has("1 of them searched now");
    }
}

#[test]
fn an_interrupted_run_carries_on_to_the_same_output() {
    let command = format!("{EVAL},arg=hold:70 -j 1");
    let uninterrupted = Sandbox::new();
    uninterrupted.release_held_engines();
    let expected = uninterrupted.run_ok(&command).stdout;

    for (signal, status) in [("INT", Some(130)), ("KILL", None)] {
        let sandbox = Sandbox::new();
        let child = sandbox.spawn(&command);
        sandbox.wait_until_logged("holding", 1);
        wait_until("the first 70 starts are stored", || {
            column(&sandbox.json_rows("runs"), "starts") == ["70"]
        });
        assert_eq!(signal_and_wait(child, signal), status);
        assert_eq!(sandbox.count_logged("holding"), 1);

        sandbox.release_held_engines();
        let resumed = sandbox.run_ok(&command).assert_stderr_has("130 of them searched now");

        assert_eq!(resumed.stdout, expected);
    }
}

#[test]
fn two_processes_share_a_store() {
    let sandbox = Sandbox::new();
    // Each process is held until both are under way. The engines are also slow on purpose, so that
    // the two processes keep writing to the store at the same time.
    let command = format!("{EVAL},arg=hold:1,arg=sleep:5 -j 1");

    let [first, second] = thread::scope(|scope| {
        let first = scope.spawn(|| sandbox.run_ok(&command));
        let second = scope.spawn(|| sandbox.run_ok(&command));
        sandbox.wait_until_logged("holding", 2);
        sandbox.release_held_engines();
        [first.join().unwrap(), second.join().unwrap()]
    });

    assert_eq!(first.stdout, second.stdout);
    assert_eq!(column(&sandbox.json_rows("runs"), "starts"), ["200"]);
}

#[test]
fn a_bad_store_is_refused_and_left_untouched() {
    const PAGE_SIZE: usize = 4096;
    /// The offset of `user_version` in an SQLite file. It holds the store's format.
    const FORMAT_OFFSET: usize = 60;

    let sandbox = Sandbox::new();
    sandbox.run_ok("eval --engine FAKE --db good.db");
    let good = sandbox.read_bytes("good.db");
    execute_sql(&sandbox, "other.db", "PRAGMA journal_mode = WAL; CREATE TABLE t (x)");
    let other_database = sandbox.read_bytes("other.db");
    let newer_format = overwritten(&good, FORMAT_OFFSET, &99_u32.to_be_bytes());
    let truncated = good[..good.len() / 2].to_vec();
    let bad_page = overwritten(&good, good.len() - 2 * PAGE_SIZE, &[0xff; PAGE_SIZE]);

    for (bytes, message) in [
        (b"my notes".to_vec(), "is not a fractal960 store"),
        (other_database, "is not a fractal960 store"),
        (newer_format, "format 99, which is newer"),
        (truncated, "is damaged"),
        (bad_page, "is damaged"),
    ] {
        sandbox.write("bad.db", &bytes);
        sandbox
            .run("eval --set antisym --engine FAKE --db bad.db")
            .assert_status(1)
            .assert_stderr_has(message);
        assert_eq!(sandbox.read_bytes("bad.db"), bytes, "{message}");
    }
}

/// Returns a copy of `bytes` in which `patch` replaces what was at `offset`.
fn overwritten(bytes: &[u8], offset: usize, patch: &[u8]) -> Vec<u8> {
    let mut copy = bytes.to_vec();
    copy[offset..offset + patch.len()].copy_from_slice(patch);
    copy
}

#[test]
fn stored_results_need_no_engine() {
    let sandbox = Sandbox::new();
    let select = "select --set chess324 --band 0.30..0.50 --format json";
    let searched = sandbox.run_ok(&format!("{select} --nodes 2k"));
    assert!(!searched.rows().is_empty());

    for flags in ["--stored", "--run 1", "--nodes 2k", "--engine stockfish --nodes 2k"] {
        let stored = sandbox.run_without_engines(&format!("{select} {flags}")).assert_status(0);
        assert_eq!(stored.stdout, searched.stdout, "{flags}");
    }
    let whole_run = sandbox.run_without_engines("eval --run 1 --format json").assert_status(0);
    assert_eq!(whole_run.rows().len(), 324);
    sandbox
        .run_ok("eval --stored --set chess960")
        .assert_stderr_has("942 of 960 starts are not stored");
    sandbox.run("eval --stored --nodes 9k").assert_status(1).assert_stderr_has("fractal960 runs");
}

#[test]
fn a_changed_row_is_refused_although_the_file_is_sound() {
    let sandbox = Sandbox::new();
    sandbox.run_ok("eval --start 0 --engine FAKE");
    sandbox.run_ok("match --start 0 --engine FAKE --nodes 1k --max-moves 1");

    execute_sql(&sandbox, "store.db", "UPDATE evaluations SET nodes = nodes + 1");
    execute_sql(
        &sandbox,
        "store.db",
        "UPDATE games SET record = replace(record, '1/2-1/2', '1-0')",
    );

    sandbox.run("eval --run 1").assert_status(1).assert_stderr_has("does not match its checksum");
    sandbox
        .run("report --match 1")
        .assert_status(1)
        .assert_stderr_has("does not match its checksum");
    sandbox
        .run("merge store.db --db copy.db")
        .assert_status(1)
        .assert_stderr_has("store.db is damaged");
}

#[test]
fn a_stopped_search_is_merged_and_never_taken_for_a_full_one() {
    let sandbox = Sandbox::new();
    // In each store, the evaluation is turned into a search that was stopped after some nodes.
    for (store, nodes) in [("short.db", 100), ("long.db", 900)] {
        sandbox.run_ok(&format!("eval --start 0 --engine FAKE --db {store}"));
        let sql = format!(
            "INSERT INTO stopped_searches
             SELECT run, position, {nodes}, iterations, NULL FROM evaluations;
             DELETE FROM evaluations"
        );
        execute_sql(&sandbox, store, &sql);
    }

    sandbox.run_ok("merge short.db long.db short.db");

    // Only the longer of the two searches is kept.
    let merged = Connection::open(sandbox.path("store.db")).unwrap();
    let nodes = merged.query_row("SELECT sum(nodes) FROM stopped_searches", [], |row| row.get(0));
    assert_eq!(nodes, Ok(900));
    sandbox.run("eval --start 0 --stored").assert_status(1).assert_stderr_has("holds none");
    sandbox.run_ok("eval --start 0 --engine FAKE").assert_stderr_has("1 of them searched now");
}
