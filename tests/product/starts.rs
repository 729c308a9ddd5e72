//! Tests of `list` and `show`.

use std::io::Read;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{CommandOutput, Sandbox, assert_in_range, column, fields};

#[test]
fn a_start_has_the_promised_fields() {
    let rows = Sandbox::new().json_rows("list --start 518/534 --start KRRBBNNQ");

    let fen = "rnbkqbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    assert_eq!(rows[0], json!({"id": "518/534", "white": 518, "black": 534, "fen": fen}));
    assert_eq!(fields(&rows[1], &["id", "white"]), json!(["KRRBBNNQ/krrbbnnq-", null]));
}

/// Users share seeds to name a sample, so these starts must never change.
#[test]
fn a_seed_always_gives_the_same_sample() {
    let rows = Sandbox::new().json_rows("list --set dfrc --sample 3 --seed 7");
    assert_eq!(column(&rows, "id"), ["376/772", "430/392", "541/245"]);
}

#[test]
fn filters_combine() {
    let rows =
        Sandbox::new().json_rows("list --set antisym-wide --opposite-kings --bishops-on d-e");

    assert!(!rows.is_empty());
    for fen in column(&rows, "fen") {
        let ranks: Vec<&str> = fen.split(['/', ' ']).collect();
        let black = ranks[0];
        let white = ranks[7];
        assert_eq!(&black[3..5], "bb", "{fen}");
        assert_eq!(&white[3..5], "BB", "{fen}");
        assert_in_range(white.find('K').unwrap(), 0..4);
        assert_in_range(black.find('k').unwrap(), 4..8);
    }
}

#[test]
fn show_gives_the_facts_and_the_atlas_value() {
    Sandbox::new()
        .run_ok("show 1478")
        .assert_stderr_has("1478 is read as its remainder, 518")
        .assert_stdout_has("1 | R N B Q K B N R |")
        .assert_stdout_has("number 518, centre symmetry, harmonious")
        .assert_stdout_has("https://lichess.org/analysis/")
        .assert_stdout_has("the bundled atlas");
}

#[test]
fn a_reflection_is_looked_up_with_its_line_reflected() {
    let sandbox = Sandbox::new();

    let start = &sandbox.json_rows("show RNKBBQNR/rnqbbknr-")[0];
    let reflection = &sandbox.json_rows("show RNQBBKNR/rnkbbqnr-")[0];

    assert_eq!(reflection["value"], start["value"].as_i64().unwrap());
    assert_eq!(file_of_best_move(reflection), 7 - file_of_best_move(start));
}

/// Returns the file that a row's best move begins on, from 0 for the a-file to 7 for the h-file.
fn file_of_best_move(row: &Value) -> u8 {
    row["pv"][0].as_str().unwrap().as_bytes()[0] - b'a'
}

#[test]
fn wrong_calls_exit_with_2() {
    let sandbox = Sandbox::new();
    for (command, message) in [
        ("show RNBQQBNR", "not a back rank"),
        ("list --set chess961", "chess960"),
        ("list -o starts.xlsx", "--format"),
        ("select --band 30..50", "30..50cp"),
        ("select", "--band"),
        ("eval --nodes 0", "200k"),
    ] {
        sandbox.run(command).assert_status(2).assert_stderr_has(message);
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    for format in ["table", "epd", "csv", "json"] {
        let mut command = sandbox.command(&format!("list --set dfrc --format {format}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();

        let mut pipe = child.stdout.take().unwrap();
        pipe.read_exact(&mut [0; 100]).unwrap();
        drop(pipe);

        let output = CommandOutput::from(child.wait_with_output().unwrap()).assert_status(0);
        assert_eq!(output.stderr, "", "{format}");
    }
}

#[test]
fn a_filter_judges_an_opening_by_the_start_that_it_grew_from() {
    let sandbox = Sandbox::new();
    let start_0 = "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1";
    let book = format!("1. e4 e5 *\n\n[Variant \"Chess960\"]\n[FEN \"{start_0}\"]\n\n1. d4 d5 *\n");
    sandbox.write("book.pgn", book);

    for (flags, back_rank) in [
        ("--no-classical", "bbqnnrkr"),
        ("--no-classical --no-castling", "bbqnnrkr"),
        ("--harmonious", "rnbqkbnr"),
    ] {
        let fens = column(&sandbox.json_rows(&format!("list --from book.pgn {flags}")), "fen");
        assert_eq!(fens.len(), 1, "{flags}");
        assert!(fens[0].starts_with(back_rank), "{flags}: {}", fens[0]);
    }
}

#[test]
fn the_spellings_that_players_use_are_accepted() {
    let sandbox = Sandbox::new();
    for start in ["SP518", "'#518'", "SP 518"] {
        assert_eq!(column(&sandbox.json_rows(&format!("show {start}")), "id"), ["518"]);
    }
    assert_eq!(sandbox.json_rows("list --set freestyle --exclude 518,534").len(), 958);
    assert_eq!(column(&sandbox.json_rows("list --start SP1,2/3"), "id"), ["1", "2/3"]);
}

#[test]
fn show_says_where_castling_lands_and_which_pawns_hang() {
    let sandbox = Sandbox::new();
    sandbox
        .run_ok("show BBQNNRKR/rnbqkbnr")
        .assert_stdout_has("White O-O    king stays on g1, rook h1 to f1")
        .assert_stdout_has("White O-O-O  king g1 to c1, rook f1 to d1")
        .assert_stdout_has("Black O-O-O  king e8 to c8, rook a8 to d8")
        // Two knights and a rook stand behind e2, and none of them guards it.
        .assert_stdout_has("undefended on e2\n");
    sandbox
        .run_ok("show 518-")
        .assert_stdout_has("neither side may castle")
        .assert_stdout_has("all are defended");
}
