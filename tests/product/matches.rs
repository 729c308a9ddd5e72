//! Tests of `match`: its schedule, its forfeits, and resuming it.

use itertools::Itertools;
use serde_json::json;

use crate::support::{
    SHORT_MATCH, Sandbox, TWO_FAKE_ENGINES, assert_contains, assert_in_range, column, movetexts,
    python_chess, send_signal, signal_and_wait, tag_values, tool_path, wait_until,
};

/// Counts the different ways in which the games of a PGN text begin, over this many plies.
fn count_openings(pgn: &str, plies: usize) -> usize {
    movetexts(pgn).iter().map(|game| game.split(' ').take(plies).join(" ")).unique().count()
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs python-chess")]
fn real_games_are_read_back_by_other_tools_and_by_judge() {
    let sandbox = Sandbox::new();
    let command = "match --engine stockfish --engine ethereal --depth 3 --set dfrc --pairs 3 \
                   --seed 5 --pgn games.pgn --format json";

    let summary = sandbox.run_ok(command).json();

    assert_eq!(summary["games"], 6);
    assert_eq!(summary["distinct_games"], 6);
    assert_eq!(summary["forfeits"], 0);
    let pgn = sandbox.read("games.pgn");
    // A move's comment has the depth, and then the time in seconds.
    assert_contains(&pgn, "/3 0.");

    let by_judge = sandbox.json_rows("judge games.pgn");
    let by_python_chess = python_chess(&sandbox, &["endings", "games.pgn"]).rows();
    for verdicts in [by_judge, by_python_chess] {
        assert_eq!(column(&verdicts, "result"), tag_values(&pgn, "Result"));
        assert_eq!(column(&verdicts, "reason"), tag_values(&pgn, "Ending"));
    }
    let extracted =
        sandbox.run_tool(tool_path("pgn-extract"), &["--quiet", "games.pgn"]).assert_status(0);
    assert_eq!(extracted.stdout.matches("[Event ").count(), 6, "{}", extracted.stderr);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs real engines")]
fn a_timed_armageddon_match_has_no_draws() {
    let sandbox = Sandbox::new();
    let command = "match --engine stockfish --engine ethereal --set antisym --pairs 1 \
                   --white-tc 0.5+0.01 --black-tc 0.4+0.01 --time-margin 30000 --max-moves 10 \
                   --rules extreme --armageddon --pgn games.pgn --format json";

    let summary = sandbox.run_ok(command).json();

    assert_eq!(summary["by_colour"]["draws"], 0);
    assert_eq!(summary["forfeits"], 0);
    let pgn = sandbox.read("games.pgn");
    assert_eq!(tag_values(&pgn, "BlackTimeControl"), ["0.4+0.01"; 2]);
    assert_eq!(tag_values(&pgn, "Rules"), ["extreme, armageddon"; 2]);
    sandbox
        .run_ok("judge games.pgn --rules extreme --armageddon")
        .assert_stderr_has("0 results changed");
}

#[test]
fn every_pairing_gets_the_same_starts_with_both_colours() {
    let sandbox = Sandbox::new();
    let command = format!(
        "{SHORT_MATCH} {TWO_FAKE_ENGINES} --engine FAKE,name=C --start 7 --start 8 --vary 3"
    );

    sandbox.run_ok(&command);
    let round_robin = sandbox.read("games.pgn");
    assert_eq!(tag_values(&round_robin, "White").concat(), "ABACBC".repeat(2));
    assert_eq!(tag_values(&round_robin, "Black").concat(), "BACACB".repeat(2));
    assert_eq!(tag_values(&round_robin, "Start").concat(), "777777888888");
    assert_eq!(count_openings(&round_robin, 3), 2);

    sandbox.run_ok(&format!("{command} --gauntlet"));
    let gauntlet = sandbox.read("games.pgn");
    assert_eq!(tag_values(&gauntlet, "White").concat(), "ABAC".repeat(2));
}

#[test]
fn a_fault_loses_that_game_and_no_other() {
    for (fault, limit, ending, termination) in [
        ("crash", "--nodes 1k", "crash", "abandoned"),
        ("illegal", "--nodes 1k", "illegal-move", "illegal move"),
        ("silent", "--nodes 1k --timeout 5", "stall", "stalled connection"),
        ("silent", "--tc 0.1 --time-margin 5000", "time-forfeit", "time forfeit"),
    ] {
        let sandbox = Sandbox::new();
        let faulty = format!("FAKE,name=B,arg=fault:{fault},arg=ply:5,arg=once:marker,arg=log:log");
        let command = format!(
            "match --engine FAKE,name=A --engine {faulty} {limit} --pairs 2 -j 1 --max-moves 6 \
             --pgn games.pgn --format json"
        );

        let summary = sandbox.run_ok(&command).assert_stderr_has("Game 1, A - B, 1-0").json();

        assert_eq!(summary["forfeits"], 1, "{ending}");
        assert_eq!(summary["endings"], json!({ending: 1, "max-moves": 3}));
        assert_eq!(tag_values(&sandbox.read("games.pgn"), "Termination")[0], termination);
        sandbox.assert_engines_end();
    }
}

#[test]
fn a_flag_fall_against_a_bare_king_is_a_draw() {
    let sandbox = Sandbox::new();
    let command = "match --engine FAKE,arg=fault:silent --tc 0.1 \
                   --start '4k3/8/8/8/8/8/8/Q3K3 w - - 0 1' --pgn games.pgn";

    sandbox.run_ok(command).assert_stdout_has("time-forfeit 2");

    assert_eq!(tag_values(&sandbox.read("games.pgn"), "Result"), ["1/2-1/2"; 2]);
}

#[test]
fn a_second_answer_is_not_taken_for_the_next() {
    let command = "match --engine FAKE,arg=fault:two-answers --nodes 1k --pairs 2 --max-moves 40 \
                   --format json";

    let summary = Sandbox::new().run_ok(command).json();

    assert_eq!(summary["games"], 4);
    assert_eq!(summary["forfeits"], 0);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs real engines")]
fn an_engine_that_cannot_play_scores_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!("{SHORT_MATCH} --engine FAKE --engine FAKE,arg=fault:stillborn"))
        .assert_status(1)
        .assert_stderr_has("did not start");
    sandbox
        .run(&format!("{SHORT_MATCH} --engine FAKE --engine ethereal"))
        .assert_status(1)
        .assert_stderr_has("ignores node limits");
    sandbox.assert_no_file("games.pgn");
}

#[test]
fn an_interrupted_match_resumes_with_each_game_once() {
    let command = format!(
        "{SHORT_MATCH} --engine FAKE,name=A,arg=log:log,arg=hold:60 --engine FAKE,name=B \
         --pairs 20 --vary 2 --seed 9"
    );
    let uninterrupted = Sandbox::new();
    uninterrupted.release_held_engines();
    let expected_summary = uninterrupted.run_ok(&command).summary_without_timings();
    let expected_pgn = uninterrupted.read("games.pgn");

    for (signal, status) in [("INT", Some(130)), ("KILL", None)] {
        let sandbox = Sandbox::new();
        let child = sandbox.spawn(&command);
        sandbox.wait_until_logged("holding", 1);
        wait_until("a game is stored", || sandbox.count_stored_games() > 0);
        assert_eq!(signal_and_wait(child, signal), status);

        sandbox.release_held_engines();
        let resumed = sandbox.run_ok(&command).assert_stderr_has("Resuming");

        assert_eq!(resumed.summary_without_timings(), expected_summary);
        let pgn = sandbox.read("games.pgn");
        assert_eq!(movetexts(&pgn), movetexts(&expected_pgn));
        assert_eq!(tag_values(&pgn, "Round").len(), 40);
        assert_eq!(tag_values(&pgn, "Round"), tag_values(&expected_pgn, "Round"));
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix signals")]
fn a_signal_that_reaches_the_engines_first_is_nobodys_loss() {
    let sandbox = Sandbox::new();
    let hangs_once = "FAKE,arg=log:log,arg=fault:silent,arg=once:marker";
    let command = format!("{SHORT_MATCH} --pairs 1 -j 1 --engine {hangs_once}");
    let child = sandbox.spawn(&command);
    sandbox.wait_until_logged("pid", 4);
    let pids = sandbox.engine_pids();
    let [_handshake, first_player, second_player, stubborn_child] = &pids[..] else {
        panic!("expected four processes, but got {pids:?}")
    };

    // The program is paused while the engines end and its own signal arrives, so there is no race.
    send_signal(&child, "STOP");
    sandbox.run_tool("kill", &["-s", "TERM", first_player, second_player]).assert_status(0);
    sandbox.run_tool("kill", &["-s", "KILL", stubborn_child]).assert_status(0);
    sandbox.assert_engines_end();
    send_signal(&child, "TERM");
    assert_eq!(signal_and_wait(child, "CONT"), Some(143));

    assert_eq!(sandbox.run_ok(&command).json()["forfeits"], 0);
}

#[test]
fn a_finished_match_says_so_and_can_be_extended_or_replayed() {
    let sandbox = Sandbox::new();
    let command = format!("{SHORT_MATCH} --engine FAKE,arg=log:log");
    sandbox.run_ok(&format!("{command} --pairs 1"));
    let searches = sandbox.count_logged("go");
    assert_ne!(searches, 0);

    sandbox
        .run_ok(&format!("{command} --pairs 1"))
        .assert_stderr_has("already finished")
        .assert_stderr_has("--fresh");
    assert_eq!(sandbox.count_logged("go"), searches);

    sandbox.run_ok(&format!("{command} --pairs 1 --fresh"));
    assert_eq!(sandbox.count_logged("go"), 2 * searches);

    sandbox
        .run_ok(&format!("{command} --pairs 2"))
        .assert_stderr_has("the store holds 2 of 4 games");
}

#[test]
fn copies_are_warned_of_and_are_no_evidence() {
    let sandbox = Sandbox::new();
    let command = format!("{SHORT_MATCH} --engine FAKE --start 518 --pairs 10");

    let copies = sandbox.run_ok(&command).assert_stderr_has("add --vary").json();
    assert_eq!(copies["games"], 20);
    assert_eq!(copies["by_start"][0]["distinct_games"], 1);
    assert_eq!(copies["pairings"], json!([]));
    // The interval is as wide as that of a single game.
    let upper_bound = copies["by_colour"]["white_score"]["high"].as_f64().unwrap();
    assert!(upper_bound > 0.9, "{upper_bound}");

    let varied_pairs = sandbox.run_ok(&format!("{command} --vary 8")).json();
    assert_eq!(varied_pairs["distinct_games"], 10);
    let varied_games = sandbox.run_ok(&format!("{command} --vary 8 --vary-each-game")).json();
    assert_eq!(varied_games["distinct_games"], 20);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Stockfish")]
fn a_sequential_test_stops_at_the_same_game_for_any_workers() {
    let sandbox = Sandbox::new();
    let command = "match --engine stockfish,depth=2 --engine FAKE,nodes=1k --pairs 200 \
                   --sprt 0,100 --format json";

    let one_worker = sandbox.run_ok(&format!("{command} -j 1 --db 1.db")).summary_without_timings();
    let three_workers =
        sandbox.run_ok(&format!("{command} -j 3 --db 3.db")).summary_without_timings();

    assert_eq!(one_worker, three_workers);
    assert_eq!(one_worker["sprt"]["accepted"], "H1");
    assert_in_range(one_worker["games"].as_u64().unwrap(), ..100);
}

#[test]
fn varied_openings_keep_within_their_margin() {
    let sandbox = Sandbox::new();
    let command = format!("{SHORT_MATCH} --engine FAKE --start 518 --pairs 40 --vary 1");
    // The fake engine's lines are 12 centipawns apart, and at most five lines are searched.
    for (margin, first_moves) in [(11, 1), (12, 2), (30, 3), (99, 5)] {
        sandbox.run_ok(&format!("{command} --vary-margin {margin}"));
        assert_eq!(count_openings(&sandbox.read("games.pgn"), 1), first_moves, "margin {margin}");
    }
}
