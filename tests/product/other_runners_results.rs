//! Tests of `results` with the PGN of other match runners and of servers.

use serde_json::{Value, json};

use crate::support::{Sandbox, column, fields};

fn cases() -> Sandbox {
    Sandbox::with_copy_of("cases/inputs")
}

fn player(sandbox: &Sandbox, arguments: &str, name: &str) -> Value {
    let rows = sandbox.json_rows(&format!("results {arguments} --by player"));
    rows.into_iter().find(|row| row["player"] == name).unwrap()
}

fn rounded(row: &Value, name: &str, decimals: usize) -> String {
    format!("{:.decimals$}", row[name].as_f64().unwrap())
}

#[test]
fn a_game_that_is_lost_by_a_fault_counts_in_the_elo_whatever_the_fault_is_called() {
    let sandbox = cases();
    let pgn = sandbox.read("rules-infraction.pgn");
    for cause in ["rules infraction", "Illegal Move", "forfeit", "crash", "timeout", "disqualified"]
    {
        sandbox.write("games.pgn", pgn.replace("rules infraction", cause));

        let new = player(&sandbox, "games.pgn", "New");

        assert_eq!(rounded(&new, "elo", 2), "-70.44", "{cause}");
        assert_eq!(
            fields(&new, &["pentanomial", "forfeits"]),
            json!([[1, 2, 0, 2, 0], 4]),
            "{cause}"
        );
    }
}

#[test]
fn a_round_that_was_not_played_gives_points_but_no_elo() {
    let sandbox = Sandbox::new();
    let game =
        |result| format!("[White \"A\"]\n[Black \"B\"]\n[Result \"{result}\"]\n\n{result}\n\n");
    sandbox.write("games.pgn", ["1-0", "0-1", "+/-"].map(game).concat());

    assert_eq!(fields(&player(&sandbox, "games.pgn", "A"), &["points", "elo"]), json!([2.0, 0.0]));
    sandbox
        .run_ok("results games.pgn --by player")
        .assert_stderr_has("1 game whose points were awarded");
}

#[test]
fn a_name_is_one_player_and_decides_nothing() {
    let sandbox = cases();
    let anna = player(&sandbox, "name-in-termination.pgn", "Anna");
    assert_eq!(fields(&anna, &["games", "forfeits"]), json!([3, 0]));
    assert_eq!(
        column(&sandbox.json_rows("results trailing-space.pgn --by player"), "player"),
        ["Ann", "Bob"]
    );
}

#[test]
fn games_without_pairs_get_elo_and_a_test() {
    let new = player(&cases(), "unpaired-own-openings.pgn --sprt 0,5", "New");

    assert_eq!([rounded(&new, "elo", 1), rounded(&new, "elo_error", 1)], ["168.4", "138.9"]);
    assert_eq!(new["rated_by"], "game");
    assert_eq!(rounded(&new, "llr", 2), "0.16");
}

#[test]
fn the_winner_of_every_game_comes_first_with_a_bound() {
    let sandbox = cases();
    let text = sandbox.run_ok("results winner-listed-last.pgn --by player").stdout;
    let names: Vec<_> =
        text.lines().skip(1).take(4).map(|line| line.split_whitespace().nth(1).unwrap()).collect();
    assert_eq!(names, ["Top", "Mid1", "Mid2", "Last"]);

    let top = player(&sandbox, "winner-listed-last.pgn", "Top");
    assert!(top["rating_above"].as_f64() > Some(95.5), "{top}");
}

#[test]
fn a_result_that_the_moves_contradict_is_reported() {
    let sandbox = cases();
    let pgn = sandbox.read("result-conflict.pgn");
    sandbox.write("mate.pgn", pgn.replace("# 0-1", "# 1-0"));
    sandbox.write("marker.pgn", pgn.replace('#', ""));
    sandbox.write("right.pgn", pgn.replace("1-0", "0-1"));

    for name in ["result-conflict", "mate", "marker"] {
        sandbox
            .run_ok(&format!("results {name}.pgn --by player"))
            .assert_stderr_has("disagree in 1 game");
    }
    sandbox.run_ok("results right.pgn --by player").assert_stderr_lacks("disagree");
}

#[test]
fn the_end_of_a_book_is_found_or_else_said_to_be_unknown() {
    let sandbox = cases();
    for (name, openings) in [
        ("book-end-comment", ["1. e4 c5 2. Nf3 d6 *", "1. d4 f5 2. g3 Nf6 *"]),
        ("book-end-zero-scores", ["1. f4 d5 2. b3 Bg4 *", "1. g4 d5 2. Bg2 e5 *"]),
    ] {
        let book = sandbox.run_ok(&format!("results {name}.pgn --by start --format pgn")).stdout;
        assert_eq!(
            book.lines().filter(|line| line.starts_with("1. ")).collect::<Vec<_>>(),
            openings
        );
    }
    assert_eq!(player(&sandbox, "book-end-comment.pgn", "New")["forfeits"], 2);

    sandbox.write(
        "unknown.pgn",
        sandbox.read("book-end-comment.pgn").replace("End of opening", "theory"),
    );
    sandbox.run_ok("results unknown.pgn --by start").assert_stderr_has("not marked in a known way");
}
