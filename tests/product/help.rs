//! Tests of the help, of the tips in usage errors, and of how tables fit a screen.

use crate::docs::parse;
use std::collections::BTreeSet;

use crate::support::{CommandOutput, Sandbox, assert_in_range};

const ALL_FORMATS: [&str; 8] = ["table", "fen", "epd", "pgn", "csv", "json", "jsonl", "svg"];

/// Returns the formats that a command says it writes, when it refuses an output's name.
fn written_formats(sandbox: &Sandbox, call: &str) -> BTreeSet<String> {
    let refusal = sandbox.run(&format!("{call} -o out.unknown")).assert_status(2).stderr;
    let Some((_, names)) = refusal.split_once("with one of ") else { panic!("{call}: {refusal}") };
    names.lines().next().unwrap().split(", ").map(str::to_owned).collect()
}

#[test]
fn the_help_lists_the_formats_that_a_command_accepts() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "");
    for (command, arguments) in [
        ("list", ""),
        ("show", "518"),
        ("eval", ""),
        ("select", "--band 0..1"),
        ("book", "--band 0..1 --count 1"),
        ("match", ""),
        ("games", "--match 1"),
        ("judge", "games.pgn"),
        ("results", "games.pgn"),
        ("compare", "--run 1 --run 2"),
        ("draw", ""),
        ("audit", ""),
        ("tablebase probe", "x"),
        ("tablebase stats", "KNvK"),
        ("engines", ""),
        ("engines check", ""),
        ("runs", ""),
        ("slurm status", "job"),
    ] {
        let mut written = written_formats(&sandbox, &format!("{command} {arguments}"));
        if command == "games" {
            written.extend(written_formats(&sandbox, "games --match 1 --positions"));
        }

        let help = sandbox.run_ok(&format!("{command} --help")).stdout;
        let (_, after_flag) = help.split_once("--format <F>").unwrap();
        let (format_help, _) = after_flag.split_once("--output").unwrap();
        let listed = ALL_FORMATS.iter().filter(|name| format_help.contains(&format!("- {name}:")));
        assert_eq!(listed.map(ToString::to_string).collect::<BTreeSet<_>>(), written, "{command}");
    }
}

#[test]
fn a_hidden_format_is_refused_with_the_formats_that_would_do() {
    Sandbox::new()
        .run("match --format SVG")
        .assert_status(2)
        .assert_stderr_has("cannot write svg; it writes table, csv, json, jsonl");
}

/// Returns every command and subcommand, as the helps list them.
fn all_commands(sandbox: &Sandbox) -> Vec<String> {
    let overview = sandbox.run_ok("--help").stdout;
    let groups = overview.split("\n\n").filter(|section| section.starts_with("For "));
    let mut commands: Vec<String> = groups.flat_map(names_in).map(str::to_owned).collect();
    assert_eq!(commands.len(), 23);
    for command in commands.clone() {
        let help = sandbox.run_ok(&format!("{command} --help")).stdout;
        for list in help.split("\n\n").filter(|section| section.starts_with("Commands:")) {
            commands.extend(names_in(list).map(|name| format!("{command} {name}")));
        }
    }
    assert!(commands.contains(&"slurm submit".to_owned()), "{commands:?}");
    commands
}

/// Returns the names in a list of commands, apart from `help`.
fn names_in(list: &str) -> impl Iterator<Item = &str> {
    // A line that continues a description is indented further, and so gives an empty name.
    let names = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|&name| !name.is_empty() && name != "help")
}

#[test]
fn every_short_help_fits_a_screen_and_has_examples_that_parse() {
    let sandbox = Sandbox::new();
    for command in [vec![String::new()], all_commands(&sandbox)].concat() {
        let help_at = |width| {
            let mut call = sandbox.command(&format!("{command} -h"));
            CommandOutput::of(call.env("COLUMNS", width)).assert_status(0).stdout
        };
        assert!(help_at("80").lines().count() <= 50, "`{command} -h` is too long");

        let help = help_at("110");
        let (_, examples) = help.split_once("\nExample").expect(&help);
        let examples: Vec<&str> =
            examples.lines().filter_map(|line| line.strip_prefix("  fractal960 ")).collect();
        assert_in_range(examples.len(), 1..);
        for example in examples {
            assert_eq!(parse(example), Ok(()), "{example}");
        }
    }
}

#[test]
fn the_long_help_keeps_the_rare_flags_but_not_those_that_do_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run_ok("select -h").assert_stdout_has("--band").assert_stdout_lacks("--pilot");
    sandbox.run_ok("select --help").assert_stdout_has("--pilot");
    sandbox.run_ok("report --help").assert_stdout_lacks("--pilot");
    sandbox.run_ok("book --help").assert_stdout_lacks("--stored");
    sandbox.run_ok("tablebase build --help").assert_stdout_has("[default: extreme]");
}

#[test]
fn a_tip_is_given_only_if_it_is_likely_to_be_right() {
    let sandbox = Sandbox::new();
    for (call, tip) in [
        ("shwo", "'show'"),
        ("play", "'board'"),
        ("list --sets x", "'--set'"),
        ("list --set antsym", "'antisym'"),
    ] {
        sandbox.run(call).assert_status(2).assert_stderr_has("tip:").assert_stderr_has(tip);
    }
    for call in
        ["list --set reserves", "show 518 --engine x", "select --band 1..2 --rules extreme", "show"]
    {
        sandbox.run(call).assert_status(2).assert_stderr_lacks("tip:").assert_stderr_lacks("--db");
    }
}

#[test]
fn tables_fit_80_columns_and_have_no_empty_column() {
    let sandbox = Sandbox::new();
    sandbox.run_ok("match --engine stockfish,depth=2 --engine ethereal,depth=1 --set antisym --pairs 3 --pgn games.pgn");
    for command in [
        "list --set antisym",
        "eval --atlas --set dfrc --sample 9",
        "eval --set antisym --sample 2 --nodes 1k",
        "select --atlas --set tipping --draws ..60% --count 9",
        "draw --set antisym --rounds 3",
        "audit",
        "results games.pgn",
        "results games.pgn --by start",
        "results games.pgn --by player",
        "judge games.pgn",
        "runs",
    ] {
        let text = sandbox.run_ok(command).stdout;
        let rows: Vec<&str> = text.lines().filter(|line| line.trim().contains("  ")).collect();
        assert_in_range(rows.len(), 2..);
        assert!(rows.iter().all(|row| row.chars().count() <= 80), "{command}:\n{text}");
    }
    sandbox
        .run_ok("eval --atlas --start 518")
        .assert_stdout_lacks("chance")
        .assert_stderr_has("Key: value ± error: White's lead in pawns. forecast:");
}
