//! The documents say what the program does.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Desk;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let below = |path: PathBuf| if path.is_dir() { files(&path, extension) } else { vec![path] };
    entries.flat_map(below).filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

/// The calls in a page's blocks of one `language`, without the program's name.
fn calls(page: &str, language: &str) -> Vec<String> {
    let blocks = page.split("```").skip(1).step_by(2).filter(|block| block.lines().next() == Some(language));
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

/// Stops after the flags have been read, which is where a wrong one would be refused.
fn assert_flags_are_known(desk: &Desk, call: &str) {
    let call = call.split(['|', '>']).next().unwrap();
    let call = if call.starts_with("slurm submit") {
        call.split_once(" -- ").unwrap().1
    } else {
        call.split(" --time").next().unwrap()
    };
    desk.ok(&format!("{call} --help"));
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
        calls(&page, "console").iter().for_each(|call| assert_flags_are_known(&desk, call));
    }
    assert!(ran > 25, "{ran}");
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
        examples.into_iter().for_each(|example| assert_flags_are_known(&desk, example));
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

#[test]
fn imports_follow_the_table_of_layers() {
    let rows = include_str!("../../docs/architecture.md")
        .lines()
        .skip_while(|line| !line.starts_with("| Command line"))
        .take(4);
    let order: Vec<&str> = rows.flat_map(|row| row.split('`').skip(1).step_by(2)).collect();
    let places: HashMap<&str, usize> = order.into_iter().zip(0..).collect();
    let source = Path::new(ROOT).join("src");
    for path in files(&source, "rs") {
        let module = path
            .strip_prefix(&source)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs");
        if ["lib", "main"].contains(&module) {
            continue;
        }
        let code = fs::read_to_string(&path).unwrap();
        let imports = code.split("crate::").skip(1).filter_map(|rest| {
            places.get_key_value(rest.split(|letter: char| !letter.is_alphabetic()).next()?)
        });
        for (imported, place) in imports {
            assert!(*place >= places[module], "{} imports {imported}", path.display());
        }
    }
}
