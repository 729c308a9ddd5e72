//! The documents say what the program does.

use std::fs;
use std::path::Path;

use crate::support::{Desk, files};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The calls in a page's blocks of one `language`, without the program's name.
fn calls(page: &str, language: &str) -> Vec<String> {
    let blocks =
        page.split("```").skip(1).step_by(2).filter(|block| block.lines().next() == Some(language));
    let call = |line: &str| {
        Some(
            line.trim_start_matches("$ ")
                .strip_prefix("fractal960 ")
                .or(line.split(" --release -- ").nth(1))?
                .to_owned(),
        )
    };
    blocks.flat_map(str::lines).filter_map(call).collect()
}

/// Parses a call as the program would, up to any pipe or redirection, and runs nothing.
fn parse(call: &str) -> Result<(), String> {
    let words = shlex::split(call)
        .unwrap()
        .into_iter()
        .take_while(|word| !["|", ">"].contains(&word.as_str()));
    fractal960::cli::parse_only(&words.collect::<Vec<_>>())
}

#[test]
fn parsing_a_call_shows_conflicts_and_bad_values() {
    assert_eq!(parse("eval --atlas --nodes 3M | head"), Ok(()));
    for call in [
        "eval --atlas --stored",
        "select",
        "eval --nodes lots",
        "slurm submit -- eval --set dfrc --from x",
    ] {
        assert!(parse(call).is_err(), "{call}");
    }
}

/// `sh` blocks are run as they stand. `console` blocks take minutes or need a cluster.
#[test]
fn the_commands_in_the_docs_work() {
    let root = Path::new(ROOT);
    let pages = files(&root.join("docs"), "md")
        .into_iter()
        .chain(["README.md", "positions/README.md"].map(|name| root.join(name)));
    let mut ran = 0;
    for page in pages.map(|path| fs::read_to_string(path).unwrap()) {
        let desk = Desk::new();
        for call in calls(&page, "sh") {
            desk.ok(&call);
            ran += 1;
        }
        calls(&page, "console").iter().for_each(|call| assert_eq!(parse(call), Ok(()), "{call}"));
    }
    assert!(ran > 25, "{ran}");
}

#[test]
fn the_guide_runs_an_event_and_flags_a_game_from_the_wrong_round() {
    let (desk, guide) = (Desk::new(), calls(include_str!("../../docs/event.md"), "sh"));
    let (rescore, before) = guide.split_last().unwrap();
    before.iter().for_each(|call| drop(desk.ok(call)));
    let judged = desk.ok(rescore);
    judged.says("schedule of 7 rounds").says("14 games under").says("0 games began");
    assert_eq!(desk.read("handout.html").matches("<article").count(), 7);
    assert_eq!(desk.read("rescored.pgn").matches("[Result ").count(), 14);
    assert!(desk.read("standings.csv").starts_with("place,player,points,games,"));

    desk.write("games.pgn", desk.read("games.pgn").replace("[Round \"5.2\"]", "[Round \"6.3\"]"));
    desk.ok(rescore).says("it is that of round 5").says("1 game began");
}

#[test]
fn every_help_has_an_example_whose_flags_exist() {
    let desk = Desk::new();
    let mut commands = vec![String::new()];
    while let Some(command) = commands.pop() {
        let help = desk.ok(&format!("{command} --help")).out;
        let examples: Vec<&str> = help
            .split("\nExample")
            .skip(1)
            .flat_map(str::lines)
            .filter_map(|line| line.strip_prefix("  fractal960 "))
            .collect();
        assert!(!examples.is_empty(), "{command}");
        examples.into_iter().for_each(|example| assert_eq!(parse(example), Ok(()), "{example}"));
        let listed = help
            .split("Commands:\n")
            .skip(1)
            .flat_map(|rest| rest.lines().take_while(|line| !line.is_empty()));
        let names = listed
            .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
            .filter(|&name| !["", "help"].contains(&name));
        commands.extend(names.map(|name| format!("{command} {name}")));
    }
}

#[test]
fn completions_and_manual_pages_are_generated() {
    let desk = Desk::new();
    desk.ok("completions zsh").prints("--no-castling");
    desk.ok("man").prints(".TH fractal960");
    desk.ok("man --dir man1");
    assert!(desk.read("man1/fractal960-select.1").contains("band"));
}
