//! What could make a match's verdict wrong without a word.

use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use crate::matches::{FAKES, SHORT, tags};
use crate::support::{Desk, column, games, send, signal, wait_until};

const LUCKY: &str =
    "match --engine FAKE,name=A --engine FAKE,name=B --each arg=luck:yes --tc 600 --max-moves 9";

#[test]
fn a_stop_is_no_forfeit_or_stall() {
    for (limit, replays) in [("--tc 1 --time-margin 1000", 1), ("--nodes 1k --timeout 2", 0)] {
        let desk = Desk::new();
        let line = format!(
            "match --engine FAKE,arg=hold:1,arg=log:log {limit} --pairs 1 -j 1 --max-moves 3 --format json"
        );
        let child =
            desk.command(&line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        wait_until("an engine thinks", || desk.logged("holding") > 0);
        send(&child, "STOP");
        desk.write("go-on", "");
        std::thread::sleep(Duration::from_millis(2500));
        send(&child, "CONT");
        let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
        assert_eq!(said.matches("begins again").count().min(1), replays, "{said}");
        assert_eq!(
            desk.ok(&line).says("already finished").json()["endings"],
            json!({"max-moves": 2})
        );
    }
}

#[test]
fn equal_games_under_a_clock_are_no_copies() {
    let desk = Desk::new();
    let line = "match --engine FAKE,name=A --engine FAKE,name=B,arg=fault:illegal --start 518 --pairs 5 --format json";
    let [timed, fixed] =
        ["--tc 600", "--nodes 1k"].map(|limit| desk.ok(&format!("{line} {limit}")).json());
    assert_eq!(
        json!([timed["distinct_games"], timed["pairings"][0]["pentanomial"]]),
        json!([10, [0, 0, 0, 0, 5]])
    );
    assert_eq!(
        json!([fixed["distinct_games"], fixed["pairings"][0]["pentanomial"]]),
        json!([2, [0, 0, 0, 0, 1]])
    );
}

#[test]
fn faults_stand_beside_the_verdict_with_their_owner() {
    let desk = Desk::new();
    let line = "match --engine FAKE,name=A --engine FAKE,name=B,arg=fault:crash --nodes 1k --sprt 0,150 -j 1";
    let text = desk.ok(line).out;
    let top: Vec<_> = text.lines().take_while(|line| !line.is_empty()).collect();
    assert!(top[0].starts_with("Verdict on A: H1 accepted"), "{text}");
    let summary = desk.ok(&format!("{line} --format json")).json();
    assert!(
        top.contains(&format!("Faults: B had {} crashes", summary["games"]).as_str()),
        "{text}"
    );
    assert_eq!(
        json!([summary["engines"][0]["crashes"], summary["engines"][1]["crashes"]]),
        json!([0, summary["games"]])
    );
}

#[test]
fn overruns_are_counted_and_end_a_strict_match() {
    for limit in ["--movetime 1 --time-margin 0", "--tc 0.001+0.001 --time-margin 60000"] {
        let desk = Desk::new();
        let line = format!(
            "match --engine FAKE,name=Slow,arg=sleep:150 {limit} --pairs 2 -j 1 --max-moves 1 --format json"
        );
        let strict = desk
            .run(&format!("{line} --strict"))
            .exits(1)
            .says("first fault: Slow as White in game 1: it took");
        assert_eq!(strict.json()["games"], 1);
        let summary = desk.ok(&line).json();
        assert_eq!(summary["forfeits"], 0);
        assert!(summary["engines"][0]["overruns"].as_u64() >= Some(4), "{summary}");
    }
}

#[test]
fn two_processes_on_one_timed_match_agree_with_the_store() {
    let desk = Desk::new();
    let line = format!("{LUCKY} --each arg=hold:1,arg=log:log --pairs 10 -j 1 --format json");
    let children =
        ["one", "two"].map(|name| desk.spawn(&format!("{line} -o {name}.json --pgn {name}.pgn")));
    wait_until("both play", || desk.logged("holding") == 2);
    desk.write("go-on", "");
    children.into_iter().for_each(|mut child| assert!(child.wait().unwrap().success()));
    assert_eq!(
        [desk.read("one.json"), desk.read("two.json")],
        [(); 2].map(|()| desk.ok(&line).out)
    );
    assert_eq!(
        [desk.read("one.pgn"), desk.read("two.pgn")],
        [(); 2].map(|()| desk.ok("games --match 1").out)
    );
}

#[test]
fn a_merge_keeps_two_timed_plays_and_joins_two_fixed_ones() {
    let desk = Desk::new();
    for store in ["a", "b"] {
        desk.ok(&format!("{LUCKY} --pairs 2 --db {store}.db"));
        desk.ok(&format!("{SHORT} {FAKES} --pairs 3 --db {store}.db"));
    }
    desk.ok("merge a.db b.db")
        .says("14 games added, 6 already held")
        .says("1 match had other games");
    desk.ok("merge b.db a.db").says("0 games added");
    assert_eq!(column(&desk.ok("runs --format json").rows(), "games"), ["4", "6", "4"]);
    assert_eq!(desk.ok("games --match 3").out, desk.ok("games --match 1 --db b.db").out);
}

#[test]
fn an_interrupted_fresh_match_prints_its_summary_and_carries_on() {
    for (name, status) in [("INT", 130), ("HUP", 129)] {
        let desk = Desk::new();
        let line = format!("{SHORT} --engine FAKE,arg=hold:30,arg=log:log --pairs 9 -j 1 --fresh");
        let child = desk.spawn(&format!("{line} -o summary.json"));
        wait_until("the PGN has grown", || {
            desk.logged("holding") > 0 && tags(&desk, "Round").len() == 2
        });
        assert_eq!(signal(child, name), Some(status));
        assert!(desk.read("summary.json").contains(r#""games": 2,"#));
        desk.write("go-on", "");
        let resumed = desk.ok(&line).says("the store holds 2 of 18");
        assert!(!resumed.err.contains("is kept as") && games(&desk.read("games.pgn")).len() == 18);
    }
}

#[test]
fn a_match_under_nohup_outlasts_its_terminal() {
    let desk = Desk::new();
    let play =
        desk.command(&format!("{SHORT} --engine FAKE,arg=hold:1,arg=log:log --pairs 9 -j 1"));
    let mut nohup = desk.program("nohup");
    nohup.arg(play.get_program()).args(play.get_args());
    let mut child = nohup.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("it plays", || desk.logged("holding") > 0);
    send(&child, "HUP");
    desk.write("go-on", "");
    assert!(child.wait().unwrap().success() && desk.stored_games() == 18);
}

#[test]
fn a_test_ends_when_only_copies_are_left() {
    let desk = Desk::new();
    let line =
        format!("match {FAKES} --nodes 1k --max-moves 2 --start 1 --start 2 --pairs 1M --sprt 0,5");
    desk.ok(&line)
        .prints("undecided")
        .prints("would only be copies")
        .prints("4 of 2,000,000 games");
    desk.ok(&format!("{line} --vary 1")).prints("would only be copies");
}

#[test]
fn a_locked_store_is_told_of_and_nothing_is_lost() {
    let desk = Desk::new();
    let mut command =
        desk.command(&format!("{SHORT} --engine FAKE,arg=hold:1,arg=log:log --pairs 1 -j 1"));
    let said = std::fs::File::create(desk.path("said")).unwrap();
    let mut child = command.stdout(Stdio::null()).stderr(said).spawn().unwrap();
    wait_until("it plays", || desk.logged("holding") > 0);
    let reader = rusqlite::Connection::open(desk.path("store.db")).unwrap();
    reader.execute_batch("BEGIN; SELECT count(*) FROM games").unwrap();
    desk.write("go-on", "");
    wait_until("it says so", || desk.read("said").contains("another program has locked the store"));
    drop(reader);
    assert!(child.wait().unwrap().success() && desk.stored_games() == 2);
}

#[test]
fn a_new_match_says_what_changed_and_runs_tells_them_apart() {
    let desk = Desk::new();
    desk.install_fake_engine("new");
    let line =
        "match --engine ./new,name=A --engine FAKE,name=B --nodes 1k --pairs 2 --max-moves 2";
    desk.ok(line)
        .prints("Elo +0.00 (no interval, since every pair ended alike)")
        .says("That takes about");
    desk.ok(&format!("{line} --each option.Hash=32"))
        .says("differs from match 1: A's Hash was not set, and is 32");
    crate::support::Outcome::of(desk.program("sh").args(["-c", "echo >> new"])).exits(0);
    desk.ok(line).says("differs from match 1: A's program was build");
    let rows = desk.ok("runs --format json").rows();
    assert!(column(&rows, "settings")[1].starts_with("A: Hash=32; B: Hash=32;"));
    assert!(rows[0]["result"] == "A 2, B 2" && column(&rows, "date")[0].ends_with("UTC"));
}
