//! Tests that the commands in the documents and in the help work.

use std::fs;
use std::path::Path;

use crate::support::{Sandbox, assert_contains, assert_in_range, find_files};

/// Returns the arguments of each call of fractal960 in a page's code blocks of this language.
fn commands_in(page: &str, language: &str) -> Vec<String> {
    let code_blocks = page.split("```").skip(1).step_by(2);
    code_blocks
        .filter(|block| block.lines().next() == Some(language))
        .flat_map(str::lines)
        .filter_map(arguments_of_call)
        .map(str::to_owned)
        .collect()
}

/// Returns the arguments, if a line calls fractal960 directly or through `cargo run --release`.
fn arguments_of_call(line: &str) -> Option<&str> {
    let direct_call = line.trim_start_matches("$ ").strip_prefix("fractal960 ");
    direct_call.or_else(|| line.split(" --release -- ").nth(1))
}

/// Parses a command as the program would, up to any pipe or redirection, but does not run it.
pub fn parse(command: &str) -> Result<(), String> {
    let words = shlex::split(command).unwrap();
    let arguments: Vec<String> =
        words.into_iter().take_while(|word| word != "|" && word != ">").collect();
    fractal960::cli::parse_only(&arguments)
}

#[test]
fn parsing_a_call_shows_conflicts_and_bad_values() {
    assert_eq!(parse("eval --atlas --nodes 3M | head"), Ok(()));
    for command in [
        "eval --atlas --stored",
        "select",
        "eval --nodes lots",
        "slurm submit -- eval --set dfrc --from x",
    ] {
        assert!(parse(command).is_err(), "{command}");
    }
}

/// The commands in `sh` blocks are run. Those in `console` blocks take minutes or need a cluster,
/// so they are only parsed.
#[test]
fn the_commands_in_the_docs_work() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut paths = find_files(&root.join("docs"), "md");
    paths.push(root.join("README.md"));
    paths.push(root.join("positions/README.md"));

    let mut commands_run = 0;
    let mut commands_parsed = 0;
    for path in paths {
        let page = fs::read_to_string(path).unwrap();
        let sandbox = Sandbox::new();
        for command in commands_in(&page, "sh") {
            sandbox.run_ok(&command);
            commands_run += 1;
        }
        for command in commands_in(&page, "console") {
            assert_eq!(parse(&command), Ok(()), "{command}");
            commands_parsed += 1;
        }
    }
    assert_in_range(commands_run, 26..);
    assert_in_range(commands_parsed, 1..);
}

#[test]
fn the_guide_runs_an_event_and_flags_a_game_from_the_wrong_round() {
    let sandbox = Sandbox::new();
    let guide = commands_in(include_str!("../../docs/event.md"), "sh");
    let (judge_command, earlier_commands) = guide.split_last().unwrap();
    for command in earlier_commands {
        sandbox.run_ok(command);
    }

    sandbox
        .run_ok(judge_command)
        .assert_stderr_has("schedule of 7 rounds")
        .assert_stderr_has("14 games under")
        .assert_stderr_has("0 games began");
    assert_eq!(sandbox.read("handout.html").matches("<article").count(), 7);
    assert_eq!(sandbox.read("rescored.pgn").matches("[Result ").count(), 14);
    let standings = sandbox.read("standings.csv");
    assert!(standings.starts_with("place,player,points,games,"), "{standings}");

    let with_wrong_round = sandbox.read("games.pgn").replace("[Round \"5.2\"]", "[Round \"6.3\"]");
    sandbox.write("games.pgn", with_wrong_round);
    sandbox
        .run_ok(judge_command)
        .assert_stderr_has("it is that of round 5")
        .assert_stderr_has("1 game began");
}

#[test]
fn completions_and_manual_pages_are_generated() {
    let sandbox = Sandbox::new();
    sandbox.run_ok("completions zsh").assert_stdout_has("--no-castling");
    sandbox.run_ok("man").assert_stdout_has(".TH fractal960");
    sandbox.run_ok("man --dir man1");
    assert_contains(&sandbox.read("man1/fractal960-select.1"), "band");
}

#[test]
fn the_flag_for_matches_of_format_1_works_but_is_not_listed() {
    let sandbox = Sandbox::new();
    sandbox.run_ok("match --help").assert_stdout_lacks("first-release");
    sandbox.run_ok("completions bash").assert_stdout_lacks("first-release");
    assert_eq!(parse("match --as-first-release"), Ok(()));
}
