//! Tests that `-o` may name the input of `list`, `eval` and `select`, and loses nothing.

use crate::support::{Sandbox, assert_contains, assert_lacks, column, python_chess, tag_values};

const EVAL: &str = "eval --engine FAKE --nodes 1k";

#[test]
fn operations_tags_comments_and_columns_stay() {
    let sandbox = Sandbox::with_copy_of("cases/inputs");
    let in_place = |command: &str, name: &str| {
        sandbox.run_ok(&format!("{command} --from {name} -o {name}"));
        sandbox.read(name)
    };

    let book = sandbox.read("opcodes-in-place.epd");
    for (new, old) in in_place("list", "opcodes-in-place.epd").lines().zip(book.lines()) {
        assert_contains(new, old);
        assert_eq!(new.matches(" id ").count(), 1);
    }

    let game = in_place("list", "adjourned.pgn");
    assert_eq!(tag_values(&game, "White"), ["Ann"]);
    assert_eq!(tag_values(&game, "SetUp"), ["1"]);
    assert_contains(&game, "\n\n1. e4 {my notes} e5 (1... c5) *");

    let table = sandbox.read("puzzle-ids.csv");
    let export = sandbox.run_ok(&format!("{EVAL} --from puzzle-ids.csv --format csv")).stdout;
    let joined = table.lines().zip(export.lines()).map(|(own, ours)| format!("{own},{ours}\n"));
    assert_eq!(in_place(EVAL, "puzzle-ids.csv"), joined.collect::<String>());
}

#[test]
fn an_earlier_export_is_brought_up_to_date() {
    let sandbox = Sandbox::new();
    let deeper = "eval --engine FAKE --nodes 9k";
    for extension in ["epd", "pgn", "csv", "json", "jsonl"] {
        sandbox.run_ok(&format!("{EVAL} --start 1 --start 2/3 -o book.{extension}"));
        sandbox.run_ok(&format!("{deeper} --from book.{extension} -o book.{extension}"));
        let fresh = sandbox.run_ok(&format!("{deeper} --start 1 --start 2/3 --format {extension}"));
        assert_eq!(sandbox.read(&format!("book.{extension}")), fresh.stdout);
    }
}

#[test]
fn the_users_field_stays_and_old_first_moves_go() {
    let sandbox = Sandbox::new();
    sandbox.write("a.jsonl", "{\"sp\": 1, \"value\": \"mine\"}\n");
    sandbox.run_ok(&format!("{EVAL} --lines 2 --from a.jsonl -o a.jsonl"));
    assert_eq!(sandbox.read_json("a.jsonl")["lines"].as_array().unwrap().len(), 2);

    let deeper = "eval --engine FAKE --nodes 9k";
    sandbox.run_ok(&format!("{deeper} --from a.jsonl -o a.jsonl"));

    let row = sandbox.read_json("a.jsonl");
    assert_eq!(row["value"], "mine");
    assert_eq!(row["fractal_value"], sandbox.json_rows(&format!("{deeper} --start 1"))[0]["value"]);
    assert!(row["lines"].is_null(), "{row}");
    assert_lacks(&sandbox.read("a.jsonl"), "fractal_fractal");
}

#[test]
fn a_fen_that_the_user_edits_counts_and_not_our_copy() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "FEN,n\n4k3/8/8/8/8/8/4P3/4K3 w - - 0 1,1\n");
    sandbox.run_ok(&format!("{EVAL} --from a.csv -o a.csv"));
    sandbox.write("a.csv", sandbox.read("a.csv").replacen("4P3", "3P4", 1));
    sandbox.run_ok(&format!("{EVAL} --from a.csv -o a.csv"));
    assert_eq!(sandbox.json_rows("list --from a.csv")[0]["fen"], "4k3/8/8/8/8/8/3P4/4K3 w - - 0 1");
    assert_lacks(&sandbox.read("a.csv"), "4P3");
}

#[test]
fn starts_that_were_not_judged_stay() {
    let sandbox = Sandbox::new();
    let nothing = "select --band 8..9 --nodes 1k";
    let failing = "--engine FAKE,arg=fault:crash,arg=on:bbqnnrkr";
    for (command, status, ids) in [
        (format!("{nothing} {failing}"), 1, vec!["0"]),
        (format!("eval --nodes 1k {failing}"), 1, vec!["0", "1", "2", "3"]),
        (format!("{nothing} --engine FAKE --shard 1/4 --db shard.db"), 0, vec!["1", "2", "3"]),
        (format!("{nothing} --stored --db shard.db"), 0, vec!["1", "2", "3"]),
        ("eval --stored --db shard.db".to_owned(), 0, vec!["0", "1", "2", "3"]),
    ] {
        sandbox.run_ok("list --start 0 --start 1 --start 2 --start 3 -o book.epd");
        sandbox
            .run(&format!("{command} --from book.epd -o book.epd"))
            .assert_status(status)
            .assert_stderr_has("without a new evaluation");
        assert_eq!(column(&sandbox.json_rows("list --from book.epd"), "id"), ids, "{command}");
    }
}

#[test]
fn a_filter_that_keeps_nothing_leaves_the_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "sp,note\n518,mine\n");
    sandbox.run("list --from a.csv --no-classical -o a.csv").assert_status(1);
    assert_eq!(sandbox.read("a.csv"), "sp,note\n518,mine\n");
}

#[test]
fn a_schedule_keeps_its_rounds_and_beacon() {
    let sandbox = Sandbox::new();
    for name in ["s.epd", "s.pgn", "s.csv", "s.json"] {
        sandbox.run_ok(&format!("draw --rounds 3 --beacon '4 11' -o {name}"));
        let schedule = sandbox.read(name);
        sandbox.run_ok(&format!("list --from {name} -o {name}"));
        assert_eq!(sandbox.read(name), schedule);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs python-chess")]
fn castling_flags_and_move_counters_reach_the_book() {
    let sandbox = Sandbox::new();
    let board = "r3k3/8/8/8/8/8/8/4K2R w";
    for (flag, rights) in [("", "Kq"), ("--castling shredder", "Ha"), ("--no-castling", "-")] {
        sandbox.write("a.epd", format!("{board} Kq - 3 9 c0 \"mine\";\n"));
        sandbox.run_ok(&format!("list --from a.epd {flag} -o a.epd"));
        assert_contains(
            &sandbox.read("a.epd"),
            &format!("{board} {rights} - c0 \"mine\"; fmvn 9;"),
        );
    }
    let theirs = python_chess(&sandbox, &["book", "a.epd"]).rows();
    assert_eq!(theirs[0]["fen"], format!("{board} - - 3 9"));
}
