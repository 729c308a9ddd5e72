//! Logs, reports on faults, and how engines are started.

use serde_json::json;

use crate::matches::{FAKES, SHORT};
use crate::support::{Desk, Outcome};

#[test]
fn the_log_has_every_line_with_its_time_game_and_engine() {
    let desk = Desk::new();
    let engines = "--engine FAKE,name=A,arg=log:log --engine FAKE,name=B,arg=fault:crash,arg=ply:3";
    desk.ok(&format!("{SHORT} {engines} --pairs 1 -j 1 --log uci.log"));
    let log = desk.read("uci.log");
    let lines: Vec<&str> = log.lines().map(|line| line.split_once("Z ").unwrap().1).collect();
    let sent: Vec<_> = lines.iter().filter_map(|line| Some(line.split_once("] A > ")?.1)).collect();
    assert_eq!(
        sent,
        desk.read("log").lines().filter(|line| !line.starts_with("pid")).collect::<Vec<_>>()
    );
    for line in [
        "[setup] B < uciok",
        "[game 1] B ! assertion failed in search",
        "[game 2] B > go nodes 1000",
    ] {
        assert!(lines.contains(&line), "{line}");
    }
    assert_eq!(log.matches("A < bestmove").count(), desk.logged("go"));
    desk.run(&format!("{SHORT} {FAKES} --pairs 1 --log /dev/full"))
        .exits(1)
        .says("cannot write the log");
}

#[test]
fn a_fault_leaves_a_report_that_repeats_it() {
    let desk = Desk::new();
    let faulty = "FAKE,name=B,arg=fault:panic,arg=ply:3,option.Hash=8";
    let summary =
        desk.ok(&format!("{SHORT} --engine FAKE,name=A --engine {faulty} --pairs 1")).json();
    let report = desk
        .read(&format!("{}/game-1-black-crash.txt", summary["fault_reports"].as_str().unwrap()));
    let section = |title: &str| {
        report.split_once(&format!("{title}:\n")).unwrap().1.split("\n\n").next().unwrap()
    };
    assert!(section("standard error").starts_with("thread 'main' panicked"));
    assert_eq!(section("standard error").lines().count(), 202);
    assert!(section("Position").contains(" b ") && section("Moves").contains("2. "));
    assert!(
        section("commands").contains("Hash value 8")
            && section("commands").ends_with("go nodes 1000")
    );
    Outcome::of(desk.program("sh").args(["-c", section("empty hash")]))
        .exits(101)
        .says("index out of bounds");
}

#[test]
fn illegal_lines_are_reported_and_cost_no_game() {
    let desk = Desk::new();
    let line =
        format!("{SHORT} --engine FAKE,name=A --engine FAKE,name=B,arg=fault:illegal-pv --pairs 1");
    let summary = desk
        .ok(&line)
        .says("B as Black in game 1: the last move of its line `a1a1` is illegal")
        .json();
    let engines = &summary["engines"];
    assert_eq!(
        json!([summary["forfeits"], engines[0]["illegal_pvs"], engines[1]["illegal_pvs"]]),
        json!([0, 0, 24])
    );
    desk.ok("match --depth 7 --pairs 2 --max-moves 30 --strict").prints("Faults: none");
}

#[test]
fn engines_get_their_folder_environment_and_restarts() {
    let desk = Desk::new();
    desk.install_fake_engine("build/engine");
    desk.write("build/net.bin", "5");
    let line =
        format!("{SHORT} --engine ./engine,dir=build,arg=net:net.bin --pairs 2 -j 1 --vary 2");
    desk.ok(&format!("{line} --each arg=log:../log env.GREETING=hello restart=on"));
    // One for the handshake, two for each game, and one for each opening.
    assert_eq!(
        [desk.logged("pid"), desk.logged("hello"), desk.logged("setoption name MultiPV value 5")],
        [11, 11, 2]
    );
    desk.ok(&line);
    desk.write("build/net.bin", "6");
    desk.ok(&line).says("file for EvalFile was net.bin");
    desk.run("match --engine FAKE,dir=absent").exits(1).says("absent, which is no folder");
    desk.run("match --each name=X").exits(2).says("cannot share a name");
}

#[test]
fn builds_with_one_name_are_told_apart_by_their_files() {
    let desk = Desk::new();
    ["new", "old", "a/target/engine", "b/target/engine"]
        .into_iter()
        .for_each(|name| desk.install_fake_engine(name));
    let players = |first: &str, second: &str| {
        desk.ok(&format!("{SHORT} --pairs 1 --engine {first} --engine {second}")).json()["players"]
            .clone()
    };
    assert_eq!(players("./new", "./old"), json!(["Fake (new)", "Fake (old)"]));
    assert_eq!(
        players("a/target/engine", "b/target/engine"),
        json!(["Fake (a/target/engine)", "Fake (b/target/engine)"])
    );
    assert_eq!(players("./new", "./new,option.Hash=1"), json!(["Fake", "Fake (2)"]));
}
