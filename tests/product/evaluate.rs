//! `eval` with real Stockfish.

use crate::support::{Conversation, Desk, column, tool};

#[test]
fn cp_is_what_stockfish_gives_by_hand() {
    let desk = Desk::new();
    let black_to_move = "2Rnb1kr/5ppp/8/q3p3/p3P3/4P3/6PP/1Q3BKR b Hh - 0 15";
    let line = format!(
        "eval --start 0 --start 333/777 --start 959 --start '{black_to_move}' --nodes 20k --castling shredder --format json"
    );
    let mut stockfish = Conversation::with(&mut desk.program(tool("stockfish")));
    stockfish.ask("uci\nsetoption name UCI_Chess960 value true", "uciok");
    for row in desk.ok(&line).rows() {
        let fen = row["fen"].as_str().unwrap();
        let answer =
            stockfish.ask(&format!("ucinewgame\nposition fen {fen}\ngo nodes 20000"), "bestmove");
        let exact = answer
            .iter()
            .rfind(|line| line.contains(" score cp ") && !line.contains("bound"))
            .unwrap();
        let cp: i64 =
            exact.split(" score cp ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
        assert_eq!(row["cp"], if fen == black_to_move { -cp } else { cp }, "{fen}");
    }
}

#[test]
fn output_depends_on_neither_workers_nor_input_order() {
    let desk = Desk::new();
    let book = desk.ok("list --set dfrc --sample 40 --format fen").out;
    desk.write("forward.fen", &book);
    desk.write("backward.fen", book.lines().rev().collect::<Vec<_>>().join("\n"));
    let eval = |rest: &str| desk.ok(&format!("eval --nodes 3k --format csv {rest}")).out;
    let expected = eval("--from forward.fen -j 1 --db a.db");
    assert_eq!(eval("--from forward.fen -j 2 --db b.db"), expected);
    assert_eq!(eval("--from backward.fen -j 2 --db c.db --sort id"), expected);
}

#[test]
fn a_mate_has_no_value_and_is_in_no_band() {
    let desk = Desk::new();
    let mate = "--start 'r7/8/8/8/8/6k1/8/7K b - - 0 1' --nodes 2k";
    let rows = desk.ok(&format!("eval {mate} --format json")).rows();
    assert_eq!(
        ["mate", "cp", "value"].map(|field| rows[0][field].as_i64()),
        [Some(-1), None, None]
    );
    desk.ok(&format!("eval {mate} --format epd")).prints("ce 32766;");
    assert!(
        desk.ok(&format!("select {mate} --band 0.30.. --side either --format json"))
            .rows()
            .is_empty()
    );
}

#[test]
fn sort_and_count_give_the_extremes() {
    let desk = Desk::new();
    let values = |rest: &str| -> Vec<i64> {
        let rows =
            desk.ok(&format!("eval --set antisym --engine FAKE --format json {rest}")).rows();
        column(&rows, "value").iter().map(|value| value.parse().unwrap()).collect()
    };
    let mut all = values("");
    all.sort_unstable();
    assert_eq!(values("--sort value --count 3"), all[..3]);
    assert_eq!(values("--sort value-desc --count 1"), all[71..]);
}

#[test]
fn a_dry_run_leaves_the_store_alone() {
    let desk = Desk::new();
    desk.ok("eval --set dfrc --nodes 1M --engine FAKE --dry-run")
        .prints("921,600 full searches")
        .prints("Estimated time");
    desk.ok("select --set dfrc --band 0.9..1.1 --count 50 --engine FAKE --dry-run")
        .prints("Estimated time");
    assert!(!desk.path("store.db").exists());
}
