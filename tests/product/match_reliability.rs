//! Tests of events that could silently make the verdict of a match wrong.

use std::fs::File;
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use serde_json::json;

use crate::support::{
    CommandOutput, SHORT_MATCH, Sandbox, TWO_FAKE_ENGINES, assert_in_range, column, fake_engine,
    movetexts, send_signal, signal_and_wait, tag_values, wait_until,
};

/// A timed match whose games differ each time that it is played.
const RANDOM_MATCH: &str =
    "match --engine FAKE,name=A --engine FAKE,name=B --each arg=luck:yes --tc 600 --max-moves 9";

/// An engine that pauses in its second search, until the test releases it.
const HELD_ENGINE: &str = "--engine FAKE,arg=hold:1,arg=log:log";

#[test]
#[cfg_attr(windows, ignore = "needs Unix signals")]
fn a_pause_of_the_program_is_no_forfeit_or_stall() {
    /// Both limits below give a move two seconds, and this pause is longer.
    const PAUSE: Duration = Duration::from_millis(2500);

    for (limit, is_replayed) in
        [("--tc 1 --time-margin 1000", true), ("--nodes 1k --timeout 2", false)]
    {
        let sandbox = Sandbox::new();
        let command =
            format!("match {HELD_ENGINE} {limit} --pairs 1 -j 1 --max-moves 3 --format json");
        let child = sandbox
            .command(&command)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        sandbox.wait_until_logged("holding", 1);

        send_signal(&child, "STOP");
        sandbox.release_held_engines();
        // This sleep waits for no event. The pause itself is the subject of the test.
        thread::sleep(PAUSE);
        send_signal(&child, "CONT");

        let output = CommandOutput::from(child.wait_with_output().unwrap()).assert_status(0);
        assert_eq!(output.stderr.contains("begins again"), is_replayed, "{}", output.stderr);
        let summary = sandbox.run_ok(&command).assert_stderr_has("already finished").json();
        assert_eq!(summary["endings"], json!({"max-moves": 2}));
    }
}

#[test]
fn equal_games_under_a_clock_are_no_copies() {
    let sandbox = Sandbox::new();
    let command = "match --engine FAKE,name=A --engine FAKE,name=B,arg=fault:illegal --start 518 \
                   --pairs 5 --format json";

    let with_clock = sandbox.run_ok(&format!("{command} --tc 600")).json();
    assert_eq!(with_clock["distinct_games"], 10);
    assert_eq!(with_clock["pairings"][0]["pentanomial"], json!([0, 0, 0, 0, 5]));

    let with_node_limit = sandbox.run_ok(&format!("{command} --nodes 1k")).json();
    assert_eq!(with_node_limit["distinct_games"], 2);
    assert_eq!(with_node_limit["pairings"][0]["pentanomial"], json!([0, 0, 0, 0, 1]));
}

#[test]
fn faults_stand_beside_the_verdict_with_their_owner() {
    let sandbox = Sandbox::new();
    let command = "match --engine FAKE,name=A --engine FAKE,name=B,arg=fault:crash --nodes 1k \
                   --sprt 0,150 -j 1";

    let text = sandbox.run_ok(command).stdout;
    let summary = sandbox.run_ok(&format!("{command} --format json")).json();

    let games = summary["games"].as_u64().unwrap();
    assert!(text.starts_with("Verdict on A: H1 accepted"), "{text}");
    let first_paragraph: Vec<&str> = text.lines().take_while(|line| !line.is_empty()).collect();
    let faults_line = format!("Faults: B had {games} crashes");
    assert!(first_paragraph.contains(&faults_line.as_str()), "{text}");
    assert_eq!(summary["engines"][0]["crashes"], 0);
    assert_eq!(summary["engines"][1]["crashes"], games);
}

/// The engine's slowness is the subject of this test, so the engine really sleeps.
#[test]
fn overruns_are_counted_and_end_a_strict_match() {
    for limit in ["--movetime 1 --time-margin 0", "--tc 0.001+0.001 --time-margin 60000"] {
        let sandbox = Sandbox::new();
        let command = format!(
            "match --engine FAKE,name=Slow,arg=sleep:150 {limit} --pairs 2 -j 1 --max-moves 1 \
             --format json"
        );

        let strict = sandbox
            .run(&format!("{command} --strict"))
            .assert_status(1)
            .assert_stderr_has("first fault: Slow as White in game 1: it took");
        assert_eq!(strict.json()["games"], 1);

        let lenient = sandbox.run_ok(&command).json();
        assert_eq!(lenient["forfeits"], 0);
        assert_in_range(lenient["engines"][0]["overruns"].as_u64().unwrap(), 4..);
    }
}

#[test]
fn two_processes_on_one_timed_match_agree_with_the_store() {
    let sandbox = Sandbox::new();
    let command =
        format!("{RANDOM_MATCH} --each arg=hold:1,arg=log:log --pairs 10 -j 1 --format json");
    let names = ["one", "two"];

    let children =
        names.map(|name| sandbox.spawn(&format!("{command} -o {name}.json --pgn {name}.pgn")));
    sandbox.wait_until_logged("holding", 2);
    assert_eq!(sandbox.count_logged("holding"), 2);
    sandbox.release_held_engines();
    for mut child in children {
        assert_eq!(child.wait().unwrap().code(), Some(0));
    }

    for name in names {
        assert_eq!(sandbox.read(&format!("{name}.json")), sandbox.run_ok(&command).stdout);
        assert_eq!(sandbox.read(&format!("{name}.pgn")), sandbox.run_ok("games --match 1").stdout);
    }
}

#[test]
fn a_merge_keeps_two_timed_matches_apart_and_joins_two_repeatable_ones() {
    let sandbox = Sandbox::new();
    for store in ["a.db", "b.db"] {
        sandbox.run_ok(&format!("{RANDOM_MATCH} --pairs 2 --db {store}"));
        sandbox.run_ok(&format!("{SHORT_MATCH} {TWO_FAKE_ENGINES} --pairs 3 --db {store}"));
    }

    sandbox
        .run_ok("merge a.db b.db")
        .assert_stderr_has("14 games added, 6 already held")
        .assert_stderr_has("1 match had other games");
    sandbox.run_ok("merge b.db a.db").assert_stderr_has("0 games added");

    assert_eq!(column(&sandbox.json_rows("runs"), "games"), ["4", "6", "4"]);
    let merged_games = sandbox.run_ok("games --match 3").stdout;
    let original_games = sandbox.run_ok("games --match 1 --db b.db").stdout;
    assert_eq!(movetexts(&merged_games).len(), 4);
    assert_eq!(merged_games, original_games);
}

#[test]
fn an_interrupted_fresh_match_prints_its_summary_and_carries_on() {
    for (signal, status) in [("INT", 130), ("HUP", 129)] {
        let sandbox = Sandbox::new();
        let command =
            format!("{SHORT_MATCH} --engine FAKE,arg=hold:30,arg=log:log --pairs 9 -j 1 --fresh");
        let child = sandbox.spawn(&format!("{command} -o summary.json"));
        sandbox.wait_until_logged("holding", 1);
        wait_until("the PGN has two games", || {
            sandbox.has_file("games.pgn")
                && tag_values(&sandbox.read("games.pgn"), "Round").len() == 2
        });

        assert_eq!(signal_and_wait(child, signal), Some(status));
        assert_eq!(sandbox.read_json("summary.json")["games"], 2);

        sandbox.release_held_engines();
        sandbox
            .run_ok(&command)
            .assert_stderr_has("the store holds 2 of 18")
            .assert_stderr_lacks("is kept as");
        assert_eq!(movetexts(&sandbox.read("games.pgn")).len(), 18);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix signals")]
fn a_match_under_nohup_outlasts_its_terminal() {
    let sandbox = Sandbox::new();
    let command = sandbox.command(&format!("{SHORT_MATCH} {HELD_ENGINE} --pairs 9 -j 1"));
    let mut nohup = sandbox.tool_command("nohup");
    nohup.arg(command.get_program()).args(command.get_args());
    let mut child = nohup.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    sandbox.wait_until_logged("holding", 1);

    send_signal(&child, "HUP");
    sandbox.release_held_engines();

    assert_eq!(child.wait().unwrap().code(), Some(0));
    assert_eq!(sandbox.count_stored_games(), 18);
}

#[test]
fn a_sequential_test_ends_when_only_copies_are_left() {
    let sandbox = Sandbox::new();
    let command = format!(
        "match {TWO_FAKE_ENGINES} --nodes 1k --max-moves 2 --start 1 --start 2 --pairs 1M \
         --sprt 0,5"
    );
    sandbox
        .run_ok(&command)
        .assert_stdout_has("undecided")
        .assert_stdout_has("would only be copies")
        .assert_stdout_has("4 of 2,000,000 games");
    sandbox.run_ok(&format!("{command} --vary 1")).assert_stdout_has("would only be copies");
}

#[test]
fn a_locked_store_is_reported_and_nothing_is_lost() {
    let sandbox = Sandbox::new();
    let stderr = File::create(sandbox.path("stderr")).unwrap();
    let mut command = sandbox.command(&format!("{SHORT_MATCH} {HELD_ENGINE} --pairs 1 -j 1"));
    let mut child = command.stdout(Stdio::null()).stderr(stderr).spawn().unwrap();
    sandbox.wait_until_logged("holding", 1);

    // An open read transaction keeps the match from saving its first game.
    let reader = rusqlite::Connection::open(sandbox.path("store.db")).unwrap();
    reader.execute_batch("BEGIN; SELECT count(*) FROM games").unwrap();
    sandbox.release_held_engines();
    wait_until("the lock is reported", || {
        sandbox.read("stderr").contains("another program has locked the store")
    });
    drop(reader);

    assert_eq!(child.wait().unwrap().code(), Some(0));
    assert_eq!(sandbox.count_stored_games(), 2);
}

#[test]
fn a_new_match_says_what_changed_and_runs_tells_them_apart() {
    let sandbox = Sandbox::new();
    sandbox.install_fake_engine("new");
    let command =
        "match --engine ./new,name=A --engine FAKE,name=B --nodes 1k --pairs 2 --max-moves 2";
    sandbox
        .run_ok(command)
        .assert_stdout_has("Elo +0.00 (no interval, since every pair ended alike)")
        .assert_stderr_has("That takes about");

    sandbox
        .run_ok(&format!("{command} --each option.Hash=32"))
        .assert_stderr_has("differs from match 1: A's Hash was not set, and is 32");

    // One more byte makes the program another build.
    sandbox.write("rebuilt", [std::fs::read(fake_engine()).unwrap(), vec![0]].concat());
    sandbox.install_program(sandbox.path("rebuilt"), "new");
    sandbox.run_ok(command).assert_stderr_has("differs from match 1: A's program was build");

    let runs = sandbox.json_rows("runs");
    assert_eq!(runs[0]["result"], "A 2, B 2");
    let date = runs[0]["date"].as_str().unwrap();
    assert!(date.ends_with("UTC"), "{date}");
    let settings = runs[1]["settings"].as_str().unwrap();
    assert!(settings.starts_with("A: Hash=32; B: Hash=32;"), "{settings}");
}
