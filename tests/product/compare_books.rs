//! Tests of `compare` with books.

use serde_json::Value;

use crate::support::{Sandbox, assert_in_range, column};

/// Returns pairs of games between New and Old. `pairs` says how many give New 0 to 2 points.
fn games(pairs: [usize; 5]) -> String {
    let mut pgn = String::new();
    let half_points = (0..5).flat_map(|half_points| vec![half_points; pairs[half_points]]);
    for (round, half_points) in half_points.enumerate() {
        let as_white = ["0-1", "1/2-1/2", "1/2-1/2", "1-0", "1-0"][half_points];
        let as_black = ["1-0", "1-0", "1/2-1/2", "1/2-1/2", "0-1"][half_points];
        for (white, black, result) in [("New", "Old", as_white), ("Old", "New", as_black)] {
            pgn += &format!(
                "[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n\
                 [TimeControl \"10+0.1\"]\n\n{result}\n\n"
            );
        }
    }
    pgn
}

fn rounded(row: &Value, names: &[&str]) -> Vec<String> {
    names.iter().map(|name| format!("{:.2}", row[name].as_f64().unwrap())).collect()
}

#[test]
fn a_book_has_the_figures_that_fastchess_prints_for_its_games() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", games([2, 24, 48, 24, 2]));
    sandbox.write("b.pgn", games([4, 1, 14, 7, 14]));

    let rows = sandbox.json_rows("compare a.pgn b.pgn");

    assert_eq!(column(&rows, "book"), ["a.pgn", "b.pgn"]);
    assert_eq!(column(&rows, "games"), ["200", "80"]);
    // 640,000 / 127.14² is 39.6, and no number of games tells equals apart.
    assert_eq!(column(&rows, "sprt_games"), ["null", "40"]);
    assert_eq!(column(&rows, "draws"), ["0.72", "0.45"]);
    assert_eq!(column(&rows, "white_score"), ["0.62", "0.55"]);
    assert_eq!(
        rounded(&rows[1], &["elo", "elo_error", "nelo", "nelo_error", "nelo_difference"]),
        ["117.16", "77.25", "127.14", "76.13", "127.14"]
    );
    assert!(rows[0]["nelo_difference"].is_null());
    // The two errors alone would give 90.1, and a large lead is less certain than they say.
    assert_in_range(rows[1]["nelo_difference_error"].as_f64().unwrap(), 91.0..110.0);
}

#[test]
fn the_verdict_says_what_is_shown_or_how_many_games_that_takes() {
    let sandbox = Sandbox::new();
    sandbox.write("base.pgn", games([2, 20, 48, 27, 3]));
    sandbox.write("near.pgn", games([2, 18, 48, 29, 3]));
    sandbox.write("sharp.pgn", games([1, 6, 25, 38, 30]));

    sandbox
        .run_ok("compare base.pgn near.pgn sharp.pgn")
        .assert_stdout_has("near.pgn is not shown to differ from base.pgn")
        .assert_stdout_has("games from each book")
        .assert_stdout_has("sharp.pgn is shown to be better than base.pgn")
        .assert_stderr_lacks("warning");

    // The better book is the same if the weaker engine happens to come first.
    sandbox.write("base.pgn", games([3, 27, 48, 20, 2]));
    sandbox.write("sharp.pgn", games([30, 38, 25, 6, 1]));
    sandbox
        .run_ok("compare base.pgn sharp.pgn")
        .assert_stdout_has("sharp.pgn is shown to be better");
    sandbox.run_ok("compare sharp.pgn base.pgn").assert_stdout_has("base.pgn is shown to be worse");
}

#[test]
fn files_are_checked_for_their_engines_and_limits() {
    let sandbox = Sandbox::new();
    let pgn = games([1, 6, 25, 38, 30]);
    sandbox.write("a.pgn", &pgn);
    for (old, new, warning) in [
        ("Old", "Older", "in an engine: Older, against Old"),
        ("10+0.1", "60+0.6", "in the limit of New: 60+0.6, against 10+0.1"),
        ("10+0.1", "-", "b.pgn does not record its limits"),
    ] {
        sandbox.write("b.pgn", pgn.replace(old, new));
        sandbox.run_ok("compare a.pgn b.pgn").assert_stderr_has(warning);
    }

    sandbox.write("b.pgn", pgn.replacen("Old", "Third", 1));
    sandbox.run("compare a.pgn b.pgn").assert_status(1).assert_stderr_has("3 players");
    sandbox.run("compare a.pgn").assert_status(2).assert_stderr_has("at least two");
    sandbox.run("compare a.pgn b.pgn -o a.pgn").assert_status(2);
}

#[test]
fn stored_matches_are_compared_from_the_side_of_one_engine() {
    let sandbox = Sandbox::new();
    let [deep, shallow] = ["--engine stockfish,depth=3", "--engine stockfish,depth=1"];
    let flags = "--pairs 8 --resign score=300,moves=2";
    sandbox.run_ok(&format!("match {deep} {shallow} {flags} --set antisym --pgn games.pgn"));
    sandbox.run_ok(&format!("match {shallow} {deep} {flags} --set antisym"));
    sandbox.run_ok(&format!("match {deep} --engine stockfish,depth=2,option.Hash=1 --pairs 1"));

    let output = sandbox.run_ok("compare --match 1 --match 2 games.pgn --format json");

    let rows = output.rows();
    assert_eq!(column(&rows, "book"), ["antisym (match 1)", "antisym (match 2)", "games.pgn"]);
    assert_eq!(column(&rows, "nelo_difference"), ["null", "0.0", "0.0"]);
    output.assert_stderr_lacks("warning");
    sandbox
        .run_ok("compare --match 1 --match 3")
        .assert_stderr_has("depth 2, against depth 1")
        .assert_stderr_has("Hash=1")
        .assert_stderr_has("in adjudication: none");
}
