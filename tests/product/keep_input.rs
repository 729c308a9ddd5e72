//! Tests that `--keep-input` and `--skip-invalid` give users their own rows back.

use std::fs::File;
use std::path::Path;

use crate::support::{CommandOutput, PROGRAM, Sandbox, assert_contains, column};

const EVAL: &str = "eval --engine FAKE,arg=log:log --nodes 1k";
const PAWN: &str = "4k3/8/8/8/8/8/4P3/4K3 w - -";
const ROOK: &str = "4k3/8/8/8/8/8/8/R3K3 w - -";
const NO_KING: &str = "8/8/8/8/8/8/4P3/4K3 w - -";

#[test]
fn a_repeated_position_is_searched_once_and_written_each_time() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", format!("id,FEN\na,{PAWN} 0 1\nb,{ROOK} 0 1\nc,{PAWN} 0 40\n"));

    let output = sandbox
        .run_ok(&format!("{EVAL} --from in.csv --keep-input --format json"))
        .assert_stderr_has("2 of them searched now")
        .assert_stderr_has("`fractal_id`");

    let rows = output.rows();
    assert_eq!(column(&rows, "id"), ["a", "b", "c"]);
    assert_eq!(column(&rows, "fen"), column(&rows, "FEN"));
    let plain = sandbox.json_rows(&format!("{EVAL} --from in.csv"));
    for field in ["cp", "value", "error", "forecast", "pv"] {
        let values: Vec<_> = rows.iter().map(|row| &row[field]).collect();
        assert_eq!(values, [0, 1, 0].map(|index| &plain[index][field]));
    }
}

#[test]
fn an_opcode_that_any_line_has_is_the_users_on_every_line() {
    let sandbox = Sandbox::new();
    sandbox.write("in.epd", format!("{PAWN} ce 9999; id \"a\"\n{ROOK} 3 7\n"));
    let written = sandbox.run_ok(&format!("{EVAL} --from in.epd --keep-input")).stdout;
    let lines: Vec<&str> = written.lines().collect();
    assert_contains(lines[0], &format!("{PAWN} ce 9999; id \"a\"; acd "));
    assert_contains(lines[1], &format!("{ROOK} 3 7 acd "));
    assert_eq!(written.matches(" fractal_ce ").count(), 2);
    assert_eq!(written.matches(" ce ").count(), 1);
}

#[test]
fn invalid_rows_are_named_and_stay_only_under_eval() {
    let sandbox = Sandbox::new();
    for (name, before, invalid, after, line) in [
        ("a.epd", format!("{PAWN}\n"), format!("{NO_KING} bm e4;\n"), format!("{ROOK}\n"), 2),
        ("a.csv", format!("n,fen\n1,{PAWN}\n"), "2,\n".into(), format!("3,{ROOK}\n"), 3),
        (
            "a.json",
            "[\n".into(),
            format!("{{\"fen\":\"{NO_KING}\"}},\n"),
            format!("{{\"fen\":\"{ROOK}\"}}]"),
            2,
        ),
        ("a.jsonl", format!("{{\"fen\":\"{ROOK}\"}}\n"), "{\"n\":1}\n".into(), String::new(), 2),
        ("a.pgn", "1. e4 *\n\n".into(), "1. e5 *\n\n".into(), "1. d4 *\n".into(), 3),
    ] {
        sandbox.write(name, format!("{before}{invalid}{after}"));
        sandbox
            .run(&format!("list --from {name}"))
            .assert_status(1)
            .assert_stderr_has("--skip-invalid");

        let listed = sandbox
            .run_ok(&format!("list --from {name} --keep-input --skip-invalid"))
            .assert_stderr_has(&format!("{name}, line {line}: "))
            .assert_stderr_has("Skipped 1 row");
        assert_eq!(listed.stdout, format!("{before}{after}"));

        let rows = sandbox.json_rows(&format!("{EVAL} --from {name} --keep-input --skip-invalid"));
        assert_eq!(rows.iter().filter(|row| row["depth"].is_null()).count(), 1, "{name}");
    }
}

#[test]
fn sorting_and_counting_move_whole_rows_with_their_comments() {
    let sandbox = Sandbox::new();
    let command = format!("{EVAL} --keep-input --sort id --count 2");
    sandbox.write("in.csv", "start,note\n9,a\n# about five\n5,b\n700,c\n9,d\n5,e");
    let written = sandbox.run_ok(&format!("{command} --from in.csv")).stdout;
    let beginnings: Vec<&str> = written.lines().map(|line| &line[..3]).collect();
    assert_eq!(beginnings, ["sta", "# a", "5,b", "5,e", "9,a", "9,d"]);

    sandbox.write("in.json", r#"{"rows": [{"sp": 9}, {"sp": 700}, {"sp": 5}], "by": "me"}"#);
    let written = sandbox.run_ok(&format!("{command} --from in.json")).json();
    assert_eq!(written["by"], "me");
    assert_eq!(column(written["rows"].as_array().unwrap(), "id"), ["5", "9"]);
}

#[test]
fn a_filter_takes_rows_out_of_any_shape_of_file() {
    let sandbox = Sandbox::new();
    for (text, expected) in [
        ("518, 1, 2 # mine\n3; 518\n", "1, 2 # mine\n3; \n"),
        (r#"{"start": [1, 518, 2, 518]}"#, r#"{"start": [1, 2]}"#),
        (r#"{"a": {"x": "RNBQKBNR"}, "b": {"x": "BBQNNRKR"}}"#, r#"{"b": {"x": "BBQNNRKR"}}"#),
        (r#"[["RNBQKBNR", "\"]"], null, ["BBQNNRKR", ""]]"#, r#"[null, ["BBQNNRKR", ""]]"#),
    ] {
        sandbox.write("in", text);
        assert_eq!(sandbox.run_ok("list --from in --keep-input --no-classical").stdout, expected);
    }
}

#[test]
fn rows_that_cannot_be_kept_are_refused_before_any_search() {
    let sandbox = Sandbox::new();
    for (text, flags, message) in [
        (r#"{"sp": {"0": 1, "1": 2}, "n": {"0": 7, "1": 8}}"#, "--column sp.*", "records"),
        (r#"{"sp": [1, 2], "name": ["a", "b"]}"#, "", "records"),
        ("a,b\nRNBQKBNR,BBQNNRKR\n", "--column all", "several columns"),
        ("sp,note\n1,a\n", "-o out.pgn", "cannot be kept as pgn"),
    ] {
        sandbox.write("in", text);
        let output = sandbox.run(&format!("{EVAL} --from in --keep-input {flags}"));
        assert_ne!(output.assert_stderr_has(message).status, Some(0));
    }
    sandbox.assert_no_engine_started();
}

#[test]
fn packed_rows_come_from_standard_input() {
    let sandbox = Sandbox::new();
    let table = "sp;note\r\n1;\"a;b\"\r\n";
    sandbox.write("in.csv", table);
    for name in ["out.csv.gz", "out.csv.zip", "out.csv.zst", "out.csv.bz2"] {
        sandbox.run_ok(&format!("list --from in.csv --keep-input -o {name}"));
        let file = File::open(sandbox.path(name)).unwrap();
        let output = CommandOutput::of(sandbox.command("list --from - --keep-input").stdin(file));
        assert_eq!(output.assert_status(0).stdout, table, "{name}");
    }
}

#[test]
fn json_values_keep_their_spelling_in_another_format() {
    let sandbox = Sandbox::new();
    sandbox.write("in.json", "[{\"sp\": 1, \"n\": 1.50},\n {\"sp\": 2, \"t\": \"=a,b\"}]");
    let list = "list --from in.json --keep-input --format";
    assert_eq!(sandbox.run_ok(&format!("{list} csv")).stdout, "sp,n,t\n1,1.50,\n2,,\"=a,b\"\n");
    let lines = sandbox.run_ok(&format!("{list} jsonl")).stdout;
    assert_eq!(lines, "{\"sp\":1,\"n\":1.50}\n{\"sp\":2,\"t\":\"=a,b\"}\n");
}

#[test]
fn a_file_that_changes_during_the_search_is_not_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", "sp,note\n1,a\n2,b\n");
    let mut child =
        sandbox.spawn("eval --engine FAKE,arg=log:log,arg=hold:1 -j 1 --from in.csv -o in.csv");
    sandbox.wait_until_logged("holding", 1);
    sandbox.write("in.csv", "sp,note\n2,b\n1,a\n");
    sandbox.release_held_engines();
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!(sandbox.read("in.csv"), "sp,note\n2,b\n1,a\n");
}

#[test]
fn without_the_flag_a_note_says_what_is_left_out() {
    let sandbox = Sandbox::with_copy_of("cases/inputs");
    for (name, note) in [
        ("variations.pgn", "left out 3 variations and the tag `Event`; --keep-input"),
        ("adjourned.pgn", "1 variation, 1 comment and the tags `White`, `Black`;"),
        ("opcodes-in-place.epd", "the opcodes `bm`, `c0`, `am`;"),
        ("puzzle-ids.csv", "the columns `PuzzleId`, `Moves`, `Rating`, `Themes`;"),
    ] {
        sandbox.run_ok(&format!("list --from {name}")).assert_stderr_has(note);
    }
    for name in ["ours.epd", "ours.pgn", "ours.csv", "ours.json"] {
        sandbox.run_ok(&format!("list --from variations.pgn -o {name}"));
        sandbox.run_ok(&format!("list --from {name}")).assert_stderr_lacks("left out");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs pandas")]
fn the_pandas_example_of_the_manual_runs() {
    let page = include_str!("../../docs/batch.md");
    let (_, rest) = page.split_once("```python\n").unwrap();
    let (example, _) = rest.split_once("```").unwrap();
    let sandbox = Sandbox::new();
    let folder = Path::new(PROGRAM).parent().unwrap().to_owned();
    let path = std::env::var_os("PATH").unwrap();
    let path = std::env::join_paths([folder].into_iter().chain(std::env::split_paths(&path)));

    let mut python = sandbox.tool_command("python3");
    let output = CommandOutput::of(python.args(["-c", example]).env("PATH", path.unwrap()));

    let printed = output.assert_status(0).stdout;
    let rows: Vec<Vec<&str>> =
        printed.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(rows[1], ["0", "back-rank", "1.0", "Ra8#"]);
    assert_eq!(rows[2], ["1", "no-kings", "NaN", "NaN"]);
    assert_eq!(rows[3], ["2", "again", "1.0", "Ra8#"]);
}
