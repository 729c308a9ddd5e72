//! The driver against scripted, faulty and real engines.

use serde_json::json;

use crate::support::{Desk, column, signal, wait_until};

const THREE_STARTS: &str = "eval --start 0 --start 518 --start 959 --nodes 1000 --format json";

#[test]
fn a_transcript_gives_the_last_exact_score_with_its_own_line() {
    let desk = Desk::new();
    desk.write(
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
    let row = desk.ok("eval --start '4k3/8/8/8/8/8/4P3/4K3 b - - 0 1' --nodes 1000 --engine FAKE,arg=script:script --format json").rows().remove(0);
    let fields = json!([
        row["cp"],
        row["value"],
        row["wdl"],
        row["depth"],
        row["nodes"],
        row["pv"],
        row["error"]
    ]);
    assert_eq!(fields, json!([-40, -38, [50, 650, 300], 5, 1001, ["e8d8", "e2e4"], 24.8]));
}

#[test]
fn commands_come_in_the_order_that_engines_need() {
    let desk = Desk::new();
    desk.ok(
        "eval --start 0 --nodes 1000 --engine FAKE,arg=log:log,option.hash=64,option.Threads=2,option.Note=",
    );
    let log = desk.read("log");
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
    assert!(log.contains("ucinewgame\nisready\n"));
}

#[test]
fn a_start_that_keeps_failing_costs_only_itself() {
    let faults = [
        ("crash", "assertion failed in search"),
        ("orphan", "exit status: 3"),
        ("silent", "no answer within"),
        ("babble", "still thinking"),
        ("long-line", "more than 1 MB"),
        ("critical", "CRITICAL ERROR: bad position"),
        ("refusal", "the backend is lost"),
        ("no-score", "no exact score"),
        ("none", "illegal move `(none)`"),
        ("illegal", "illegal move `a1a1`"),
    ];
    let check = |(fault, message): (&str, &str)| {
        let desk = Desk::new();
        let timeout = if matches!(fault, "silent" | "babble") { 4 } else { 60 };
        let outcome = desk.run(&format!(
            "{THREE_STARTS} --timeout {timeout} --engine FAKE,arg=fault:{fault},arg=on:RNBQKBNR,arg=log:log"
        ));
        let outcome = outcome.exits(1).says("Start 518 failed").says(message);
        assert_eq!(column(&outcome.rows(), "id"), ["0", "959"], "{fault}");
        assert_eq!(desk.logged("position fen rnbqkbnr"), 3, "{fault}");
        desk.assert_engines_end();
    };
    std::thread::scope(|scope| {
        faults.into_iter().for_each(|fault| drop(scope.spawn(move || check(fault))))
    });
}

#[test]
fn passing_faults_and_untidy_output_change_nothing() {
    let desk = Desk::new();
    let clean = desk.ok(&format!("{THREE_STARTS} --engine FAKE")).out;
    for fault in ["crash,arg=once:marker", "two-answers", "noisy"] {
        assert_eq!(
            desk.ok(&format!("{THREE_STARTS} -j 1 --engine FAKE,arg=fault:{fault}")).out,
            clean,
            "{fault}"
        );
    }
}

#[test]
fn an_engine_that_always_fails_is_given_up_on() {
    let desk = Desk::new();
    desk.run("eval --engine FAKE,arg=fault:crash,arg=log:log")
        .exits(1)
        .says("failed on each of the first 12 starts");
    assert!(desk.logged("go") < 100);
    desk.run("eval --engine FAKE,arg=fault:stillborn")
        .exits(1)
        .says("did not start")
        .says("no licence file");
    desk.run("eval --engine ./absent").exits(1).says("cannot find the engine `./absent`");
}

#[test]
fn no_engine_or_child_outlives_us() {
    for (name, status) in [("INT", Some(130)), ("TERM", Some(143)), ("KILL", None)] {
        let desk = Desk::new();
        let child = desk.spawn("eval -j 2 --engine FAKE,arg=fault:silent,arg=log:log");
        wait_until("both engines hang, each with a child", || desk.logged("pid") == 4);
        assert_eq!(signal(child, name), status);
        desk.assert_engines_end();
    }
}

#[test]
fn finished_positions_are_never_sent() {
    let desk = Desk::new();
    desk.write("ends.fen", "R6k/8/6K1/8/8/8/8/8 b - - 0 1\n4k3/4P3/4K3/8/8/8/8/8 b - - 0 1\n");
    let rows = desk.ok("eval --from ends.fen --engine FAKE,arg=log:log --format json").rows();
    assert_eq!(
        (column(&rows, "mate"), column(&rows, "cp")),
        (vec!["0".into(), "null".into()], vec!["null".into(), "0".into()])
    );
    assert_eq!(desk.logged("go"), 0);
}

#[test]
fn options_are_checked() {
    let desk = Desk::new();
    desk.run("eval --engine FAKE,option.Hsah=1")
        .exits(1)
        .says("has no option `Hsah`; it has: Hash");
    desk.run("eval --engine FAKE,option.Hash=4096").exits(1).says("from 1 to 1024");
    desk.run("eval --engine 'FAKE,option.Note=a\nquit'").exits(1).says("text on one line");
    desk.run("eval --engine FAKE,option.Ponder=true").exits(1).says("Ponder=false");
}

#[test]
fn chess960_is_needed_only_where_castling_needs_it() {
    let desk = Desk::new();
    desk.run("eval --engine FAKE,arg=chess960:no").exits(1).says("no UCI_Chess960 option");
    desk.ok("eval --set antisym --engine FAKE,arg=chess960:no");
    desk.ok("eval --start 518 --engine FAKE,arg=chess960:no,arg=log:log");
    assert!(desk.read("log").contains("position startpos"));
}

#[test]
fn a_profile_file_names_a_command_beside_it() {
    let desk = Desk::new();
    desk.install_fake_engine("engines/mine");
    desk.write(
        "engines/mine.toml",
        "\u{feff}command = \"mine\"\r\nargs = [\"name:Mine\"]\r\nnodes = 777\r\n[options]\r\nHash = 32\r\n",
    );
    desk.ok("eval --start 0 --engine engines/mine.toml")
        .says("Mine (name:Mine, Hash=32) at 777 nodes");
    desk.write("typo.toml", "comand = \"x\"");
    desk.run("eval --engine typo.toml").exits(2).says("comand");
}

#[test]
fn real_engines_are_found_and_checked() {
    let desk = Desk::new();
    assert_eq!(column(&desk.ok("engines --format json").rows(), "status"), ["found"; 3]);
    let passed = |engine: &str| {
        column(&desk.ok(&format!("engines check {engine} --format json")).rows(), "passed")
    };
    let (stockfish, ethereal) = (passed("stockfish"), passed("ethereal"));
    // The time trial, which is the fourth, depends on the machine's load.
    assert_eq!([0, 1, 2, 4].map(|check| stockfish[check].as_str()), ["true"; 4]);
    assert_eq!(
        [0, 1, 2, 4].map(|check| ethereal[check].as_str()),
        ["true", "false", "true", "false"]
    );
}

#[test]
fn engines_that_ignore_node_limits_are_named() {
    let desk = Desk::new();
    desk.run("eval --set antisym --engine ethereal --nodes 20k")
        .exits(1)
        .says("answers at depth 1; try --depth");
    desk.run("eval --set antisym --engine toga2 --nodes 20k")
        .exits(1)
        .says("searches on; try --depth");
    assert_eq!(
        column(
            &desk.ok("eval --sample 4 --engine ethereal --depth 5 --format json").rows(),
            "depth"
        ),
        ["5"; 4]
    );
}

#[test]
fn one_odd_search_is_not_ignoring_a_limit() {
    for (fault, limit) in
        [("table-depth", "--depth 6"), ("early-answer", "--nodes 1k"), ("kept-nodes", "--nodes 1k")]
    {
        let desk = Desk::new();
        let engine = format!("--engine FAKE,arg=fault:{fault},arg=ply:3");
        let summary = desk
            .ok(&format!("match {engine} {limit} --pairs 2 --max-moves 6 --format json"))
            .json();
        assert_eq!(json!([summary["games"], summary["forfeits"]]), json!([4, 0]), "{fault}");
        let engine = format!("--engine FAKE,arg=fault:{fault},arg=on:BBQNNRKR");
        assert_eq!(
            desk.ok(&format!("eval --start 0 --start 1 {engine} {limit} --format json"))
                .rows()
                .len(),
            2
        );
    }
}

#[test]
fn an_option_that_is_answered_with_an_error_stores_nothing() {
    let desk = Desk::new();
    desk.run("eval --start 0 --engine FAKE,option.Note=unwelcome")
        .exits(1)
        .says("rejects its options: Note cannot be that");
    assert!(desk.ok("runs --format json").rows().is_empty());
}

#[test]
fn an_engine_that_refuses_every_search_is_not_waited_for_or_scored() {
    let desk = Desk::new();
    let engine = "--engine FAKE,arg=net:absent.bin";
    desk.run(&format!("eval {engine}"))
        .exits(1)
        .says("cannot search at all")
        .says("cannot load the network");
    desk.run(&format!("match --engine FAKE {engine} --nodes 1k --pairs 2"))
        .exits(1)
        .says("cannot search at all");
    assert_eq!(column(&desk.ok("runs --format json").rows(), "games"), ["null", "0"]);
    // Once, it only loses that game.
    let line = "match --engine FAKE,arg=fault:refusal,arg=once:marker --nodes 1k --pairs 1 --max-moves 2 --format json";
    assert_eq!(desk.ok(line).json()["endings"], json!({"crash": 1, "max-moves": 1}));
}

#[test]
fn an_engine_may_take_its_time_to_load() {
    let rows = Desk::new().ok("engines check FAKE,arg=load:5500 --format json").rows();
    assert_eq!(
        column(&rows, "detail")[1..3],
        ["asked for 20000 nodes, it searched 20000", "asked for depth 6, it reached 6"]
    );
}

#[test]
fn an_option_may_have_a_keyword_in_its_name_or_value() {
    let desk = Desk::new();
    desk.ok("eval --start 0 --engine 'FAKE,arg=log:log,option.score type=minimum'")
        .says("Score Type=Minimum");
    assert_eq!(desk.logged("setoption name Score Type value Minimum"), 1);
}

#[test]
fn a_movetime_is_sent_and_waited_for() {
    let desk = Desk::new();
    let rows = desk
        .ok("eval --start 0 --movetime 40 --timeout 20 --engine FAKE,arg=log:log --format json")
        .rows();
    assert_eq!((desk.logged("go movetime 40"), column(&rows, "limit")), (1, vec!["40 ms".into()]));

    desk.ok(
        "match --start 0 --movetime 40 --max-moves 1 --engine FAKE,arg=log:log --pgn games.pgn",
    );
    assert_eq!(desk.logged("go movetime 40"), 1 + 4);
    let pgn = desk.read("games.pgn");
    let seconds =
        pgn.split("s}").filter_map(|before| before.rsplit(' ').next()?.parse::<f64>().ok());
    assert_eq!(seconds.filter(|&seconds| seconds >= 0.040).count(), 4, "{pgn}");
    assert!(pgn.contains("[WhiteLimit \"40 ms\"]"));

    let real = desk.ok("eval --start 518 --movetime 200 --format json").rows();
    assert!(real[0]["depth"].as_u64() >= Some(1) && real[0]["limit"] == "200 ms");
}
