//! Tests of what is written about a match afterwards: its PGN, `games`, rating lists and
//! `results --by player`.

use serde_json::json;

use crate::support::{
    SHORT_MATCH, Sandbox, TWO_FAKE_ENGINES, array, assert_contains, assert_in_range, column,
    fields, tag_values,
};

/// A match in which A searches deeper than B.
const UNEQUAL_MATCH: &str = "match --engine stockfish,name=A,depth=3 \
                             --engine stockfish,name=B,depth=2 \
                             --seed 1 --resign score=300,moves=1 --max-moves 60";

#[test]
fn games_need_no_engine() {
    let sandbox = Sandbox::new();
    sandbox.write("book.pgn", "1. e4 *\n");
    let flags = "--tc 600 --max-moves 2 --from book.pgn --pgn games.pgn --pgn-details";
    sandbox.run_ok(&format!("match {TWO_FAKE_ENGINES} {flags}"));
    let pgn = sandbox.read("games.pgn");
    let export = |flags: &str| {
        sandbox.run_without_engines(&format!("games --match 1 {flags}")).assert_status(0)
    };

    assert_eq!(export("--pgn-details").assert_stdout_has(", n=4096, sd=8}").stdout, pgn);
    assert_eq!(column(&export("--format json").rows(), "white"), ["A", "B"]);

    let positions = export("--positions --format json").rows();
    assert_eq!(column(&positions, "ply").concat(), "0123401234");
    assert_eq!(column(&positions, "game").concat(), "1111122222");
    assert_eq!(fields(&positions[0], &["move", "cp", "book"]), json!(["e2e4", null, true]));
    assert_eq!(positions[1]["nodes"], 4096);
    assert_eq!(positions[1]["result"], "1/2-1/2");

    // JSON has scores from White's side. PGN comments and EPD have them from the side to move.
    let cp_for_black = -positions[1]["cp"].as_i64().unwrap();
    assert_ne!(cp_for_black, 0);
    assert_contains(&pgn, &format!("{{{:+.2}/6", cp_for_black as f64 / 100.0));
    let epd = export("--positions --format epd").stdout;
    assert_contains(&epd, &format!("b KQkq - acd 6; c9 \"1/2-1/2\"; ce {cp_for_black};"));
    assert_eq!(epd.lines().count(), 8);

    sandbox.run("games --match 2").assert_status(1).assert_stderr_has("no match 2");
}

#[test]
fn another_matchs_games_are_kept_under_another_name() {
    let sandbox = Sandbox::new();
    sandbox.run_ok(&format!("{SHORT_MATCH} {TWO_FAKE_ENGINES} --pairs 1"));
    sandbox
        .run_ok(&format!("{SHORT_MATCH} {TWO_FAKE_ENGINES} --pairs 2"))
        .assert_stderr_lacks("kept");
    let first_match = sandbox.read("games.pgn");

    let output = sandbox
        .run_ok(&format!("{SHORT_MATCH} --engine FAKE --pairs 1 --variant-tag fischerandom"));

    output.assert_stderr_has("is kept as games.1.pgn");
    assert_eq!(sandbox.read("games.1.pgn"), first_match);
    assert_eq!(tag_values(&sandbox.read("games.pgn"), "Variant"), ["fischerandom"; 2]);
}

#[test]
fn a_long_table_by_start_comes_only_on_request() {
    let sandbox = Sandbox::new();
    let command = "match --engine FAKE --nodes 1k --max-moves 1 --pairs 20";

    let short = sandbox.run_ok(command).assert_stdout_has("--by-start adds").stdout;
    let long = sandbox.run_ok(&format!("{command} --by-start")).stdout;

    assert_eq!(long.lines().count(), short.lines().count() + 21);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Stockfish")]
fn a_file_gives_the_figures_of_its_match_in_any_order_and_with_any_rounds() {
    let sandbox = Sandbox::new();
    let sprt = "--sprt 0,5,beta=0.1,model=logistic";
    let command = format!("{UNEQUAL_MATCH} --pairs 12 {sprt} --pgn games.pgn --format json");
    let summary = sandbox.run_ok(&command).json();
    assert_eq!(summary["engines"][0]["depth"], 3.0);
    assert!(summary["engines"][1]["nps"].as_f64().unwrap() > 0.0, "{summary}");

    // Sorting the games by their length tears the pairs apart.
    let pgn = sandbox.read("games.pgn");
    let mut games: Vec<String> =
        pgn.split("[Event").skip(1).map(|rest| format!("[Event{rest}")).collect();
    games.sort_by_key(String::len);
    sandbox.write("mixed.pgn", games.concat());

    // In this file each game has a round of its own, so the rounds no longer show the pairs.
    let mut renumbered = String::new();
    for (round, game) in (1..).zip(&games) {
        renumbered += &game.replace("[Round", &format!("[Round \"{round}\"]\n[Pair"));
    }
    sandbox.write("numbered.pgn", renumbered);

    let figures = ["pentanomial", "elo", "elo_error", "nelo", "los"];
    for source in ["games.pgn", "mixed.pgn", "numbered.pgn", "--match 1"] {
        let players = sandbox.json_rows(&format!("results {source} --by player {sprt}"));
        let player_a = players.iter().find(|row| row["player"] == "A").unwrap();
        assert_eq!(
            fields(player_a, &figures),
            fields(&summary["pairings"][0], &figures),
            "{source}"
        );
        assert_eq!(player_a["llr"], summary["sprt"]["llr"].as_f64().unwrap(), "{source}");
    }
    sandbox
        .run_ok("results games.pgn games.pgn --by player")
        .assert_stderr_has("24 games repeated an earlier one");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Stockfish")]
fn a_tournament_ends_with_one_rating_list_and_a_crosstable() {
    let sandbox = Sandbox::new();
    let command =
        format!("{UNEQUAL_MATCH} --engine stockfish,name=C,depth=1 --pairs 10 --pgn games.pgn");

    // The list has a heading, and then a line for each player with its score against the other two.
    let text = sandbox.run_ok(&command).stdout;
    let rating_list: Vec<&str> = text.lines().take(4).collect();
    for line in &rating_list[1..4] {
        assert_contains(line, " ± ");
        assert_eq!(line.matches("/20").count(), 2, "{text}");
    }

    let summary = sandbox.run_ok(&format!("{command} --format json")).json();
    let ratings = array(&summary, "ratings");
    assert_eq!(ratings.len(), 3);
    let sum: f64 = ratings.iter().map(|row| row["rating"].as_f64().unwrap()).sum();
    assert_in_range(sum.abs(), ..1e-6);

    let from_pgn = sandbox.run_ok("results games.pgn --by player").stdout;
    assert_eq!(Vec::from_iter(from_pgn.lines().take(4)), rating_list);
}
