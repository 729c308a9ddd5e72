//! Which run answers, when no engine does.

use serde_json::Value;

use crate::support::{Desk, column};

#[test]
fn a_quick_test_does_not_hide_the_atlas() {
    let desk = Desk::new();
    let atlas = desk.ok("show 274 --atlas --format json").out;
    desk.ok("eval --start 274 --nodes 5k");
    assert_eq!(
        desk.ok("show 274 --format json").says("the bundled atlas").says("also has run 1").out,
        atlas
    );
    desk.ok("report --start 274").says("Using the bundled atlas");
    assert_eq!(desk.ok("show 274 --run 1 --format json").rows()[0]["limit"], "5k nodes");
    desk.ok("report --start 274 --nodes 5k").says("Using run 1");

    desk.ok("eval --start 274 --nodes 9M --engine FAKE");
    desk.ok("show 274").prints("run 2 of the store");
    desk.ok("report").says("Using the bundled atlas");
}

#[test]
fn a_few_missing_starts_do_not_rule_out_the_deepest_run() {
    let desk = Desk::new();
    desk.ok("eval --set antisym --engine FAKE --nodes 1k");
    desk.ok("eval --set antisym --engine FAKE --nodes 9k --sample 70");
    desk.ok("eval --set antisym --engine FAKE --nodes 90k --sample 9");
    desk.ok("eval --set antisym --stored")
        .says("Using run 2")
        .says("2 of 72 starts are not stored");
}

#[test]
fn a_named_limit_is_never_replaced_by_another() {
    let desk = Desk::new();
    desk.ok("eval --start 0 --engine FAKE");
    desk.run("report --nodes 7k")
        .exits(1)
        .says("not evaluated at 7k nodes, but at")
        .says("3M nodes");
    desk.run("eval --atlas --nodes 7k").exits(1).says("3M nodes");
    desk.run_without_engines("eval --nodes 7k").exits(1).says("cannot find the engine");
    desk.run_without_engines("eval --nodes 3M").exits(0).says("the bundled atlas");
}

#[test]
fn a_stored_run_is_found_by_its_options_and_under_any_name_of_its_program() {
    let desk = Desk::new();
    let path = crate::support::tool("stockfish").display().to_string();
    desk.ok(&format!("eval --start 0 --nodes 1k --engine {path}"));
    let stored = |engine: &str| format!("eval --start 0 --stored --engine '{engine}'");
    for run in [Desk::run, Desk::run_without_engines] {
        run(&desk, &stored("stockfish")).exits(0).says("Using run 1");
        run(&desk, &stored("stockfish,option.hash=16")).exits(0).says("Using run 1");
        run(&desk, &stored("stockfish,option.Use NNUE=false")).exits(1).says("holds none");
        run(&desk, &stored("ethereal")).exits(1).says("holds none");
    }
    desk.ok("eval --start 0 --nodes 1k --engine 'stockfish,option.Use NNUE=false'");
    desk.ok(&stored("stockfish,option.use nnue=FALSE")).says("Using run 2");
    desk.ok(&stored("stockfish")).says("Using run 1");
}

#[test]
fn a_run_of_another_build_is_said_to_be_one() {
    let desk = Desk::new();
    let script = format!("#!/bin/sh\nexec '{}'\n", crate::support::fake_engine());
    let install = |script: &str| {
        desk.write("script", script);
        crate::support::Outcome::of(desk.program("install").args(["script", "engine"])).exits(0);
    };
    install(&script);
    desk.ok("eval --start 0 --nodes 9k --engine ./engine");
    install(&format!("{script}# rebuilt\n"));
    desk.ok("eval --start 0 --stored --engine ./engine").says("another build");
    desk.ok("eval --start 0 --nodes 1k --engine ./engine");
    desk.ok("eval --start 0 --stored --engine ./engine").says("Using run 2");
}

#[test]
fn a_supporting_run_that_is_asked_for_becomes_a_run() {
    let desk = Desk::new();
    let kinds = || column(&desk.ok("runs --format json").rows(), "kind");
    desk.ok("eval --set antisym --engine FAKE --nodes 1k --pilot 72");
    assert_eq!(kinds(), ["run", "supporting run"]);
    desk.ok("eval --set antisym --engine FAKE --nodes 5k").says("0 of them searched now");
    assert_eq!(kinds(), ["run", "run"]);
}

#[test]
fn a_starts_error_and_chance_do_not_depend_on_its_company() {
    let desk = Desk::new();
    let select = "select --atlas --band 0.3..0.5 --format json";
    let all = desk.ok(select).rows();
    let few = desk.ok(&format!("{select} --count 7")).says("typically good to ±0.0").rows();
    assert!(few.len() == 7 && few.iter().all(|row| row["error"].is_f64() && all.contains(row)));
    let alone: Vec<Value> = desk.ok(&format!("show {} --format json", few[0]["white"])).rows();
    assert_eq!(alone[0]["error"], few[0]["error"]);
}

#[test]
fn every_position_that_is_accepted_can_be_read_back() {
    let desk = Desk::new();
    let bishops_of_one_colour = "4k3/P7/8/8/8/8/1PPPPPPP/RBNBKQNR w - - 0 1";
    let long_shuffle = "4k3/8/8/8/8/8/8/R3K3 w - - 32767 100000";
    desk.write(
        "games.pgn",
        format!("[FEN \"{bishops_of_one_colour}\"]\n\n1. a8=Q+ *\n\n[FEN \"{long_shuffle}\"]\n\n1. Ra2 *\n"),
    );
    desk.ok("eval --from games.pgn --engine FAKE --count 1 -o book.epd");
    assert_eq!(desk.ok("eval --run 1 --format json").rows().len(), 2);
    desk.ok("list --from book.epd").prints("Q3k3/");
    let line = "match --from games.pgn --engine FAKE --nodes 1k --max-moves 1";
    desk.ok(line);
    desk.ok(line).says("already finished");
}
