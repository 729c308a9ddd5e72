//! `results`: counting real games, and fitting models to them.

use std::fmt::Write;

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::support::{Desk, Outcome, column, peer};

const GAMES: &str = r#"[White "=Ann"]
[Black "<Bo>"]
[WhiteElo "2700"]
[BlackElo "2650"]
[Result "1-0"]

1. e4 {book} e5 {book} 2. Ke2 Qh4 1-0

[White "<Bo>"]
[Black "=Ann"]
[WhiteElo "2650"]
[BlackElo "2400"]
[Result "1/2-1/2"]

1/2-1/2

[White "Cy"]
[Result "0-1"]

1. d4 0-1

[Result "*"]

*

[FEN "nonsense"]
[Result "1-0"]

1-0
"#;

fn total(rows: &[Value], field: &str) -> u64 {
    rows.iter().map(|row| row[field].as_u64().unwrap()).sum()
}

#[test]
fn games_are_counted_from_the_end_of_their_book_and_the_rest_are_accounted_for() {
    let desk = Desk::new();
    desk.write("games.pgn", GAMES);
    let told = desk
        .ok("results games.pgn --by start --nodes 2k --format json")
        .says("Counted 3 of 5 games")
        .says("1 game without a result");
    let rows = told.says("1 game that could not be read, first games.pgn, line 26").rows();
    assert!(rows[0]["fen"].as_str().unwrap().starts_with("rnbqkbnr/pppp1ppp/8/4p3/4P3/"));
    assert_eq!(
        (&rows[1]["id"], &rows[1]["draws"], &rows[1]["black_wins"]),
        (&json!("518"), &json!(1), &json!(1))
    );
    assert!(rows.iter().all(|row| row["value"].is_i64()));
    let by_value = desk
        .ok("results games.pgn --atlas --format json")
        .says("1 game whose start has no value")
        .rows();
    assert_eq!(
        ["games", "favoured_wins", "draws", "upsets"].map(|field| total(&by_value, field)),
        [2, 0, 1, 1]
    );
    desk.ok("results games.pgn --by player --min-elo 2500")
        .says("Counted 1 of")
        .says("1 game with a player rated too low")
        .says("1 game without both ratings");
    desk.ok("results games.pgn --by player --max-gap 50")
        .says("Counted 1 of")
        .says("too far apart");
    desk.run("results games.pgn --min-elo 3000").exits(1).says("no game is left");
    desk.run("results games.pgn --fit model.toml --atlas").exits(1).says("needs 100 games");
    desk.run("results games.pgn -o games.pgn --format csv").exits(2).says("would destroy it");
    assert_eq!(desk.read("games.pgn"), GAMES);
}

#[test]
fn players_need_no_engine_and_their_names_stay_text() {
    let desk = Desk::new();
    desk.write("games.pgn", GAMES);
    desk.run_without_engines("results games.pgn --by player --format csv")
        .exits(0)
        .prints("'=Ann,1.5,2,1,1,0,0.75,");
    desk.ok("results games.pgn --by player --format svg").prints("&lt;Bo&gt;");
}

#[test]
fn packed_files_read_like_plain_ones_and_a_cut_one_is_an_error() {
    let desk = Desk::new();
    desk.write("games.pgn", GAMES.repeat(50));
    let plain = desk.ok("results games.pgn --by player").out;
    for (packer, name) in
        [("zstd", "games.pgn.zst"), ("bzip2", "games.pgn.bz2"), ("gzip", "games.pgn.gz")]
    {
        Outcome::of(desk.program(packer).args(["-k", "games.pgn"])).exits(0);
        assert_eq!(desk.ok(&format!("results {name} --by player")).out, plain);
        let bytes = std::fs::read(desk.path(name)).unwrap();
        desk.write(name, bytes.repeat(2));
        desk.ok(&format!("results {name} --by player")).says("of 500 games");
        desk.write(name, &bytes[..bytes.len() - 12]);
        desk.run(&format!("results {name} --by player")).exits(1).says(name);
    }
}

#[test]
fn counts_equal_those_of_python_chess() {
    let desk = Desk::new();
    peer(&desk, &["random-games", "games.pgn", "60", "5"]);
    let counts = |rows: Vec<Value>| {
        ["fen", "white_wins", "draws", "black_wins"].map(|field| column(&rows, field))
    };
    let ours = desk.ok("results games.pgn --by start --engine FAKE --format json").rows();
    assert!(ours.len() > 30);
    assert_eq!(counts(ours), counts(peer(&desk, &["results", "games.pgn"]).rows()));
}

#[test]
fn a_stored_match_has_the_rows_of_its_summary_and_of_its_pgn() {
    let desk = Desk::new();
    let played = desk.ok("match --set antisym --pairs 6 --engine stockfish,depth=1 --engine stockfish,depth=2 --pgn games.pgn --format json").json();
    let mut rows =
        desk.ok("results --match 1 --by start --format json").says("the bundled atlas").rows();
    assert_eq!(desk.ok("results games.pgn --by start --format json").rows(), rows);
    assert!(
        rows.iter_mut().all(|row| row.as_object_mut().unwrap().remove("value").unwrap().is_i64())
    );
    assert_eq!(Value::from(rows), played["by_start"]);
    desk.run("results --match 2").exits(1).says("no match 2");
}

#[test]
fn a_model_fitted_on_simulated_games_is_the_one_that_made_them() {
    let (per_pawn, per_100_elo, margin) = (2.6, 0.7, 1.9);
    let desk = Desk::new();
    let starts =
        desk.ok("eval --set dfrc --sample 200 --nodes 50k --engine FAKE --format json").rows();
    let (mut chance, mut pgn) = (rand_chacha::ChaCha8Rng::seed_from_u64(7), String::new());
    for start in starts.iter().cycle().take(30_000) {
        let gap: i32 = chance.random_range(-100..=100);
        // The true value lies within the error of the one that the fit sees.
        let noise: f64 = (0..12).map(|_| chance.random::<f64>() - 0.5).sum();
        let value = start["value"].as_f64().unwrap() + noise * start["error"].as_f64().unwrap();
        let luck = chance.random::<f64>();
        let lead = (per_pawn * value + per_100_elo * 2.0 * f64::from(gap)) / 100.0
            + (luck / (1.0 - luck)).ln();
        let result = if lead.abs() < margin {
            "1/2-1/2"
        } else if lead > 0.0 {
            "1-0"
        } else {
            "0-1"
        };
        let (white, black) = (3000 + gap, 3000 - gap);
        writeln!(pgn, "[FEN {}]\n[WhiteElo \"{white}\"]\n[BlackElo \"{black}\"]\n[Result \"{result}\"]\n\n{result}\n", start["fen"]).unwrap();
    }
    desk.write("games.pgn", pgn);
    desk.ok("results games.pgn --nodes 50k --engine FAKE --fit club.toml")
        .says("a model of 30,000 games");
    let model: toml::Table = desk.read("club.toml").parse().unwrap();
    let found = ["lead_per_pawn", "lead_per_100_elo", "draw_margin"]
        .map(|name| model["curve"][name].as_float().unwrap());
    assert!(
        found
            .iter()
            .zip_eq([per_pawn, per_100_elo, margin])
            .all(|(found, truth)| (found / truth - 1.0).abs() < 0.04),
        "{found:?}"
    );
    let told = desk.ok("select --set dfrc --sample 200 --nodes 50k --engine FAKE --draws ..60% --model club.toml").says("between the players of club");
    assert!(!told.err.contains("scale"));
}
