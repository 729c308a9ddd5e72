//! `match`.

use std::collections::HashSet;

use serde_json::json;

use crate::support::{Desk, Outcome, column, games, peer, signal, tool, wait_until};

pub const FAKES: &str = "--engine FAKE,name=A --engine FAKE,name=B";
pub const SHORT: &str = "match --nodes 1k --max-moves 12 --pgn games.pgn --format json";

pub fn tags(desk: &Desk, name: &str) -> Vec<String> {
    let prefix = format!("[{name} \"");
    desk.read("games.pgn")
        .lines()
        .filter_map(|line| Some(line.strip_prefix(&prefix)?.trim_end_matches("\"]").to_owned()))
        .collect()
}

#[test]
fn real_games_are_read_back_by_other_tools_and_by_judge() {
    let desk = Desk::new();
    let line = "match --engine stockfish --engine ethereal --depth 3 --set dfrc --pairs 3 --seed 5 --pgn games.pgn --format json";
    let summary = desk.ok(line).json();
    assert_eq!(
        json!([summary["games"], summary["distinct_games"], summary["forfeits"]]),
        json!([6, 6, 0])
    );
    let (judged, theirs) = (
        desk.ok("judge games.pgn --format json").rows(),
        peer(&desk, &["endings", "games.pgn"]).rows(),
    );
    for rows in [judged, theirs] {
        assert_eq!(
            (column(&rows, "result"), column(&rows, "reason")),
            (tags(&desk, "Result"), tags(&desk, "Ending"))
        );
    }
    let extracted =
        Outcome::of(desk.program(tool("pgn-extract")).args(["--quiet", "games.pgn"])).exits(0);
    assert_eq!(extracted.out.matches("[Event ").count(), 6, "{}", extracted.err);
    assert!(desk.read("games.pgn").contains("/3 0."));
}

#[test]
fn a_timed_armageddon_match_has_no_draws() {
    let desk = Desk::new();
    let times = "--white-tc 0.5+0.01 --black-tc 0.4+0.01 --time-margin 30000 --max-moves 10";
    let line = format!(
        "match --engine stockfish --engine ethereal --set antisym --pairs 1 {times} --rules extreme --armageddon --pgn games.pgn --format json"
    );
    let summary = desk.ok(&line).json();
    assert_eq!(json!([summary["by_colour"]["draws"], summary["forfeits"]]), json!([0, 0]));
    assert_eq!(
        (tags(&desk, "BlackTimeControl"), tags(&desk, "Rules")),
        (vec!["0.4+0.01".into(); 2], vec!["extreme, armageddon".into(); 2])
    );
    desk.ok("judge games.pgn --rules extreme --armageddon").says("0 results changed");
}

#[test]
fn every_pairing_gets_the_same_starts_with_both_colours() {
    let desk = Desk::new();
    let line = format!("{SHORT} {FAKES} --engine FAKE,name=C --start 7 --start 8 --vary 3");
    desk.ok(&line);
    assert_eq!(
        (tags(&desk, "White").concat(), tags(&desk, "Black").concat()),
        ("ABACBC".repeat(2), "BACACB".repeat(2))
    );
    assert_eq!(tags(&desk, "Start").concat(), "777777888888");
    let openings: HashSet<String> = games(&desk.read("games.pgn"))
        .iter()
        .map(|game| game.split(' ').take(3).collect())
        .collect();
    assert_eq!(openings.len(), 2);
    desk.ok(&format!("{line} --gauntlet"));
    assert_eq!(tags(&desk, "White").concat(), "ABAC".repeat(2));
}

#[test]
fn a_fault_loses_that_game_and_no_other() {
    for (fault, limit, ending, termination) in [
        ("crash", "--nodes 1k", "crash", "abandoned"),
        ("illegal", "--nodes 1k", "illegal-move", "illegal move"),
        ("silent", "--nodes 1k --timeout 5", "stall", "stalled connection"),
        ("silent", "--tc 0.1 --time-margin 5000", "time-forfeit", "time forfeit"),
    ] {
        let desk = Desk::new();
        let faulty = format!("FAKE,name=B,arg=fault:{fault},arg=ply:5,arg=once:marker,arg=log:log");
        let line = format!(
            "match --engine FAKE,name=A --engine {faulty} {limit} --pairs 2 -j 1 --max-moves 6 --pgn games.pgn --format json"
        );
        let summary = desk.ok(&line).says("Game 1, A - B, 1-0").json();
        assert_eq!(
            (&summary["forfeits"], &summary["endings"]),
            (&json!(1), &json!({ending: 1, "max-moves": 3}))
        );
        assert_eq!(tags(&desk, "Termination")[0], termination);
        desk.assert_engines_end();
    }
}

#[test]
fn a_flag_fall_against_a_bare_king_is_a_draw() {
    let desk = Desk::new();
    let line = "match --engine FAKE,arg=fault:silent --tc 0.1 --start '4k3/8/8/8/8/8/8/Q3K3 w - - 0 1' --pgn games.pgn";
    desk.ok(line).prints("time-forfeit 2");
    assert_eq!(tags(&desk, "Result"), ["1/2-1/2"; 2]);
}

#[test]
fn a_second_answer_is_not_taken_for_the_next() {
    let desk = Desk::new();
    let summary = desk
        .ok("match --engine FAKE,arg=fault:two-answers --nodes 1k --pairs 2 --max-moves 40 --format json")
        .json();
    assert_eq!(summary["forfeits"], 0);
}

#[test]
fn an_engine_that_cannot_play_scores_nothing() {
    let desk = Desk::new();
    desk.run(&format!("{SHORT} --engine FAKE --engine FAKE,arg=fault:stillborn"))
        .exits(1)
        .says("did not start");
    desk.run(&format!("{SHORT} --engine FAKE --engine ethereal"))
        .exits(1)
        .says("ignores node limits");
    assert!(!desk.path("games.pgn").exists());
}

#[test]
fn an_interrupted_match_resumes_with_each_game_once() {
    let line = format!(
        "{SHORT} --engine FAKE,name=A,arg=log:log,arg=hold:60 --engine FAKE,name=B --pairs 20 --vary 2 --seed 9"
    );
    let unbroken = Desk::new();
    unbroken.write("go-on", "");
    let summary = unbroken.ok(&line).summary();
    for (name, status) in [("INT", Some(130)), ("KILL", None)] {
        let desk = Desk::new();
        let child = desk.spawn(&line);
        wait_until("a game is stored", || desk.logged("holding") > 0 && desk.stored_games() > 0);
        assert_eq!(signal(child, name), status);
        desk.write("go-on", "");
        assert_eq!(desk.ok(&line).says("Resuming").summary(), summary);
        assert_eq!(games(&desk.read("games.pgn")), games(&unbroken.read("games.pgn")));
        assert_eq!(tags(&desk, "Round"), tags(&unbroken, "Round"));
    }
}

#[test]
fn a_signal_that_reaches_the_engines_first_is_nobodys_loss() {
    let desk = Desk::new();
    let line = format!(
        "{SHORT} --pairs 1 -j 1 --engine FAKE,arg=log:log,arg=fault:silent,arg=once:marker"
    );
    let child = desk.spawn(&line);
    wait_until("an engine is thinking, with its child", || desk.logged("pid") == 4);
    // While we are stopped, the engines end and our own signal arrives, so it is no race.
    let kill = |name: &str, pids: &[&str]| {
        Outcome::of(desk.program("kill").args(["-s", name]).args(pids)).exits(0)
    };
    let (log, ours) = (desk.read("log"), child.id().to_string());
    let pids: Vec<&str> = log.lines().filter_map(|line| line.strip_prefix("pid ")).collect();
    kill("STOP", &[&ours]);
    kill("TERM", &pids[1..3]);
    kill("KILL", &pids[3..]);
    desk.assert_engines_end();
    kill("TERM", &[&ours]);
    assert_eq!(signal(child, "CONT"), Some(143));
    assert_eq!(desk.ok(&line).json()["forfeits"], 0);
}

#[test]
fn a_finished_match_says_so_and_can_be_extended_or_replayed() {
    let desk = Desk::new();
    let line = format!("{SHORT} --engine FAKE,arg=log:log");
    desk.ok(&format!("{line} --pairs 1"));
    let searches = desk.logged("go");
    desk.ok(&format!("{line} --pairs 1")).says("already finished").says("--fresh");
    assert_eq!(desk.logged("go"), searches);
    desk.ok(&format!("{line} --pairs 1 --fresh"));
    assert_eq!(desk.logged("go"), 2 * searches);
    desk.ok(&format!("{line} --pairs 2")).says("the store holds 2 of 4 games");
}

#[test]
fn copies_are_warned_of_and_are_no_evidence() {
    let desk = Desk::new();
    let line = format!("{SHORT} --engine FAKE --start 518 --pairs 10");
    let copies = desk.ok(&line).says("add --vary").json();
    assert_eq!(
        json!([copies["games"], copies["by_start"][0]["distinct_games"], copies["pairings"]]),
        json!([20, 1, []])
    );
    assert!(copies["by_colour"]["white_score"]["high"].as_f64() > Some(0.9));
    assert_eq!(desk.ok(&format!("{line} --vary 8")).json()["distinct_games"], 10);
    assert_eq!(desk.ok(&format!("{line} --vary 8 --vary-each-game")).json()["distinct_games"], 20);
}

#[test]
fn a_sequential_test_stops_at_the_same_game_for_any_workers() {
    let desk = Desk::new();
    let line = "match --engine stockfish,depth=2 --engine FAKE,nodes=1k --pairs 200 --sprt 0,100 --format json";
    let [one, three] =
        [1, 3].map(|jobs| desk.ok(&format!("{line} -j {jobs} --db {jobs}.db")).summary());
    assert_eq!(one, three);
    assert!(one["sprt"]["accepted"] == "H1" && one["games"].as_u64() < Some(100), "{one}");
}

#[test]
fn varied_openings_keep_within_their_margin() {
    let desk = Desk::new();
    let first_moves = |margin: u32| {
        desk.ok(&format!(
            "{SHORT} --engine FAKE --start 518 --pairs 40 --vary 1 --vary-margin {margin}"
        ));
        games(&desk.read("games.pgn"))
            .iter()
            .map(|game| game.split(' ').next().unwrap().to_owned())
            .collect::<HashSet<_>>()
            .len()
    };
    // The fake engine's lines are 12 apart.
    assert_eq!([11, 12, 30, 99].map(first_moves), [1, 2, 3, 5]);
}
