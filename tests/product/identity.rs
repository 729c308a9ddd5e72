//! Whose values are these? An engine is its program, its options and every file that it reads.

use crate::support::{Desk, column, wait_until};

const EVAL: &str = "eval --start 0 --start 1 --nodes 1k --format json --engine";

fn values(desk: &Desk, line: &str) -> Vec<i64> {
    desk.ok(line).rows().iter().map(|row| row["value"].as_i64().unwrap()).collect()
}

#[test]
fn a_changed_network_is_another_engine_wherever_it_is_found() {
    for (file, spec) in [
        ("net.bin", "bin/engine,arg=net:net.bin"),
        ("bin/net.bin", "bin/engine,arg=net:net.bin"),
        ("bin/net.bin", "./link,arg=net:net.bin"),
        ("bin/my.nnue", "bin/engine,arg=net:net.bin,option.EvalFile=my.nnue"),
        ("my.nnue", "bin/engine,arg=net:net.bin,option.EvalFile=my.nnue"),
    ] {
        let desk = Desk::new();
        desk.install_fake_engine("bin/engine");
        std::os::unix::fs::symlink(desk.path("bin/engine"), desk.path("link")).unwrap();
        let line = format!("{EVAL} {spec}");
        desk.write(file, "0");
        let before = values(&desk, &line);
        desk.write(file, "9");
        desk.run(&format!("{line} --stored")).exits(1).says("holds none of these starts");
        assert_eq!(
            values(&desk, &line),
            before.iter().map(|value| value + 9).collect::<Vec<_>>(),
            "{file}"
        );
        desk.write(file, "0");
        desk.ok(&line).says("0 of them searched now");
        assert_eq!(values(&desk, &format!("{line} --stored")), before, "{file}");
    }
}

#[test]
fn a_changed_network_is_another_match() {
    let desk = Desk::new();
    let line = "match --engine FAKE,arg=net:net.bin --engine FAKE --nodes 1k --max-moves 2";
    desk.write("net.bin", "0");
    desk.ok(&format!("{line} --pairs 1"));
    desk.write("net.bin", "9");
    let again = desk.ok(&format!("{line} --pairs 2"));
    assert!(!again.err.contains("Resuming"), "{}", again.err);
    assert_eq!(column(&desk.ok("runs --format json").rows(), "games"), ["2", "4"]);
    desk.write("net.bin", "0");
    desk.ok(&format!("{line} --pairs 1")).says("already finished");
}

#[test]
fn shards_with_unlike_networks_are_not_one_job() {
    let desk = Desk::new();
    for shard in [1, 2] {
        desk.write("net.bin", shard.to_string());
        desk.ok(&format!("{EVAL} FAKE,arg=net:net.bin --shard {shard}/2 --db shards/{shard}.db"));
    }
    desk.run("merge shards --db all.db").exits(1).says("another job").says("EvalFile: net.bin");
}

#[test]
fn a_network_that_changes_during_a_run_is_never_loaded() {
    let desk = Desk::new();
    desk.write("net.bin", "0");
    let engine = "FAKE,arg=net:net.bin,arg=hold:1,arg=fault:crash,arg=on:BQNBNRKR,arg=log:log";
    let outcome = std::thread::scope(|scope| {
        let running = scope.spawn(|| desk.run(&format!("{EVAL} {engine} -j 1")));
        wait_until("the engine has loaded the first network", || desk.logged("holding") == 1);
        desk.write("net.bin", "9");
        desk.write("go-on", "");
        running.join().unwrap()
    });
    outcome.exits(1).says("net.bin was changed during the run");
}

#[test]
fn a_file_that_the_engine_finds_unseen_is_warned_of() {
    let desk = Desk::new();
    let engine = "'FAKE,arg=net:<autodiscover>'";
    desk.ok(&format!("{EVAL} {engine}")).says("looks for its EvalFile itself (<autodiscover>)");
    desk.ok(&format!("match --engine {engine} --nodes 1k --pairs 1 --max-moves 1"))
        .says("<autodiscover>");
    desk.ok(&format!("engines check {engine}")).says("<autodiscover>");
}

#[test]
fn only_text_options_name_files() {
    let desk = Desk::new();
    let line = format!("{EVAL} 'FAKE,option.Hash=32,option.Score Type=Minimum'");
    desk.ok(&line);
    desk.write("32", "notes");
    desk.write("Minimum", "notes");
    desk.ok(&line).says("0 of them searched now");
}

#[test]
fn a_log_that_an_argument_names_is_no_part_of_the_engine() {
    let desk = Desk::new();
    desk.write(
        "wrapper",
        format!("echo started >>\"$1\"; exec '{}'\n", crate::support::fake_engine()),
    );
    let line = format!("{EVAL} sh,arg=wrapper,arg=trace.txt -j 2");
    desk.ok(&line);
    desk.ok(&line).says("0 of them searched now");
}
