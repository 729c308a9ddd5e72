//! Tests of `results`, which counts played games and fits models to them.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::support::{Sandbox, array, assert_in_range, column, python_chess};

/// Three finished games, an unfinished game, and a game that cannot be read.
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
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", GAMES);

    let by_start = sandbox
        .run_ok("results games.pgn --by start --nodes 2k --format json")
        .assert_stderr_has("Counted 3 of 5 games")
        .assert_stderr_has("1 game without a result")
        .assert_stderr_has("1 game that could not be read, first games.pgn, line 26")
        .rows();
    let end_of_book = by_start[0]["fen"].as_str().unwrap();
    assert!(end_of_book.starts_with("rnbqkbnr/pppp1ppp/8/4p3/4P3/"), "{end_of_book}");
    assert_eq!(by_start[1]["id"], "518");
    assert_eq!(by_start[1]["draws"], 1);
    assert_eq!(by_start[1]["black_wins"], 1);
    for row in &by_start {
        assert!(row["value"].is_i64(), "{row}");
    }

    let by_value = sandbox
        .run_ok("results games.pgn --atlas --format json")
        .assert_stderr_has("1 game whose start has no value")
        .rows();
    assert_eq!(total(&by_value, "games"), 2);
    assert_eq!(total(&by_value, "favoured_wins"), 0);
    assert_eq!(total(&by_value, "draws"), 1);
    assert_eq!(total(&by_value, "upsets"), 1);

    sandbox
        .run_ok("results games.pgn --by player --min-elo 2500")
        .assert_stderr_has("Counted 1 of")
        .assert_stderr_has("1 game with a player rated too low")
        .assert_stderr_has("1 game without both ratings");
    sandbox
        .run_ok("results games.pgn --by player --max-gap 50")
        .assert_stderr_has("Counted 1 of")
        .assert_stderr_has("too far apart");
    sandbox
        .run("results games.pgn --min-elo 3000")
        .assert_status(1)
        .assert_stderr_has("no game is left");
    sandbox
        .run("results games.pgn --fit model.toml --atlas")
        .assert_status(1)
        .assert_stderr_has("needs 100 games");
    sandbox
        .run("results games.pgn -o games.pgn --format csv")
        .assert_status(2)
        .assert_stderr_has("would destroy it");
    assert_eq!(sandbox.read("games.pgn"), GAMES);
}

#[test]
fn players_need_no_engine_and_their_names_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", GAMES);

    sandbox
        .run_without_engines("results games.pgn --by player --format csv")
        .assert_status(0)
        .assert_stdout_has("'=Ann,1.5,2,1,1,0,0.75,");
    sandbox.run_ok("results games.pgn --by player --format svg").assert_stdout_has("&lt;Bo&gt;");
}

#[test]
fn packed_files_read_like_plain_ones_and_a_cut_one_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", GAMES.repeat(50));
    let expected = sandbox.run_ok("results games.pgn --by player").assert_stdout_has("=Ann").stdout;

    for (compressor, name) in
        [("zstd", "games.pgn.zst"), ("bzip2", "games.pgn.bz2"), ("gzip", "games.pgn.gz")]
    {
        let command = format!("results {name} --by player");
        sandbox.run_tool(compressor, &["-k", "games.pgn"]).assert_status(0);
        assert_eq!(sandbox.run_ok(&command).stdout, expected, "{name}");

        let packed = sandbox.read_bytes(name);
        sandbox.write(name, packed.repeat(2));
        sandbox.run_ok(&command).assert_stderr_has("of 500 games");

        sandbox.write(name, &packed[..packed.len() - 12]);
        sandbox.run(&command).assert_status(1).assert_stderr_has(name);
    }
}

#[test]
fn counts_equal_those_of_python_chess() {
    let sandbox = Sandbox::new();
    python_chess(&sandbox, &["random-games", "games.pgn", "60", "5"]);

    let ours = sandbox.json_rows("results games.pgn --by start --engine FAKE");
    let theirs = python_chess(&sandbox, &["results", "games.pgn"]).rows();

    assert_in_range(ours.len(), 31..);
    for field in ["fen", "white_wins", "draws", "black_wins"] {
        assert_eq!(column(&ours, field), column(&theirs, field), "{field}");
    }
}

#[test]
fn a_stored_match_has_the_rows_of_its_summary_and_of_its_pgn() {
    let sandbox = Sandbox::new();
    let command = "match --set antisym --pairs 6 --engine stockfish,depth=1 \
                   --engine stockfish,depth=2 --pgn games.pgn --format json";
    let summary = sandbox.run_ok(command).json();

    let mut rows = sandbox
        .run_ok("results --match 1 --by start --format json")
        .assert_stderr_has("the bundled atlas")
        .rows();

    assert_eq!(rows.len(), 6);
    assert_eq!(sandbox.json_rows("results games.pgn --by start"), rows);
    // The summary of a match has the same rows, but without the values and the pairs.
    for row in &mut rows {
        let value = row.as_object_mut().unwrap().remove("value").unwrap();
        assert!(value.is_i64(), "{value}");
        assert_eq!(row.as_object_mut().unwrap().remove("estimated").unwrap(), false);
        row.as_object_mut().unwrap().retain(|name, _| !name.starts_with("pairs"));
    }
    assert_eq!(rows, array(&summary, "by_start"));
    sandbox.run("results --match 2").assert_status(1).assert_stderr_has("no match 2");
}

// The parameters of the model that the simulated games follow.
const LEAD_PER_PAWN: f64 = 2.6;
const LEAD_PER_100_ELO: f64 = 0.7;
const DRAW_MARGIN: f64 = 1.9;

#[test]
fn a_model_fitted_on_simulated_games_is_the_one_that_made_them() {
    let sandbox = Sandbox::new();
    let sample = "--set dfrc --sample 200 --nodes 50k --engine FAKE";
    let starts = sandbox.json_rows(&format!("eval {sample}"));
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    let pgn: String =
        starts.iter().cycle().take(30_000).map(|start| simulate_game(start, &mut rng)).collect();
    sandbox.write("games.pgn", pgn);

    sandbox
        .run_ok("results games.pgn --nodes 50k --engine FAKE --fit club.toml")
        .assert_stderr_has("a model of 30,000 games");

    let model: toml::Table = sandbox.read("club.toml").parse().unwrap();
    for (name, truth) in [
        ("lead_per_pawn", LEAD_PER_PAWN),
        ("lead_per_100_elo", LEAD_PER_100_ELO),
        ("draw_margin", DRAW_MARGIN),
    ] {
        let fitted = model["curve"][name].as_float().unwrap();
        let relative_error = (fitted / truth - 1.0).abs();
        assert!(relative_error < 0.04, "{name} is {fitted}, but should be near {truth}");
    }
    sandbox
        .run_ok(&format!("select {sample} --draws ..60% --model club.toml"))
        .assert_stderr_has("between the players of club")
        .assert_stderr_lacks("scale");

    let expected = sandbox.json_rows(&format!("eval {sample} --model club.toml"));
    for name in ["club.toml.gz", "club.toml.zip"] {
        sandbox.run_ok(&format!("results games.pgn --nodes 50k --engine FAKE --fit {name}"));
        assert_eq!(sandbox.json_rows(&format!("eval {sample} --model {name}")), expected);
    }
    let unpacked = sandbox.run_tool("gzip", &["-dc", "club.toml.gz"]).assert_status(0).stdout;
    assert_eq!(unpacked, sandbox.read("club.toml"));
}

/// Returns the PGN of a game without moves from an evaluated start. Its ratings are random, and its
/// result is drawn from the model.
fn simulate_game(start: &Value, rng: &mut ChaCha8Rng) -> String {
    let half_gap: i32 = rng.random_range(-100..=100);
    let white_elo = 3000 + half_gap;
    let black_elo = 3000 - half_gap;

    // The true value differs from the value that the fit sees, by as much as the error says. The
    // sum of twelve uniform numbers is close to a standard normal one.
    let normal: f64 = (0..12).map(|_| rng.random::<f64>() - 0.5).sum();
    let true_value = start["value"].as_f64().unwrap() + normal * start["error"].as_f64().unwrap();

    let uniform: f64 = rng.random();
    let logistic_luck = (uniform / (1.0 - uniform)).ln();
    let elo_gap = f64::from(white_elo - black_elo);
    let lead = (LEAD_PER_PAWN * true_value + LEAD_PER_100_ELO * elo_gap) / 100.0 + logistic_luck;
    let result = if lead.abs() < DRAW_MARGIN {
        "1/2-1/2"
    } else if lead > 0.0 {
        "1-0"
    } else {
        "0-1"
    };

    let fen = start["fen"].as_str().unwrap();
    format!(
        "[FEN \"{fen}\"]\n[WhiteElo \"{white_elo}\"]\n[BlackElo \"{black_elo}\"]\n\
         [Result \"{result}\"]\n\n{result}\n\n"
    )
}

#[test]
fn pairs_are_found_however_far_apart_and_however_their_rounds_are_numbered() {
    const PAIRS: usize = 300;

    let game = |round: usize, white: &str, black: &str, result: &str| {
        format!(
            "[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n\
             [Result \"{result}\"]\n\n{result}\n\n"
        )
    };
    // A wins both games of every third pair, and draws all others.
    let result = |pair: usize, win| if pair.is_multiple_of(3) { win } else { "1/2-1/2" };
    let first = |pair: usize, round| game(round, "A", "B", result(pair, "1-0"));
    let second = |pair: usize, round| game(round, "B", "A", result(pair, "0-1"));

    let mut neighbours = String::new();
    let mut own_rounds = String::new();
    let mut far_apart: String = (0..PAIRS).map(|pair| first(pair, pair)).collect();
    for pair in 0..PAIRS {
        neighbours += &(first(pair, pair) + &second(pair, pair));
        own_rounds += &(first(pair, 2 * pair) + &second(pair, 2 * pair + 1));
        far_apart += &second(PAIRS - 1 - pair, PAIRS - 1 - pair);
    }

    let sandbox = Sandbox::new();
    for pgn in [neighbours, own_rounds, far_apart] {
        sandbox.write("games.pgn", pgn);
        let rows = sandbox.json_rows("results games.pgn --by player");
        assert_eq!(rows[0]["pentanomial"], serde_json::json!([0, 0, 200, 0, 100]));
    }
}
