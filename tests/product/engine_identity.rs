//! Tests of when two engines count as the same. An engine's identity is its program, its options
//! and every file that it reads.

#[cfg(unix)]
use std::os::unix::fs::symlink;
use std::thread;

use crate::support::{Sandbox, column, fake_engine};

/// Evaluates two starts with the engine whose spec is appended.
const EVAL_WITH: &str = "eval --start 0 --start 1 --nodes 1k --format json --engine";

#[track_caller]
fn values(sandbox: &Sandbox, command: &str) -> Vec<i64> {
    let rows = sandbox.run_ok(command).rows();
    assert_eq!(rows.len(), 2);
    rows.iter().map(|row| row["value"].as_i64().unwrap()).collect()
}

#[test]
#[cfg(unix)]
fn a_changed_network_is_another_engine_wherever_it_is_found() {
    for (network_file, spec) in [
        ("net.bin", "bin/engine,arg=net:net.bin"),
        ("bin/net.bin", "bin/engine,arg=net:net.bin"),
        ("bin/net.bin", "./link,arg=net:net.bin"),
        ("bin/my.nnue", "bin/engine,arg=net:net.bin,option.EvalFile=my.nnue"),
        ("my.nnue", "bin/engine,arg=net:net.bin,option.EvalFile=my.nnue"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.install_fake_engine("bin/engine");
        symlink(sandbox.path("bin/engine"), sandbox.path("link")).unwrap();
        let command = format!("{EVAL_WITH} {spec}");
        sandbox.write(network_file, "0");
        let original = values(&sandbox, &command);

        // The fake engine adds the number in its network file to every score.
        sandbox.write(network_file, "9");
        sandbox
            .run(&format!("{command} --stored"))
            .assert_status(1)
            .assert_stderr_has("holds none of these starts");
        let shifted: Vec<i64> = original.iter().map(|value| value + 9).collect();
        assert_eq!(values(&sandbox, &command), shifted, "{network_file}");

        sandbox.write(network_file, "0");
        sandbox.run_ok(&command).assert_stderr_has("0 of them searched now");
        assert_eq!(values(&sandbox, &format!("{command} --stored")), original, "{network_file}");
    }
}

#[test]
fn a_changed_network_is_another_match() {
    let sandbox = Sandbox::new();
    let command = "match --engine FAKE,arg=net:net.bin --engine FAKE --nodes 1k --max-moves 2";
    sandbox.write("net.bin", "0");
    sandbox.run_ok(&format!("{command} --pairs 1"));

    sandbox.write("net.bin", "9");
    sandbox.run_ok(&format!("{command} --pairs 2")).assert_stderr_lacks("Resuming");
    assert_eq!(column(&sandbox.json_rows("runs"), "games"), ["2", "4"]);

    sandbox.write("net.bin", "0");
    sandbox.run_ok(&format!("{command} --pairs 1")).assert_stderr_has("already finished");
}

#[test]
fn shards_with_unlike_networks_are_not_one_job() {
    let sandbox = Sandbox::new();
    for shard in [1, 2] {
        sandbox.write("net.bin", shard.to_string());
        sandbox.run_ok(&format!(
            "{EVAL_WITH} FAKE,arg=net:net.bin --shard {shard}/2 --db shards/{shard}.db"
        ));
    }

    sandbox
        .run("merge shards --db all.db")
        .assert_status(1)
        .assert_stderr_has("another job")
        .assert_stderr_has("EvalFile: net.bin");
}

#[test]
fn a_network_that_changes_during_a_run_is_never_loaded() {
    let sandbox = Sandbox::new();
    sandbox.write("net.bin", "0");
    // The engine pauses before the second start and then crashes, so a new process is needed.
    let engine = "FAKE,arg=net:net.bin,arg=hold:1,arg=fault:crash,arg=on:BQNBNRKR,arg=log:log";

    let output = thread::scope(|scope| {
        let running = scope.spawn(|| sandbox.run(&format!("{EVAL_WITH} {engine} -j 1")));
        sandbox.wait_until_logged("holding", 1);
        sandbox.write("net.bin", "9");
        sandbox.release_held_engines();
        running.join().unwrap()
    });

    output.assert_status(1).assert_stderr_has("net.bin was changed during the run");
    assert_eq!(sandbox.count_logged("holding"), 1);
}

#[test]
fn a_file_that_the_engine_finds_by_itself_is_warned_of() {
    let sandbox = Sandbox::new();
    let engine = "'FAKE,arg=net:<autodiscover>'";
    sandbox
        .run_ok(&format!("{EVAL_WITH} {engine}"))
        .assert_stderr_has("looks for its EvalFile itself (<autodiscover>)");
    sandbox
        .run_ok(&format!("match --engine {engine} --nodes 1k --pairs 1 --max-moves 1"))
        .assert_stderr_has("<autodiscover>");
    sandbox.run_ok(&format!("engines check {engine}")).assert_stderr_has("<autodiscover>");
}

#[test]
fn only_text_options_name_files() {
    let sandbox = Sandbox::new();
    let command = format!("{EVAL_WITH} 'FAKE,option.Hash=32,option.Score Type=Minimum'");
    sandbox.run_ok(&command);

    sandbox.write("32", "notes");
    sandbox.write("Minimum", "notes");

    sandbox.run_ok(&command).assert_stderr_has("0 of them searched now");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_log_that_an_argument_names_is_no_part_of_the_engine() {
    let sandbox = Sandbox::new();
    sandbox.write("wrapper", format!("echo started >>\"$1\"; exec '{}'\n", fake_engine()));
    let command = format!("{EVAL_WITH} sh,arg=wrapper,arg=trace.txt -j 2");
    sandbox.run_ok(&command);
    assert!(sandbox.has_file("trace.txt"), "the wrapper has written no log");

    sandbox.run_ok(&command).assert_stderr_has("0 of them searched now");
}
