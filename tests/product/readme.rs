//! Tests that the README's commands print what it shows.

use std::fs::File;

use crate::support::{Sandbox, signal_and_wait, wait_until};

/// In the README's output, this stands for any text, or for any number of lines.
const GAP: &str = "…";

/// A command in a `console` block, and the output that is shown under it.
struct Example {
    command: &'static str,
    output: String,
}

fn examples() -> Vec<Example> {
    let code_blocks = include_str!("../../README.md").split("```").skip(1).step_by(2);
    let mut examples: Vec<Example> = Vec::new();
    for line in code_blocks.filter_map(|block| block.strip_prefix("console\n")).flat_map(str::lines)
    {
        match line.strip_prefix("$ ") {
            Some(command) => examples.push(Example { command, output: String::new() }),
            None => examples.last_mut().unwrap().output += &format!("{line}\n"),
        }
    }
    examples
}

/// Returns whether `printed` is `shown`, with any text in place of each gap.
fn agrees(shown: &str, printed: &str) -> bool {
    let Some((before_gap, after_gap)) = shown.split_once(GAP) else { return shown == printed };
    let Some(rest) = printed.strip_prefix(before_gap) else { return false };
    let after_gap = after_gap.trim_start_matches('\n');
    after_gap.is_empty() || rest.char_indices().any(|(at, _)| agrees(after_gap, &rest[at..]))
}

/// Runs fractal960, and returns standard output and standard error mixed, as a terminal shows them.
fn run_as_in_a_terminal(sandbox: &Sandbox, arguments: &str) -> String {
    let screen = File::create(sandbox.path("screen")).unwrap();
    let mut command = sandbox.command(arguments);
    command.stdout(screen.try_clone().unwrap()).stderr(screen);
    if arguments.starts_with("board") {
        let board = command.arg("--no-open").spawn().unwrap();
        wait_until("the board is open", || sandbox.read("screen").contains("Ctrl-C.\n"));
        let printed = sandbox.read("screen");
        signal_and_wait(board, "INT");
        return printed;
    }
    assert!(command.status().unwrap().success(), "{}", sandbox.read("screen"));
    sandbox.read("screen")
}

#[test]
fn only_a_gap_may_differ_from_what_is_printed() {
    assert!(agrees("a\n…\nd\n", "a\nb\nc\nd\n"));
    assert!(!agrees("a\n…\nd\n", "a\nb\nd\ne\n"));
    assert!(!agrees("a\nc\n…\n", "a\nb\nc\n"));
}

#[test]
fn the_commands_print_what_the_readme_shows() {
    let sandbox = Sandbox::new();
    let mut commands_run = Vec::new();
    for Example { command, output } in examples() {
        if let Some(name) = command.strip_prefix("cat ") {
            sandbox.write(name, output);
        } else if let Some(arguments) = command.strip_prefix("fractal960 ") {
            let printed = run_as_in_a_terminal(&sandbox, arguments);
            assert!(agrees(&output, &printed), "{command}\nshown:\n{output}\nprinted:\n{printed}");
            commands_run.push(arguments.split(' ').next().unwrap());
        }
    }
    assert_eq!(commands_run, ["show", "select", "select", "eval", "eval", "match", "board"]);
}
