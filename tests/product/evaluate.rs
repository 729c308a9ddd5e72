//! Tests of `eval`, mostly with a real Stockfish.

use itertools::Itertools;
use serde_json::json;

use crate::support::{Sandbox, UciSession, fields, tool_path};

#[test]
fn cp_is_what_stockfish_gives_when_asked_directly() {
    let sandbox = Sandbox::new();
    let mut stockfish = UciSession::start(sandbox.tool_command(tool_path("stockfish")));
    stockfish.ask("uci\nsetoption name UCI_Chess960 value true", "uciok");
    let black_to_move = "2Rnb1kr/5ppp/8/q3p3/p3P3/4P3/6PP/1Q3BKR b Hh - 0 15";
    let starts = format!("--start 0 --start 333/777 --start 959 --start '{black_to_move}'");

    let rows = sandbox.json_rows(&format!("eval {starts} --nodes 20k --castling shredder"));

    assert_eq!(rows.len(), 4);
    for row in rows {
        let fen = row["fen"].as_str().unwrap();
        let commands = format!("ucinewgame\nposition fen {fen}\ngo nodes 20000");
        let cp = last_exact_cp(&stockfish.ask(&commands, "bestmove"));
        let cp_for_white = if fen == black_to_move { -cp } else { cp };
        assert_eq!(row["cp"], cp_for_white, "{fen}");
    }
}

/// Returns the last score in an engine's answer that is neither a lower nor an upper bound.
fn last_exact_cp(answer: &[String]) -> i64 {
    let line =
        answer.iter().rfind(|line| line.contains(" score cp ") && !line.contains("bound")).unwrap();
    let (_, rest) = line.split_once(" score cp ").unwrap();
    rest.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn output_depends_on_neither_workers_nor_input_order() {
    let sandbox = Sandbox::new();
    let book = sandbox.run_ok("list --set dfrc --sample 40 --format fen").stdout;
    sandbox.write("forward.fen", &book);
    sandbox.write("backward.fen", book.lines().rev().join("\n"));
    let eval =
        |flags: &str| sandbox.run_ok(&format!("eval --nodes 3k --format csv {flags}")).stdout;

    let expected = eval("--from forward.fen -j 1 --db a.db");

    assert_eq!(expected.lines().count(), 1 + 40);
    assert_eq!(eval("--from forward.fen -j 2 --db b.db"), expected);
    assert_eq!(eval("--from backward.fen -j 2 --db c.db --sort id"), expected);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Stockfish")]
fn a_mate_has_no_value_and_is_in_no_band() {
    let sandbox = Sandbox::new();
    let black_mates = "--start 'r7/8/8/8/8/6k1/8/7K b - - 0 1' --nodes 2k";

    let rows = sandbox.json_rows(&format!("eval {black_mates}"));
    assert_eq!(fields(&rows[0], &["mate", "cp", "value"]), json!([-1, null, null]));
    sandbox.run_ok(&format!("eval {black_mates} --format epd")).assert_stdout_has("ce 32766;");

    let selected = sandbox.json_rows(&format!("select {black_mates} --band 0.30.. --side either"));
    assert!(selected.is_empty(), "{selected:?}");
}

#[test]
fn sort_and_count_give_the_extremes() {
    let sandbox = Sandbox::new();
    let values = |flags: &str| -> Vec<i64> {
        let rows = sandbox.json_rows(&format!("eval --set antisym --engine FAKE {flags}"));
        rows.iter().map(|row| row["value"].as_i64().unwrap()).collect()
    };

    let mut all = values("");
    all.sort_unstable();

    assert_eq!(values("--sort value --count 3"), all[..3]);
    assert_eq!(values("--sort value-desc --count 1"), all[71..]);
}

#[test]
fn a_dry_run_leaves_the_store_alone() {
    let sandbox = Sandbox::new();
    sandbox
        .run_ok("eval --set dfrc --nodes 1M --engine FAKE --dry-run")
        .assert_stdout_has("921,600 full searches")
        .assert_stdout_has("Estimated time");
    sandbox
        .run_ok("select --set dfrc --band 0.9..1.1 --count 50 --engine FAKE --dry-run")
        .assert_stdout_has("Estimated time");
    sandbox.assert_no_file("store.db");
}
