//! Tests of a match's log, of its reports on faults, and of how it starts its engines.

use serde_json::json;

use crate::support::{SHORT_MATCH, Sandbox, TWO_FAKE_ENGINES, assert_contains};

#[test]
fn the_log_has_every_line_with_its_time_game_and_engine() {
    let sandbox = Sandbox::new();
    let engines = "--engine FAKE,name=A,arg=log:log --engine FAKE,name=B,arg=fault:crash,arg=ply:3";

    sandbox.run_ok(&format!("{SHORT_MATCH} {engines} --pairs 1 -j 1 --log uci.log"));

    // Each line begins with a time in UTC, which ends with `Z`.
    let log = sandbox.read("uci.log");
    let entries: Vec<&str> = log.lines().map(|line| line.split_once("Z ").unwrap().1).collect();
    for entry in [
        "[setup] B < uciok",
        "[game 1] B ! assertion failed in search",
        "[game 2] B > go nodes 1000",
    ] {
        assert!(entries.contains(&entry), "`{entry}` is missing from: {log}");
    }

    let sent_to_a: Vec<&str> =
        entries.iter().filter_map(|entry| entry.split("] A > ").nth(1)).collect();
    let engine_log = sandbox.engine_log();
    let received_by_a: Vec<&str> =
        engine_log.lines().filter(|line| !line.starts_with("pid")).collect();
    assert_eq!(sent_to_a, received_by_a);
    assert_eq!(log.matches("A < bestmove").count(), sandbox.count_logged("go"));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /dev/full")]
fn a_log_that_cannot_be_written_ends_the_match() {
    Sandbox::new()
        .run(&format!("{SHORT_MATCH} {TWO_FAKE_ENGINES} --pairs 1 --log /dev/full"))
        .assert_status(1)
        .assert_stderr_has("cannot write the log");
}

#[test]
fn a_fault_leaves_a_report_that_repeats_it() {
    let sandbox = Sandbox::new();
    let engines =
        "--engine FAKE,name=A --engine FAKE,name=B,arg=fault:panic,arg=ply:3,option.Hash=8";

    let summary = sandbox.run_ok(&format!("{SHORT_MATCH} {engines} --pairs 1")).json();

    let folder = summary["fault_reports"].as_str().unwrap();
    let report = sandbox.read(&format!("{folder}/game-1-black-crash.txt"));
    let stderr = section(&report, "standard error");
    assert!(stderr.starts_with("thread 'main' panicked"), "{stderr}");
    assert_eq!(stderr.lines().count(), 202);
    assert_contains(section(&report, "Position"), " b ");
    assert_contains(section(&report, "Moves"), "2. ");
    let commands = section(&report, "commands in that file");
    assert_contains(commands, "Hash value 8");
    assert!(commands.ends_with("go nodes 1000"), "{commands}");

    let script_that_repeats_it = section(&report, "empty hash");
    if cfg!(unix) {
        sandbox
            .run_tool("sh", &["-c", script_that_repeats_it])
            .assert_status(101)
            .assert_stderr_has("index out of bounds");
    }
}

/// Returns the paragraph of a fault report whose heading ends with `heading_end`.
#[track_caller]
fn section<'a>(report: &'a str, heading_end: &str) -> &'a str {
    let Some((_, rest)) = report.split_once(&format!("{heading_end}:\n")) else {
        panic!("no heading ends with `{heading_end}` in: {report}")
    };
    rest.split("\n\n").next().unwrap()
}

#[test]
fn illegal_lines_are_reported_and_cost_no_game() {
    let sandbox = Sandbox::new();
    let engines = "--engine FAKE,name=A --engine FAKE,name=B,arg=fault:illegal-pv";

    let output = sandbox.run_ok(&format!("{SHORT_MATCH} {engines} --pairs 1"));

    let summary = output
        .assert_stderr_has("B as Black in game 1: the last move of its line `a1a1` is illegal")
        .json();
    assert_eq!(summary["forfeits"], 0);
    assert_eq!(summary["engines"][0]["illegal_pvs"], 0);
    assert_eq!(summary["engines"][1]["illegal_pvs"], 24);

    // Stockfish's lines are never taken to be illegal.
    sandbox
        .run_ok("match --depth 7 --pairs 2 --max-moves 30 --strict")
        .assert_stdout_has("Faults: none");
}

#[test]
fn engines_get_their_folder_environment_and_restarts() {
    let sandbox = Sandbox::new();
    sandbox.install_fake_engine("build/engine");
    sandbox.write("build/net.bin", "5");
    let command = format!(
        "{SHORT_MATCH} --engine ./engine,dir=build,arg=net:net.bin --pairs 2 -j 1 --vary 2"
    );

    sandbox.run_ok(&format!("{command} --each arg=log:../log env.GREETING=hello restart=on"));
    // The handshake takes one process, each of 4 games takes two, and each of 2 openings one.
    assert_eq!(sandbox.count_logged("pid"), 11);
    assert_eq!(sandbox.count_logged("hello"), 11);
    assert_eq!(sandbox.count_logged("setoption name MultiPV value 5"), 2);

    sandbox.run_ok(&command);
    sandbox.write("build/net.bin", "6");
    sandbox.run_ok(&command).assert_stderr_has("file for EvalFile was net.bin");

    sandbox
        .run("match --engine FAKE,dir=absent")
        .assert_status(1)
        .assert_stderr_has("absent, which is not a folder");
    sandbox.run("match --each name=X").assert_status(2).assert_stderr_has("cannot share a name");
}

#[test]
fn builds_with_one_name_are_told_apart_by_their_files() {
    let sandbox = Sandbox::new();
    for path in ["new", "old", "a/target/engine", "b/target/engine"] {
        sandbox.install_fake_engine(path);
    }

    for (first, second, names) in [
        ("./new", "./old", ["Fake (new)", "Fake (old)"]),
        (
            "a/target/engine",
            "b/target/engine",
            ["Fake (a/target/engine)", "Fake (b/target/engine)"],
        ),
        ("./new", "./new,option.Hash=1", ["Fake", "Fake (2)"]),
    ] {
        let command = format!("{SHORT_MATCH} --pairs 1 --engine {first} --engine {second}");
        let players = sandbox.run_ok(&command).json()["players"].to_string();
        let as_on_unix = players.replace(".exe", "").replace(r"\\", "/");
        assert_eq!(as_on_unix, json!(names).to_string());
    }
}
