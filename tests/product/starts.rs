//! `list` and `show`.

use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use crate::support::{Desk, column};

#[test]
fn a_start_has_the_promised_fields() {
    let rows = Desk::new().ok("list --start 518/534 --start KRRBBNNQ --format json").rows();
    let fen = "rnbkqbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    assert_eq!(rows[0], json!({"id": "518/534", "white": 518, "black": 534, "fen": fen}));
    assert_eq!((&rows[1]["white"], &rows[1]["id"]), (&json!(null), &json!("KRRBBNNQ/krrbbnnq-")));
}

#[test]
fn a_seed_means_the_same_sample_in_every_release() {
    let rows = Desk::new().ok("list --set dfrc --sample 3 --seed 7 --format json").rows();
    assert_eq!(column(&rows, "id"), ["376/772", "430/392", "541/245"]);
}

#[test]
fn filters_combine() {
    let rows = Desk::new()
        .ok("list --set antisym-wide --opposite-kings --bishops-on d-e --format json")
        .rows();
    assert!(!rows.is_empty());
    for fen in column(&rows, "fen") {
        let (black, white) = (&fen[..8], &fen[35..43]);
        assert_eq!((&black[3..5], &white[3..5]), ("bb", "BB"));
        assert!(white.find('K') < Some(4) && black.find('k') >= Some(4), "{fen}");
    }
}

#[test]
fn show_gives_the_facts_and_the_atlas_value() {
    let shown = Desk::new()
        .ok("show 1478")
        .says("1478 is read as its remainder, 518")
        .prints("1 | R N B Q K B N R |");
    shown
        .prints("number 518, centre symmetry, harmonious")
        .prints("https://lichess.org/analysis/")
        .prints("the bundled atlas");
}

#[test]
fn a_reflection_is_looked_up_with_its_line_reflected() {
    let desk = Desk::new();
    let [start, reflection] = ["RNKBBQNR/rnqbbknr-", "RNQBBKNR/rnkbbqnr-"]
        .map(|start| desk.ok(&format!("show {start} --format json")).rows().remove(0));
    assert!(start["value"].is_i64() && start["value"] == reflection["value"]);
    let file = |row: &serde_json::Value| row["pv"][0].as_str().unwrap().as_bytes()[0];
    assert_eq!(file(&start) + file(&reflection), b'a' + b'h');
}

#[test]
fn wrong_calls_exit_with_2() {
    let desk = Desk::new();
    desk.run("show RNBQQBNR").exits(2).says("no back rank");
    desk.run("list --set chess961").exits(2).says("chess960");
    desk.run("list -o starts.xlsx").exits(2).says("--format");
    desk.run("select --band 30..50").exits(2).says("30..50cp");
    desk.run("select").exits(2).says("--band");
    desk.run("eval --nodes 0").exits(2).says("200k");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::new();
    for format in ["table", "epd", "csv", "json"] {
        let mut command = desk.command(&format!("list --set dfrc --format {format}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{format}");
    }
}
