//! Tests of which games of a match count: copies, random play, and the end of a sequential test.

use crate::support::{Sandbox, TWO_FAKE_ENGINES, assert_in_range, column, tag_values};

/// A test from one start, which cannot be decided within its pairs.
const OPEN_TEST: &str = "match --start 518 --pairs 8 --sprt 0,1 --format json";

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Stockfish")]
fn a_test_goes_on_if_the_engines_play_at_random() {
    for engines in [
        "--engine 'stockfish,option.Skill Level=0' --engine stockfish --depth 2 --max-moves 20",
        "--engine FAKE,name=A,arg=luck:yes --engine FAKE,name=B --nodes 1k --max-moves 20",
    ] {
        let summary = Sandbox::new().run_ok(&format!("{OPEN_TEST} {engines}")).json();

        assert_eq!(summary["games"], 16, "{engines}");
        assert_eq!(summary["distinct_games"], 16, "{engines}");
        assert_eq!(summary["out_of_games"], false, "{engines}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs real engines")]
fn a_test_of_engines_that_repeat_counts_each_start_once_for_any_workers() {
    // Glaurung has a thread for each CPU unless it is told otherwise.
    let engines = "--engine stockfish --engine glaurung,option.Threads=1 --depth 2 --max-moves 9";
    for jobs in [1, 3] {
        let sandbox = Sandbox::new();
        let command = format!("{OPEN_TEST} {engines} -j {jobs} --pgn games.pgn");

        let summary = sandbox.run_ok(&command).json();

        assert_eq!(summary["games"], 2);
        assert_eq!(summary["out_of_games"], true);
        assert_eq!(tag_values(&sandbox.read("games.pgn"), "Round"), ["1.1", "1.2"]);
        assert_eq!(sandbox.json_rows("runs")[0]["games"], 2);
        sandbox.run_ok(&command).assert_stderr_has("already finished");
    }
}

#[test]
fn equal_games_of_random_players_are_no_copies() {
    let sandbox = Sandbox::new();
    // Each king has three moves, so there are only nine different games.
    let command = "match --engine FAKE,arg=luck:yes --start '7k/8/8/p7/P7/8/8/7K w - - 0 1' \
                   --nodes 1k --max-moves 1 --pairs 30 --format json";

    let distinct = sandbox.run_ok(command).json()["distinct_games"].as_u64().unwrap();

    assert_in_range(distinct, 45..);
    let copy_flags = column(&sandbox.json_rows("games --match 1"), "copy");
    assert_eq!(copy_flags.iter().filter(|&flag| flag == "false").count() as u64, distinct);
    sandbox
        .run_ok("results --match 1 --by player")
        .assert_stderr_has(&format!("Counted {distinct} of 60 games"));
}

#[test]
fn a_crash_is_not_taken_for_random_play() {
    let engines = "--engine FAKE,name=A --engine FAKE,name=B,arg=fault:crash,arg=once:marker";
    let command =
        format!("match {engines} --start 518 --nodes 1k --max-moves 4 --pairs 5 --format json");

    let summary = Sandbox::new().run_ok(&command).json();

    assert_eq!(summary["forfeits"], 1);
    assert_eq!(summary["distinct_games"], 2);
}

#[test]
fn runs_leaves_out_games_beyond_the_end_of_a_test() {
    let sandbox = Sandbox::new();
    let command = "match --engine stockfish,name=A,depth=2 --engine FAKE,name=B,nodes=1k \
                   --pairs 200 --sprt 0,100 --format json";
    // The shard stores games that the test never reaches, as a slow worker's neighbours would.
    sandbox.run_ok(&command.replace("--sprt 0,100", "--shard 100/100"));

    let summary = sandbox.run_ok(command).json();

    assert_in_range(summary["games"].as_u64().unwrap(), ..100);
    let listed = &sandbox.json_rows("runs")[0];
    assert_eq!(listed["games"], summary["games"]);
    let points = |place: usize| summary["standings"][place]["points"].as_f64().unwrap();
    assert_eq!(listed["result"], format!("A {}, B {}", points(0), points(1)));
}

#[test]
fn a_strict_match_fails_for_as_long_as_it_has_a_fault() {
    let sandbox = Sandbox::new();
    let command = "match --engine FAKE,name=A,arg=fault:crash,arg=once:marker --nodes 1k \
                   --max-moves 4 --pairs 2 -j 1 --format json";

    for games in [1, 4, 4] {
        let strict = sandbox
            .run(&format!("{command} --strict"))
            .assert_status(1)
            .assert_stderr_has("first fault: A as White in game 1");
        assert_eq!(strict.json()["games"], games);
    }

    sandbox.run_ok(command);
    sandbox.run_ok(&format!("{command} --strict --fresh"));
}

#[test]
fn pairs_with_an_opening_for_each_game_are_read_back() {
    let sandbox = Sandbox::new();
    let command = format!(
        "match {TWO_FAKE_ENGINES} --nodes 1k --max-moves 6 --pairs 5 --vary 4 --vary-each-game \
         --pgn games.pgn"
    );
    sandbox.run_ok(&command);

    let rows = sandbox
        .run_ok("results games.pgn --by player --format json")
        .assert_stderr_lacks("no partner")
        .rows();

    assert_eq!(rows[0]["pentanomial"], serde_json::json!([0, 0, 5, 0, 0]));
}
