//! Tests of how the program drives scripted, faulty and real engines.

use std::thread;

use serde_json::json;

use crate::support::{Sandbox, assert_contains, assert_in_range, column, signal_and_wait};

const EVAL_THREE_STARTS: &str = "eval --start 0 --start 518 --start 959 --nodes 1000 --format json";

#[test]
fn a_transcript_gives_the_last_exact_score_with_its_own_line() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "script",
        b"info string r\xe9seau score cp 999\r\n\
          info depth 1 score cp 500 nodes 10 pv e8e7\n\
          info depth 2 score cp 10 nodes 20 pv e8e7\n\
          info depth 3 score cp 20 nodes 40 pv e8e7\n\
          info depth 4 score cp 99 nodes 70 pv e8e7\n\
          info depth 4 score cp 30 nodes 80 pv e8e7\n\
          info depth 5 multipv 1 score cp 40 wdl 300 650 50 nodes 500 pv e8d8 e2e4 a1a8\r\
          info depth 5 multipv 10 score cp -70 nodes 600 pv e8f8\n\
          info depth 6 multipv 1 score cp 80 wdl 900 100 0 lowerbound nodes 1001 pv e8f7\n\
          bestmove e8f7 ponder e2e4\n",
    );
    let black_to_move = "4k3/8/8/8/8/8/4P3/4K3 b - - 0 1";
    let command =
        format!("eval --start '{black_to_move}' --nodes 1000 --engine FAKE,arg=script:script");

    let row = &sandbox.json_rows(&command)[0];

    assert_eq!(row["cp"], -40);
    assert_eq!(row["value"], -38);
    assert_eq!(row["wdl"], json!([50, 650, 300]));
    assert_eq!(row["depth"], 5);
    assert_eq!(row["nodes"], 1001);
    assert_eq!(row["pv"], json!(["e8d8", "e2e4"]));
    assert_eq!(row["error"], 24.8);
}

#[test]
fn commands_come_in_the_order_that_engines_need() {
    let sandbox = Sandbox::new();
    let engine = "FAKE,arg=log:log,option.hash=64,option.Threads=2,option.Note=";

    sandbox.run_ok(&format!("eval --start 0 --nodes 1000 --engine {engine}"));

    let log = sandbox.engine_log();
    // The first line of the log is the process id.
    let commands: Vec<&str> = log.lines().skip(1).filter(|&line| line != "isready").collect();
    let expected = [
        "uci",
        "setoption name Threads value 2",
        "setoption name OwnBook value false",
        "setoption name UCI_Chess960 value true",
        "setoption name Ponder value false",
        "setoption name Hash value 64",
        "setoption name Note value",
        "ucinewgame",
        "position fen bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1",
        "go nodes 1000",
        "quit",
    ];
    assert_eq!(commands, expected);
    assert_contains(&log, "ucinewgame\nisready\n");
}

#[test]
fn a_start_that_keeps_failing_costs_only_itself() {
    let faults = [
        ("crash", "assertion failed in search"),
        ("orphan", ": 3)"),
        ("silent", "no answer within"),
        ("babble", "still thinking"),
        ("long-line", "more than 1 MB"),
        ("critical", "CRITICAL ERROR: bad position"),
        ("refusal", "the backend is lost"),
        ("no-score", "no exact score"),
        ("none", "illegal move `(none)`"),
        ("illegal", "illegal move `a1a1`"),
    ];
    // The cases run side by side, because some of them spend their time waiting for timeouts.
    thread::scope(|scope| {
        for (fault, message) in faults {
            scope.spawn(move || check_fault_on_start_518(fault, message));
        }
    });
}

/// Checks that the start is tried three times, that the failure is reported with this message, and
/// that the other starts are still evaluated.
fn check_fault_on_start_518(fault: &str, message: &str) {
    let sandbox = Sandbox::new();
    let needs_timeout = matches!(fault, "silent" | "babble");
    let timeout = if needs_timeout { 4 } else { 60 };
    let engine = format!("FAKE,arg=fault:{fault},arg=on:RNBQKBNR,arg=log:log");

    let output = sandbox.run(&format!("{EVAL_THREE_STARTS} --timeout {timeout} --engine {engine}"));

    let rows = output
        .assert_status(1)
        .assert_stderr_has("Start 518 failed")
        .assert_stderr_has(message)
        .rows();
    assert_eq!(column(&rows, "id"), ["0", "959"], "{fault}");
    assert_eq!(sandbox.count_logged("position fen rnbqkbnr"), 3, "{fault}");
    sandbox.assert_engines_end();
}

#[test]
fn passing_faults_and_untidy_output_change_nothing() {
    let sandbox = Sandbox::new();
    let expected = sandbox.run_ok(&format!("{EVAL_THREE_STARTS} --engine FAKE")).stdout;
    for fault in ["crash,arg=once:marker", "two-answers", "noisy"] {
        let output =
            sandbox.run_ok(&format!("{EVAL_THREE_STARTS} -j 1 --engine FAKE,arg=fault:{fault}"));
        assert_eq!(output.stdout, expected, "{fault}");
    }
    assert!(sandbox.has_file("marker"), "the engine never crashed");
}

#[test]
fn an_engine_that_always_fails_is_given_up_on() {
    let sandbox = Sandbox::new();
    sandbox
        .run("eval --engine FAKE,arg=fault:crash,arg=log:log")
        .assert_status(1)
        .assert_stderr_has("failed on each of the first 12 starts");
    assert_in_range(sandbox.count_logged("go"), 12..100);

    sandbox
        .run("eval --engine FAKE,arg=fault:stillborn")
        .assert_status(1)
        .assert_stderr_has("did not start")
        .assert_stderr_has("no licence file");
    sandbox
        .run("eval --engine ./absent")
        .assert_status(1)
        .assert_stderr_has("cannot find the engine `./absent`");
}

#[test]
fn no_engine_or_child_outlives_the_program() {
    for (signal, status) in [("INT", Some(130)), ("TERM", Some(143)), ("KILL", None)] {
        let sandbox = Sandbox::new();
        let child = sandbox.spawn("eval -j 2 --engine FAKE,arg=fault:silent,arg=log:log");
        // Both engines hang, and each has started a child.
        sandbox.wait_until_logged("pid", 4);
        assert_eq!(sandbox.count_logged("pid"), 4);

        assert_eq!(signal_and_wait(child, signal), status, "{signal}");

        sandbox.assert_engines_end();
    }
}

#[test]
fn finished_positions_are_never_sent() {
    let sandbox = Sandbox::new();
    let checkmate = "R6k/8/6K1/8/8/8/8/8 b - - 0 1";
    let stalemate = "4k3/4P3/4K3/8/8/8/8/8 b - - 0 1";
    sandbox.write("ends.fen", format!("{checkmate}\n{stalemate}\n"));

    let rows = sandbox.json_rows("eval --from ends.fen --engine FAKE,arg=log:log");

    assert_eq!(column(&rows, "mate"), ["0", "null"]);
    assert_eq!(column(&rows, "cp"), ["null", "0"]);
    assert_eq!(sandbox.count_logged("go"), 0);
}

#[test]
fn options_are_checked() {
    let sandbox = Sandbox::new();
    for (option, message) in [
        ("Hsah=1", "has no option `Hsah`; it has: Hash"),
        ("Hash=4096", "from 1 to 1024"),
        ("Note=a\nquit", "text on one line"),
        ("Ponder=true", "Ponder=false"),
    ] {
        sandbox
            .run(&format!("eval --engine 'FAKE,option.{option}'"))
            .assert_status(1)
            .assert_stderr_has(message);
    }
}

#[test]
fn chess960_is_needed_only_where_castling_needs_it() {
    let sandbox = Sandbox::new();
    sandbox
        .run("eval --engine FAKE,arg=chess960:no")
        .assert_status(1)
        .assert_stderr_has("no UCI_Chess960 option");
    sandbox.run_ok("eval --set antisym --engine FAKE,arg=chess960:no");
    sandbox.run_ok("eval --start 518 --engine FAKE,arg=chess960:no,arg=log:log");
    assert_contains(&sandbox.engine_log(), "position startpos");
}

#[test]
fn a_profile_file_names_a_command_beside_it() {
    let sandbox = Sandbox::new();
    sandbox.install_fake_engine("engines/mine");
    let profile_saved_on_windows = "\u{feff}command = \"mine\"\r\n\
                                    args = [\"name:Mine\"]\r\n\
                                    nodes = 777\r\n\
                                    [options]\r\n\
                                    Hash = 32\r\n";
    sandbox.write("engines/mine.toml", profile_saved_on_windows);
    sandbox
        .run_ok("eval --start 0 --engine engines/mine.toml")
        .assert_stderr_has("Mine (name:Mine, Hash=32) at 777 nodes");

    sandbox.write("typo.toml", "comand = \"x\"");
    sandbox.run("eval --engine typo.toml").assert_status(2).assert_stderr_has("comand");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs real engines")]
fn real_engines_are_found_and_checked() {
    /// The fourth check is a time trial, whose result depends on the load of the machine.
    const TIME_TRIAL: usize = 3;

    let sandbox = Sandbox::new();
    assert_eq!(column(&sandbox.json_rows("engines"), "status"), ["found"; 3]);

    for (engine, expected) in
        [("stockfish", ["true"; 4]), ("ethereal", ["true", "false", "true", "false"])]
    {
        let mut passed = column(&sandbox.json_rows(&format!("engines check {engine}")), "passed");
        passed.remove(TIME_TRIAL);
        assert_eq!(passed[..4], expected, "{engine}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs real engines")]
fn engines_that_ignore_node_limits_are_named() {
    let sandbox = Sandbox::new();
    sandbox
        .run("eval --set antisym --engine ethereal --nodes 20k")
        .assert_status(1)
        .assert_stderr_has("answers at depth 1; try --depth");
    sandbox
        .run("eval --set antisym --engine toga2 --nodes 20k")
        .assert_status(1)
        .assert_stderr_has("searches on; try --depth");

    let rows = sandbox.json_rows("eval --sample 4 --engine ethereal --depth 5");
    assert_eq!(column(&rows, "depth"), ["5"; 4]);
}

#[test]
fn one_odd_search_is_not_ignoring_a_limit() {
    for (fault, limit) in
        [("table-depth", "--depth 6"), ("early-answer", "--nodes 1k"), ("kept-nodes", "--nodes 1k")]
    {
        let sandbox = Sandbox::new();
        let flags = format!("{limit} --engine FAKE,arg=fault:{fault}");

        let command = format!("match {flags},arg=ply:3 --pairs 2 --max-moves 6 --format json");
        let summary = sandbox.run_ok(&command).json();
        assert_eq!(summary["games"], 4, "{fault}");
        assert_eq!(summary["forfeits"], 0, "{fault}");

        let rows = sandbox.json_rows(&format!("eval --start 0 --start 1 {flags},arg=on:BBQNNRKR"));
        assert_eq!(rows.len(), 2, "{fault}");
    }
}

#[test]
fn an_option_that_is_answered_with_an_error_stores_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .run("eval --start 0 --engine FAKE,option.Note=unwelcome")
        .assert_status(1)
        .assert_stderr_has("rejects its options: Note cannot be that");
    assert_eq!(sandbox.run_ok("runs --format json").json(), json!([]));
}

#[test]
fn an_engine_that_refuses_every_search_is_not_waited_for_or_scored() {
    let sandbox = Sandbox::new();
    let lacks_network = "--engine FAKE,arg=net:absent.bin";
    sandbox
        .run(&format!("eval {lacks_network}"))
        .assert_status(1)
        .assert_stderr_has("cannot search at all")
        .assert_stderr_has("cannot load the network");
    sandbox
        .run(&format!("match --engine FAKE {lacks_network} --nodes 1k --pairs 2"))
        .assert_status(1)
        .assert_stderr_has("cannot search at all");
    assert_eq!(column(&sandbox.json_rows("runs"), "games"), ["null", "0"]);

    // An engine that refuses a single search loses only that game.
    let refuses_once = "--engine FAKE,arg=fault:refusal,arg=once:marker";
    let command = format!("match {refuses_once} --nodes 1k --pairs 1 --max-moves 2 --format json");
    assert_eq!(sandbox.run_ok(&command).json()["endings"], json!({"crash": 1, "max-moves": 1}));
}

/// The engine's slowness is the subject of this test, so the engine really sleeps.
#[test]
fn an_engine_may_take_its_time_to_load() {
    let checks = Sandbox::new().json_rows("engines check FAKE,arg=load:5500");

    assert_eq!(checks[1]["detail"], "asked for 20000 nodes, it searched 20000");
    assert_eq!(checks[2]["detail"], "asked for depth 6, it reached 6");
}

#[test]
fn an_option_may_have_a_keyword_in_its_name_or_value() {
    let sandbox = Sandbox::new();
    sandbox
        .run_ok("eval --start 0 --engine 'FAKE,arg=log:log,option.score type=minimum'")
        .assert_stderr_has("Score Type=Minimum");
    assert_eq!(sandbox.count_logged("setoption name Score Type value Minimum"), 1);
}

#[test]
fn a_movetime_is_sent_and_waited_for() {
    let sandbox = Sandbox::new();
    let flags = "--start 0 --movetime 40 --engine FAKE,arg=log:log";

    let rows = sandbox.json_rows(&format!("eval {flags} --timeout 20"));
    assert_eq!(column(&rows, "limit"), ["40 ms"]);
    assert_eq!(sandbox.count_logged("go movetime 40"), 1);

    // Two games of one move each take four more searches.
    sandbox.run_ok(&format!("match {flags} --max-moves 1 --pgn games.pgn"));
    assert_eq!(sandbox.count_logged("go movetime 40"), 1 + 4);
    let pgn = sandbox.read("games.pgn");
    assert_contains(&pgn, "[WhiteLimit \"40 ms\"]");
    let move_times = seconds_of_moves(&pgn);
    assert_eq!(move_times.len(), 4, "{pgn}");
    for seconds in move_times {
        assert_in_range(seconds, 0.040..);
    }

    let stockfish_row = &sandbox.json_rows("eval --start 518 --movetime 200")[0];
    assert_in_range(stockfish_row["depth"].as_u64().unwrap(), 1..);
    assert_eq!(stockfish_row["limit"], "200 ms");
}

/// Returns the time of each move, from comments such as `{+0.30/6 0.041s}`.
fn seconds_of_moves(pgn: &str) -> Vec<f64> {
    pgn.split_whitespace().filter_map(|word| word.strip_suffix("s}")?.parse().ok()).collect()
}

#[test]
fn a_move_time_may_have_a_unit() {
    let sandbox = Sandbox::new();
    for (time, milliseconds) in [("1s", 1000), ("0.25s", 250), ("30ms", 30), ("40", 40)] {
        sandbox.run_ok(&format!("eval --start 1 --engine FAKE,arg=log:log --movetime {time}"));
        assert_contains(&sandbox.engine_log(), &format!("go movetime {milliseconds}\n"));
    }
}

#[test]
fn a_newer_stockfish_gets_a_note_on_its_values() {
    let sandbox = Sandbox::new();
    let note = "come from Stockfish 15.1";
    sandbox.run_ok("eval --start 1 --engine 'FAKE,arg=name:Stockfish 17'").assert_stderr_has(note);
    sandbox
        .run_ok("eval --start 1 --engine 'FAKE,arg=name:Stockfish 15.1'")
        .assert_stderr_lacks(note);
}
