//! Imports follow the table in `docs/architecture.md`, and never go in a circle.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::support::files;

/// Each path in some code, such as `["crate", "start", "Start"]`, with groups of imports spelt out.
/// Comments and strings hold none.
fn paths(code: TokenStream, prefix: &[String]) -> Vec<Vec<String>> {
    let (mut all, mut path, mut colons) = (Vec::new(), Vec::new(), 0);
    for token in code {
        let goes_on = std::mem::take(&mut colons);
        match token {
            TokenTree::Punct(mark) if mark.as_char() == ':' => colons = goes_on + 1,
            TokenTree::Ident(name) if goes_on == 2 => path.push(name.to_string()),
            TokenTree::Group(group) if goes_on == 2 && group.delimiter() == Delimiter::Brace => {
                all.extend(paths(group.stream(), &std::mem::take(&mut path)));
            }
            token => {
                all.push(std::mem::take(&mut path));
                match token {
                    TokenTree::Ident(name) => path = [prefix, &[name.to_string()]].concat(),
                    TokenTree::Group(group) => all.extend(paths(group.stream(), &[])),
                    _ => {}
                }
            }
        }
    }
    all.into_iter().chain([path]).filter(|path| path.len() > 1).collect()
}

/// What the code of `module` takes from the crate, as paths from its root. An item that the root
/// exports, such as `crate::Start`, is given under the module that it comes from.
fn imports(code: &str, module: &[String]) -> Vec<Vec<String>> {
    let exports = paths(include_str!("../../src/lib.rs").parse().unwrap(), &[]);
    let from_root = |path: Vec<String>| {
        let supers = path.iter().take_while(|&name| name == "super").count();
        let path = match path[0].as_str() {
            "crate" => path[1..].to_vec(),
            "super" => [&module[..module.len().saturating_sub(supers)], &path[supers..]].concat(),
            _ => return None,
        };
        Some(
            exports
                .iter()
                .find(|export| export[0] != export[1] && Some(&export[1]) == path.first())
                .cloned()
                .unwrap_or(path),
        )
    };
    // Inside the tests at a file's end, `super` is the file itself.
    let (code, tests) = code
        .split_once("mod tests {")
        .map_or((code, String::new()), |(code, tests)| (code, format!("{{{tests}")));
    let in_tests = paths(tests.parse().unwrap(), &[]).into_iter().filter(|path| path[0] == "crate");
    paths(code.parse().unwrap(), &[]).into_iter().chain(in_tests).filter_map(from_root).collect()
}

/// Each file's module, and what it imports.
fn modules() -> Vec<(Vec<String>, Vec<Vec<String>>)> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |file: std::path::PathBuf| {
        let name = file.strip_prefix(&source).unwrap().with_extension("");
        let module: Vec<String> = name
            .iter()
            .map(|part| part.to_str().unwrap().into())
            .filter(|part| part != "mod")
            .collect();
        (module.clone(), imports(&fs::read_to_string(file).unwrap(), &module))
    };
    files(&source, "rs")
        .into_iter()
        .map(read)
        .filter(|(module, _)| !["lib", "main"].contains(&module[0].as_str()))
        .collect()
}

#[test]
fn every_way_of_writing_an_import_is_seen() {
    let seen = |code: &str| {
        imports(code, &["rules".into(), "referee".into()])
            .iter()
            .map(|path| path[0].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(seen("fn f(start: crate::Start) {}"), ["start"]);
    assert_eq!(
        seen("use crate::{text::excerpt, store::{self, Run}, Evaluator};"),
        ["text", "store", "store", "evaluate"]
    );
    assert_eq!(seen("fn f() { note!(\"{}\", super::super::play::NAME) }"), ["play"]);
    assert_eq!(seen("/// crate::play::Match\npub(crate) const A: &str = \"crate::cli\";"), [""; 0]);
}

#[test]
fn imports_follow_the_table_of_layers() {
    let rows = include_str!("../../docs/architecture.md")
        .lines()
        .skip_while(|line| !line.starts_with("| Command line"))
        .take(4);
    let places: HashMap<&str, usize> =
        rows.flat_map(|row| row.split('`').skip(1).step_by(2)).zip(0..).collect();
    for (module, imports) in modules() {
        for import in imports.iter().filter(|import| !import.is_empty()) {
            let place = |path: &[String]| {
                places.get(path[0].as_str()).unwrap_or_else(|| panic!("{path:?} has no layer"))
            };
            assert!(place(import) >= place(&module), "{module:?} imports {import:?}");
        }
    }
}

#[test]
fn no_two_files_import_each_other_by_name() {
    let modules = modules();
    let edges = modules.iter().flat_map(|(module, imports)| {
        imports.iter().filter_map(move |import| Some((&module[..], import.get(..module.len())?)))
    });
    let edges: BTreeSet<_> = edges.filter(|(from, to)| from != to).collect();
    for &(from, to) in &edges {
        assert!(!edges.contains(&(to, from)), "{from:?} and {to:?} import each other");
    }
}
