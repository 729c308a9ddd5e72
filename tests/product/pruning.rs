//! Tests of choosing the starts of a book by their games.

use serde_json::json;

use crate::support::{Sandbox, fields};

/// A first move, and how White fares in the five pairs of games after it.
const OPENINGS: [(&str, &str); 5] = [
    ("e4", "1=1=0==11="),
    ("d4", "=========="),
    ("c4", "1111111111"),
    ("b3", "1111=11100"),
    ("g3", "=="),
];

/// Returns a sandbox with `games.pgn`, in which A and B play the [`OPENINGS`].
fn sandbox_with_games() -> Sandbox {
    let mut pgn = String::new();
    for (opening, results) in OPENINGS {
        for (game, result) in results.chars().enumerate() {
            let [white, black] = if game % 2 == 0 { ["A", "B"] } else { ["B", "A"] };
            let result = match result {
                '1' => "1-0",
                '0' => "0-1",
                _ => "1/2-1/2",
            };
            let round = game / 2;
            pgn += &format!(
                "[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n\n\
                 1. {opening} {{book}} {result}\n\n"
            );
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", pgn);
    sandbox
}

const PAIR_FIELDS: [&str; 5] = ["pairs", "pairs_won", "pairs_drawn", "pairs_white", "pairs_black"];

#[test]
fn each_start_has_the_outcomes_of_its_pairs() {
    let rows = sandbox_with_games().json_rows("results games.pgn --by start --engine FAKE");

    let outcomes: Vec<_> = rows.iter().map(|row| fields(row, &PAIR_FIELDS)).collect();
    assert_eq!(
        json!(outcomes),
        json!([
            [5, 5, 0, 0, 0],
            [5, 0, 5, 0, 0],
            [5, 0, 0, 5, 0],
            [5, 1, 0, 3, 1],
            [1, 0, 1, 0, 0]
        ])
    );
}

#[test]
fn a_stored_match_has_the_same_pairs_as_its_pgn() {
    let sandbox = Sandbox::new();
    sandbox.run_ok("match --engine stockfish,depth=2 --engine stockfish,depth=1 --pairs 8 --max-moves 60 --pgn games.pgn");

    let stored = sandbox.json_rows("results --match 1 --by start");

    assert_eq!(stored, sandbox.json_rows("results games.pgn --by start"));
    assert!(stored.iter().all(|row| row["pairs"] == 1), "{stored:?}");
}

#[test]
fn two_commands_drop_the_dead_and_the_one_sided_openings_from_any_book() {
    let sandbox = sandbox_with_games();
    let entry = |opening: &str| format!("[Opening \"{opening}\"]\n\n1. {opening} {{mine}} *\n\n");
    sandbox.write("book.pgn", ["h4", "g3", "c4", "b3", "d4", "e4"].map(entry).concat());
    sandbox.run_ok("list --from book.pgn -o book.epd");

    for format in ["epd", "fen", "pgn"] {
        // A book needs no values, and so no engine.
        sandbox
            .run_without_engines(&format!(
                "results games.pgn --by start --min-games 10 --draws-outside 10..90% -o drop.{format}"
            ))
            .assert_status(0)
            .assert_stderr_has("Kept 2 of 5 starts");

        let pruned =
            sandbox.run_ok(&format!("list --from book.pgn --exclude drop.{format} --keep-input"));
        assert_eq!(pruned.stdout.trim(), ["h4", "g3", "b3", "e4"].map(entry).concat().trim());
        let pruned =
            sandbox.run_ok(&format!("list --from book.epd --exclude drop.{format} --keep-input"));
        let book = sandbox.read("book.epd");
        let lines: Vec<&str> = book.lines().collect();
        assert_eq!(pruned.stdout.lines().collect::<Vec<_>>(), [0, 1, 3, 5].map(|row| lines[row]));
    }
}

#[test]
fn the_filters_include_their_ends_and_may_leave_nothing() {
    let sandbox = sandbox_with_games();
    let command = "results games.pgn --by start --engine FAKE";
    for (filters, count) in [
        ("--draws 10..90%", 2),
        ("--draws ..10% --draws 90%..", 4),
        ("--min-games 3", 4),
        ("--min-games 11", 0),
    ] {
        assert_eq!(sandbox.json_rows(&format!("{command} {filters}")).len(), count, "{filters}");
    }

    sandbox.run_ok(&format!("{command} --min-games 11 -o none.epd"));
    assert_eq!(sandbox.json_rows("list --set antisym --exclude none.epd").len(), 72);
    sandbox.run("results games.pgn --min-games 3").assert_status(2).assert_stderr_has("--by start");
}
