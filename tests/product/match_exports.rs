//! What is written of a match afterwards: its PGN, `games`, rating lists and `results --by player`.

use serde_json::{Value, json};

use crate::matches::{FAKES, SHORT, tags};
use crate::support::{Desk, column};

const UNEQUAL: &str = "match --engine stockfish,name=A,depth=3 --engine stockfish,name=B,depth=2 --seed 1 --resign score=300,moves=1 --max-moves 60";

#[test]
fn games_need_no_engine() {
    let desk = Desk::new();
    desk.write("book.pgn", "1. e4 *\n");
    desk.ok(&format!(
        "match {FAKES} --tc 600 --max-moves 2 --from book.pgn --pgn games.pgn --pgn-details"
    ));
    let export =
        |flags: &str| desk.run_without_engines(&format!("games --match 1 {flags}")).exits(0);
    assert_eq!(export("--pgn-details").prints(", n=4096, sd=8}").out, desk.read("games.pgn"));
    assert_eq!(column(&export("--format json").rows(), "white"), ["A", "B"]);
    let rows = export("--positions --format json").rows();
    assert_eq!(
        (column(&rows, "ply").concat(), column(&rows, "game").concat()),
        ("0123401234".into(), "1111122222".into())
    );
    assert_eq!(
        json!([
            rows[0]["move"],
            rows[0]["cp"],
            rows[0]["book"],
            rows[1]["nodes"],
            rows[1]["result"]
        ]),
        json!(["e2e4", null, true, 4096, "1/2-1/2"])
    );
    // Black's comment has the score from Black's side, and so has EPD.
    let cp = rows[1]["cp"].as_i64().unwrap();
    assert!(cp != 0 && desk.read("games.pgn").contains(&format!("{{{:+.2}/6", -cp as f64 / 100.0)));
    assert_eq!(
        export("--positions --format epd")
            .prints(&format!("b KQkq - acd 6; c9 \"1/2-1/2\"; ce {};", -cp))
            .out
            .lines()
            .count(),
        8
    );
    desk.run("games --match 2").exits(1).says("no match 2");
}

#[test]
fn another_matchs_games_are_kept_under_another_name() {
    let desk = Desk::new();
    desk.ok(&format!("{SHORT} {FAKES} --pairs 1"));
    assert!(!desk.ok(&format!("{SHORT} {FAKES} --pairs 2")).err.contains("kept"));
    let first = desk.read("games.pgn");
    desk.ok(&format!("{SHORT} --engine FAKE --pairs 1 --variant-tag fischerandom"))
        .says("is kept as games.1.pgn");
    assert_eq!(
        (desk.read("games.1.pgn"), tags(&desk, "Variant")),
        (first, vec!["fischerandom".to_owned(); 2])
    );
}

#[test]
fn a_long_table_by_start_comes_only_on_request() {
    let desk = Desk::new();
    let line = "match --engine FAKE --nodes 1k --max-moves 1 --pairs 20";
    let short = desk.ok(line).prints("--by-start adds").out.lines().count();
    assert_eq!(desk.ok(&format!("{line} --by-start")).out.lines().count(), short + 21);
}

fn figures(row: &Value) -> Value {
    ["pentanomial", "elo", "elo_error", "nelo", "los"].map(|name| row[name].clone()).into()
}

#[test]
fn a_file_gives_the_figures_of_its_match_in_any_order_and_with_any_rounds() {
    let desk = Desk::new();
    let test = "--sprt 0,5,beta=0.1,model=logistic";
    let summary =
        desk.ok(&format!("{UNEQUAL} --pairs 12 {test} --pgn games.pgn --format json")).json();
    assert!(
        summary["engines"][0]["depth"] == 3.0 && summary["engines"][1]["nps"].as_f64() > Some(0.0)
    );
    let pgn = desk.read("games.pgn");
    let mut games: Vec<&str> = pgn.split("[Event").skip(1).collect();
    games.sort_by_key(|game| game.len());
    desk.write("mixed.pgn", format!("[Event{}", games.join("[Event")));
    let own_round = |(game, number): (&str, u32)| {
        format!("[Event{}", game.replace("[Round", &format!("[Round \"{number}\"]\n[Pair")))
    };
    desk.write("numbered.pgn", games.into_iter().zip(1..).map(own_round).collect::<String>());
    for source in ["games.pgn", "mixed.pgn", "numbered.pgn", "--match 1"] {
        let rows = desk.ok(&format!("results {source} --by player {test} --format json")).rows();
        let first = rows.iter().find(|row| row["player"] == "A").unwrap();
        assert_eq!(
            (figures(first), &first["llr"]),
            (figures(&summary["pairings"][0]), &summary["sprt"]["llr"]),
            "{source}"
        );
    }
    desk.ok("results games.pgn games.pgn --by player").says("24 games repeated an earlier one");
}

#[test]
fn a_tournament_ends_with_one_rating_list_and_a_crosstable() {
    let desk = Desk::new();
    let line = format!("{UNEQUAL} --engine stockfish,name=C,depth=1 --pairs 10 --pgn games.pgn");
    let (text, summary) = (desk.ok(&line).out, desk.ok(&format!("{line} --format json")).json());
    let list: Vec<_> = text.lines().take(4).collect();
    assert!(
        list[1..].iter().all(|line| line.contains(" ± ") && line.matches("/20").count() == 2),
        "{text}"
    );
    let ratings =
        summary["ratings"].as_array().unwrap().iter().map(|line| line["rating"].as_f64().unwrap());
    assert!(ratings.sum::<f64>().abs() < 1e-6);
    assert_eq!(
        desk.ok("results games.pgn --by player").out.lines().take(4).collect::<Vec<_>>(),
        list
    );
}
