//! Tests of the front end's options: with no engine, and across a change of engine.

use itertools::Itertools;
use serde_json::json;

use crate::frontend::{search, start_frontend};
use crate::support::{
    CommandOutput, PROGRAM, Sandbox, UciSession, assert_contains, assert_lacks, fake_engine,
    tool_path,
};

/// Only Ra8 mates, and it is not the first legal move.
const MATE_IN_ONE: &str = "fen 7k/8/6K1/8/8/8/8/R7 w - - 0 1";
/// Only castling mates, from squares that need Chess960.
const MATE_BY_CASTLING: &str = "fen 2rkr3/2p1p3/8/8/8/8/8/RK6 w A - 0 1";

/// Starts the front end as on a machine that has no engine installed.
fn start_without_engines(sandbox: &Sandbox) -> UciSession {
    let mut command = sandbox.command("uci");
    command.env("PATH", "").env("FRACTAL960_ENGINE_PATH", "");
    UciSession::start(command)
}

/// Sends `setoption` for each `NAME value VALUE`, and returns all that is answered up to `readyok`.
#[track_caller]
fn set_options(frontend: &mut UciSession, options: &[&str]) -> String {
    let commands = options.iter().map(|option| format!("setoption name {option}\n")).join("");
    frontend.ask(&format!("{commands}isready"), "readyok").join("\n")
}

/// Returns the setting of `Engine` for a fake engine that logs its commands.
fn logging_engine(settings: &str) -> String {
    format!("Engine value {},arg=log:log{settings}", fake_engine())
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs python-chess")]
fn python_chess_sets_one_engine_after_another_and_plays_chess960() {
    let engines = ["stockfish", "ethereal-chess", "fairy-stockfish", "stockfish"].map(tool_path);
    let sandbox = Sandbox::new();
    let mut python = sandbox.tool_command("python3");
    python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/gui.py")).arg(PROGRAM).args(&engines);

    let output = CommandOutput::of(&mut python).assert_status(0);

    assert_eq!(output.stderr, "", "python-chess should have no warning");
    let rows = output.rows();
    assert_eq!(rows.len(), engines.len());
    for row in &rows {
        assert_contains(row["greeting"].as_str().unwrap(), "(no engine)");
        assert_eq!(row["behind_front_end"], row["alone"]);
        assert_eq!(row["behind_front_end"]["mate"], "1. O-O-O#");
        assert_eq!(row["start"]["depths"], json!([6, 6, 6]));
        let source = format!("not proved: {} evaluates", row["engine"].as_str().unwrap());
        assert_contains(row["start"]["notice"].as_str().unwrap(), &source);
        assert_eq!(row["ending"]["depths"], json!([250, 250, 250]));
    }
    // The comparison above shows which engine has played only if the engines play differently.
    assert_eq!(rows.iter().map(|row| row["alone"]["game"].to_string()).unique().count(), 3);
}

#[test]
fn without_an_engine_the_common_options_are_offered_and_kept_for_the_engine() {
    let sandbox = Sandbox::new();
    let mut frontend = start_without_engines(&sandbox);

    let greeting = frontend.ask("uci", "uciok").join("\n");
    assert_contains(&greeting, "cannot find the engine `stockfish`; set the option Engine");
    for name in ["Threads", "Hash", "Ponder", "MultiPV", "UCI_Chess960", "UCI_ShowWDL"] {
        assert_contains(&greeting, &format!("option name {name} type"));
    }
    assert_contains(&set_options(&mut frontend, &["Hash value lots"]), "whole number");

    // A GUI sends the options in the order of their declaration, in which `Engine` is last.
    let options =
        ["Hash value 64", "UCI_Chess960 value true", "Note value hi", &logging_engine("")];
    assert_eq!(set_options(&mut frontend, &options), "readyok");
    // The engine's own default for `Ponder` is true, but the GUI was told false.
    for option in
        ["Hash value 64", "UCI_Chess960 value true", "Note value hi", "Ponder value false"]
    {
        assert_eq!(sandbox.count_logged(&format!("setoption name {option}")), 1, "{option}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Stockfish")]
fn the_default_network_of_one_engine_is_not_sent_to_the_next() {
    let sandbox = Sandbox::new();
    let echo = "EvalFile value first.nnue";
    let change = "Engine value stockfish";
    for (first_engine, options) in [
        ("FAKE,arg=net:first.nnue", [echo, change]),
        ("FAKE,arg=net:first.nnue", [change, echo]),
        ("FAKE,arg=net:other.nnue,option.EvalFile=first.nnue", [echo, change]),
    ] {
        let mut frontend = start_frontend(&sandbox, &format!("--engine {first_engine}"));
        set_options(&mut frontend, &options);

        let answer = search(&mut frontend, MATE_IN_ONE, "depth 3");

        assert_lacks(&answer.text(), "failed");
        assert_eq!(answer.best_move(), "a1a8", "{options:?}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs real engines")]
fn a_gui_may_send_back_all_of_stockfishs_options_to_another_engine() {
    let sandbox = Sandbox::new();
    let mut frontend = UciSession::start(sandbox.command("uci"));
    let mut defaults = Vec::new();
    for line in frontend.ask("uci", "uciok") {
        if let Some(declaration) = line.strip_prefix("option name ")
            && let Some((name, details)) = declaration.split_once(" type ")
            && let Some(default) = details.split(' ').nth(2)
            && name != "Engine"
        {
            defaults.push(format!("{name} value {default}"));
        }
    }
    let defaults: Vec<&str> = defaults.iter().map(String::as_str).collect();

    set_options(&mut frontend, &defaults);
    assert_eq!(set_options(&mut frontend, &[&logging_engine(",arg=net:own.nnue")]), "readyok");
    let answer = set_options(&mut frontend, &defaults);

    assert_contains(&answer, "is the default of another engine, so this engine keeps its own");
    assert_lacks(&answer, "has no option");
    assert_lacks(&sandbox.engine_log(), "EvalFile");

    // Debian's Ethereal ends when it is sent any `SyzygyPath`, even an empty one.
    set_options(&mut frontend, &["Engine value ethereal"]);
    assert_lacks(&set_options(&mut frontend, &defaults), "failed");
    assert_eq!(search(&mut frontend, MATE_IN_ONE, "depth 5").best_move(), "a1a8");
}

#[test]
fn choices_pass_from_engine_to_engine_unless_a_spec_overrides_them() {
    let sandbox = Sandbox::new();
    let mut frontend = start_frontend(&sandbox, "");
    // Stockfish has no option `Note`.
    set_options(&mut frontend, &["Hash value 64", "Threads value 2", "Note value hi"]);
    set_options(&mut frontend, &["Engine value ethereal"]);

    set_options(&mut frontend, &[&logging_engine(",option.Hash=32")]);

    let log = sandbox.engine_log();
    for option in ["Threads value 2", "Note value hi", "Hash value 32"] {
        assert_contains(&log, &format!("setoption name {option}\n"));
    }
    assert_lacks(&log, "Hash value 64");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Stockfish")]
fn a_chosen_network_is_left_out_only_if_the_next_engine_fails_with_it() {
    let sandbox = Sandbox::new();
    sandbox.write("chosen.nnue", "0");
    let mut frontend = start_frontend(&sandbox, "--engine FAKE,arg=net:first.nnue");

    set_options(&mut frontend, &["EvalFile value chosen.nnue", &logging_engine(",arg=net:x.nnue")]);
    assert_lacks(&search(&mut frontend, "startpos", "depth 3").text(), "failed");
    assert_contains(&sandbox.engine_log(), "EvalFile value chosen.nnue");

    set_options(&mut frontend, &["Engine value stockfish"]);
    let answer = search(&mut frontend, MATE_IN_ONE, "depth 3");
    assert_contains(&answer.text(), "EvalFile=chosen.nnue was set before the engine was changed");
    assert_eq!(answer.best_move(), "a1a8");

    // A network that is chosen for this very engine is never replaced.
    set_options(
        &mut frontend,
        &["Engine value stockfish,name=Again", "EvalFile value chosen.nnue"],
    );
    assert_eq!(search(&mut frontend, MATE_IN_ONE, "depth 3").best_move(), "(none)");
}

#[test]
fn the_engine_is_replaced_only_when_its_spec_changes() {
    let sandbox = Sandbox::new();
    let mut frontend = start_frontend(&sandbox, "--engine FAKE,arg=log:log,arg=name:First");
    let second = logging_engine(",arg=name:Second");

    set_options(&mut frontend, &[&second, "Hash value 32", &second]);
    assert_eq!(sandbox.engine_pids().len(), 2);
    let answer = set_options(&mut frontend, &["Engine value ./absent"]);
    assert_contains(&answer, "cannot find the engine `./absent`, so the engine stays");
    assert_contains(&frontend.ask("uci", "uciok").join("\n"), "(Second)");

    // The default of `Engine` stands for the whole of the first spec.
    set_options(&mut frontend, &[&format!("Engine value {}", fake_engine())]);
    assert_contains(&frontend.ask("uci", "uciok").join("\n"), "(First)");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs real engines")]
fn castling_is_spelt_for_the_gui_whatever_the_engine() {
    let sandbox = Sandbox::new();
    let mut frontend = start_frontend(&sandbox, "");
    let answer = set_options(&mut frontend, &["UCI_Chess960 value true", "Engine value toga2"]);
    assert_contains(&answer, "has no option `UCI_Chess960`");

    // The king and the rook are on their classical squares, and castling wins the rook on b2.
    let answer = search(&mut frontend, "fen 3k4/8/8/8/8/8/1r6/R3K3 w A - 0 1", "depth 5");
    assert_eq!(answer.best_move(), "e1a1");
    assert_contains(answer.last_score_line(), " pv e1a1");

    set_options(&mut frontend, &["Engine value ethereal"]);
    assert_eq!(search(&mut frontend, MATE_BY_CASTLING, "depth 3").best_move(), "b1a1");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs real engines")]
fn the_engines_replies_to_options_reach_the_gui() {
    let sandbox = Sandbox::new();
    let mut frontend = start_frontend(&sandbox, "");

    let reply = frontend.ask("setoption name SyzygyPath value .", "info string");
    assert_eq!(reply, ["info string Found 0 tablebases"]);

    // The options that a new engine takes over get their replies too.
    let mut frontend = start_frontend(&sandbox, "");
    let answer = set_options(&mut frontend, &["Hash value 32", "Engine value ethereal"]);
    assert_contains(&answer, "info string set Hash to 32MB");

    let answer = set_options(&mut frontend, &[&logging_engine(",arg=remark:Welcome")]);
    assert_contains(&answer, "info string Welcome");
    let answer = set_options(&mut frontend, &["Note value unwelcome"]);
    assert_contains(&answer, "Note cannot be that");
}
