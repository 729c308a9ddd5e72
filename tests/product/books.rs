//! `book`, and openings on their way through other commands.

use itertools::Itertools;
use serde_json::Value;

use crate::support::{Desk, column, games, peer};

/// The fake engine's values are random, so moves need a wide margin.
const FAKE_BOOK: &str = "book --band 0.60..1.40 --margin 150 --count 24 --seed 2 --nodes 100k --engine FAKE,arg=stop:yes";

fn moves(row: &Value) -> Vec<&str> {
    row["moves"].as_array().unwrap().iter().map(|step| step.as_str().unwrap()).collect()
}

#[test]
fn stockfish_grows_distinct_openings_that_end_in_the_band() {
    let desk = Desk::new();
    let line = "book --start 518 --band 0.80..1.20 --plies 3..6 --count 8 --nodes 20k";
    let rows = desk
        .ok(&format!("{line} --format json"))
        .says("8 openings")
        .says("% draws between top engines.")
        .rows();
    for row in &rows {
        assert!(
            row["start"] == "518"
                && (3..=6).contains(&moves(row).len())
                && (80..=120).contains(&row["value"].as_i64().unwrap()),
            "{row}"
        );
    }
    assert!(
        column(&rows, "fen").iter().all_unique()
            && rows.iter().map(|row| moves(row)[0]).unique().count() > 2
    );
    for name in ["book.pgn", "book.epd"] {
        desk.ok(&format!("{line} -o {name} --stats stats.json"));
        assert!(desk.read("stats.json").contains("\"new_searches\": 0"));
        assert_eq!(column(&peer(&desk, &["book", name]).rows(), "fen"), column(&rows, "fen"));
    }
    desk.ok(&format!("{line} --dry-run")).prints("8 openings: the work of about");
}

#[test]
fn a_book_is_the_same_for_any_jobs_and_from_shards() {
    let desk = Desk::new();
    let whole = desk.ok(&format!("{FAKE_BOOK} -j 1")).says("24 openings");
    assert_eq!(desk.ok(&format!("{FAKE_BOOK} -j 3 --db other.db")).out, whole.out);
    for shard in 1..=2 {
        desk.ok(&format!("{FAKE_BOOK} --shard {shard}/2 --db shards/{shard}.db"));
    }
    desk.ok("merge shards --db merged.db");
    assert_eq!(desk.ok(&format!("{FAKE_BOOK} --db merged.db --stats stats.json")).out, whole.out);
    let stats: Value = serde_json::from_str(&desk.read("stats.json")).unwrap();
    assert!(
        stats["new_searches"].as_u64().unwrap() * 10 < stats["searches"].as_u64().unwrap(),
        "{stats}"
    );
    let scripts = desk
        .ok(&format!("slurm submit --dir job --shards 2 --dry-run -- {FAKE_BOOK} -o book-960.pgn"));
    assert_eq!(scripts.out.matches("--count=24").count(), 2);
}

#[test]
fn a_count_that_cannot_be_reached_is_said_to_be() {
    let desk = Desk::new();
    let found = desk.ok("book --start 518 --plies 1 --band -5..5 --margin 900 --count 25 --engine FAKE --format json").says("of the 25 asked for").rows();
    assert!((15..=20).contains(&found.len()) && column(&found, "fen").iter().all_unique());
    desk.ok("book --band 3000..4000cp --count 5 --engine FAKE").says("found only 0 of the 5");
    desk.run("book --band 1.. --count 5 --plies 8..2").exits(2).says("2..8");
    desk.run("book --band 1.. --count 5 --atlas").exits(2).says("needs an engine");
}

#[test]
fn an_opening_keeps_its_moves_through_every_format_and_command() {
    let desk = Desk::new();
    let rows = desk.ok(&format!("{FAKE_BOOK} --format json")).rows();
    let openings = |rows: &[Value]| ["start", "moves", "fen"].map(|field| column(rows, field));
    for name in ["book-960.pgn", "book.csv", "book.json", "book.jsonl"] {
        desk.ok(&format!("{FAKE_BOOK} -o {name}"));
        assert_eq!(
            openings(&desk.ok(&format!("list --from {name} --format json")).rows()),
            openings(&rows),
            "{name}"
        );
    }
    for command in ["eval", "select --band 0.60..1.40"] {
        let line =
            format!("{command} --from book-960.pgn --nodes 100k --engine FAKE --format json");
        assert_eq!(openings(&desk.ok(&line).rows()), openings(&rows));
    }
    let book = games(&desk.read("book-960.pgn"));
    assert!(
        games(&desk.ok("draw --from book-960.pgn --count 3 --format pgn").out)
            .iter()
            .all(|drawn| book.contains(drawn))
    );
    assert!(moves(&desk.ok("draw --from book-960.pgn --format json").rows()[0]).len() > 1);
    desk.ok("report --from book-960.pgn --engine FAKE").prints("},\"1. ");

    desk.ok("match --from book-960.pgn --engine FAKE --depth 1 --pairs 2 --max-moves 20 --pgn games.pgn");
    assert!(games(&desk.read("games.pgn"))[0].starts_with(book[0].trim_end_matches('*')));
    assert_eq!(
        desk.read("games.pgn").matches("{book}").count(),
        2 * (moves(&rows[0]).len() + moves(&rows[1]).len())
    );
    desk.ok("judge games.pgn --from book-960.pgn").says("0 games began from a start that was not");
    desk.write(
        "other.pgn",
        desk.read("book-960.pgn")
            .rsplit_once("[Event")
            .map(|(_, last)| format!("[Event{last}"))
            .unwrap(),
    );
    desk.ok("judge games.pgn --from other.pgn").says("4 games began from a start that was not");
}

#[test]
fn moves_that_do_not_lead_to_their_position_are_left_out_with_a_note() {
    let desk = Desk::new();
    desk.write(
        "book.csv",
        "fen,start,moves\nrnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1,518,d2d4\n",
    );
    assert!(
        desk.ok("list --from book.csv --format json").says("left out the moves of 1 row").rows()[0]
            .get("moves")
            .is_none()
    );
}

#[test]
fn an_exact_margin_holds_for_the_values_before_and_after_each_move() {
    let desk = Desk::new();
    let search = "--nodes 10k --engine FAKE --format json";
    let worst_loss = |flag: &str| {
        let rows = desk
            .ok(&format!("book --band 0.60..1.40 --margin 90 --count 12 {search} {flag}"))
            .rows();
        let losses = rows.iter().flat_map(|row| {
            let first: fractal960::Start = row["start"].as_str().unwrap().parse().unwrap();
            let moves = moves(row).iter().map(|step| step.parse().unwrap()).collect_vec();
            let starts = (0..=moves.len())
                .map(|plies| format!("--start '{}'", first.after(&moves[..plies]).unwrap()))
                .join(" ");
            let values = desk
                .ok(&format!("eval {starts} {search}"))
                .rows()
                .into_iter()
                .map(|row| row["value"].as_i64().unwrap());
            values
                .tuple_windows()
                .zip([1, -1].into_iter().cycle())
                .map(|((from, to), sign)| sign * (from - to))
        });
        losses.max().unwrap()
    };
    assert!(worst_loss("--exact-margin") <= 90 && worst_loss("") > 90);
}

#[test]
fn the_bundled_book_has_a_thousand_distinct_openings() {
    let book = concat!(env!("CARGO_MANIFEST_DIR"), "/positions/tipping-960-1000.pgn");
    let rows = Desk::new().ok(&format!("list --from '{book}' --format json")).rows();
    assert_eq!(rows.len(), 1000);
    assert!(rows.iter().all(|row| (2..=8).contains(&moves(row).len())));
    assert!(column(&rows, "start").iter().unique().count() > 600);
}
