//! `select`: bands, screening, counts, confidence and the atlas.

use std::collections::HashSet;

use serde_json::Value;

use crate::support::{Desk, column};

const LARGE: &str = "select --set dfrc --sample 2500 --seed 3 --band 0.90..1.10 --nodes 100k --engine FAKE --format json";

fn stats(desk: &Desk, field: &str) -> f64 {
    serde_json::from_str::<Value>(&desk.read("stats.json")).unwrap()[field].as_f64().unwrap()
}

fn ids(rows: &[Value]) -> HashSet<String> {
    column(rows, "id").into_iter().collect()
}

#[test]
fn the_main_job_keeps_exactly_the_band() {
    let desk = Desk::new();
    let all = desk.ok("eval --set antisym --nodes 3k --format json").rows();
    let expected = |keep: &dyn Fn(&Value) -> bool| {
        ids(&all.iter().filter(|row| keep(row)).cloned().collect::<Vec<_>>())
    };
    let selected = |rest: &str| {
        ids(&desk.ok(&format!("select --set antisym --nodes 3k --format json {rest}")).rows())
    };
    let value = |row: &Value| row["value"].as_i64().unwrap();
    assert_eq!(selected("--band 0.30..0.50"), expected(&|row| (30..=50).contains(&value(row))));
    assert_eq!(selected("--band -0.5..0"), expected(&|row| (-50..=0).contains(&value(row))));
    assert_eq!(selected("--band 0..0.5 --side black"), selected("--band -0.5..0"));
    assert_eq!(
        selected("--band 3..10%"),
        expected(&|row| (30..=100).contains(&row["wdl"][0].as_i64().unwrap()))
    );
    let summary = desk.ok("select --set antisym --nodes 3k --band 0.30..0.50 -o fractal.epd");
    summary
        .says("at 3k nodes")
        .says("of 72 starts")
        .says("in the band\n")
        .says("The selection is")
        .says("to fractal.epd");
}

#[test]
fn a_band_in_percent_needs_win_chances() {
    let desk = Desk::new();
    desk.run("select --band 45..55% --engine FAKE,arg=log:log")
        .exits(1)
        .says("reports no win chances");
    assert_eq!(desk.logged("go"), 2);
}

#[test]
fn screening_finds_nearly_all_for_fewer_nodes() {
    let desk = Desk::new();
    let screened = desk.ok(&format!("{LARGE} --stats stats.json -j 1")).says("Screening saved");
    let (nodes, missed) = (stats(&desk, "nodes"), stats(&desk, "missed_share"));
    assert_eq!(desk.ok(&format!("{LARGE} -j 3 --db other.db")).out, screened.out);
    assert_eq!(desk.ok(&format!("{LARGE} --stored")).out, screened.out);
    let exhaustive = desk.ok(&format!("{LARGE} --stats stats.json --exhaustive")).rows();

    let (found, all) = (ids(&screened.rows()), ids(&exhaustive));
    assert!(
        found.is_subset(&all) && found.len() * 100 >= all.len() * 93,
        "{} of {}",
        found.len(),
        all.len()
    );
    assert!(nodes * 1.5 < stats(&desk, "nodes") && (0.005..0.04).contains(&missed));
    assert!(screened.rows().iter().all(|row| row["nodes"] == 100_000));
    let shared = exhaustive
        .iter()
        .filter(|row| found.contains(row["id"].as_str().unwrap()))
        .cloned()
        .collect::<Vec<_>>();
    assert_eq!(column(&shared, "value"), column(&screened.rows(), "value"));
}

#[test]
fn a_count_stops_early_and_spreads_over_ranks() {
    let desk = Desk::new();
    let line = "select --set dfrc --sample 30k --band 0.90..1.10 --nodes 100k --engine FAKE --count 40 --format json";
    let first = desk.ok(&format!("{line} --stats stats.json -j 1"));
    assert!(stats(&desk, "examined") < 5000.0 && stats(&desk, "in_band") < 48.0);
    assert_eq!(first.rows().len(), 40);
    assert!(column(&first.rows(), "white").into_iter().collect::<HashSet<_>>().len() >= 39);
    assert_eq!(desk.ok(&format!("{line} -j 3 --db other.db")).out, first.out);
    assert_ne!(desk.ok(&format!("{line} --seed 1")).out, first.out);
}

#[test]
fn a_count_beyond_the_band_gives_all_of_it() {
    let desk = Desk::new();
    let line = "select --set chess324 --band 0.90..1.10 --engine FAKE --format json";
    let all = desk.ok(line).rows();
    assert_eq!(ids(&desk.ok(&format!("{line} --count 300")).says("found only").rows()), ids(&all));
    assert_eq!(ids(&desk.ok(&format!("{line} --count {}", all.len())).rows()), ids(&all));
}

#[test]
fn confidence_searches_the_doubtful_deeper() {
    let desk = Desk::new();
    let line = "select --set chess324 --band 0.30..0.70 --nodes 20k --engine FAKE --confidence 90% --format json";
    let rows = desk.ok(&format!("{line} --max-nodes 300k")).rows();
    assert!(rows.iter().all(|row| row["chance"].as_f64() >= Some(0.9)
        && (30..=70).contains(&row["value"].as_i64().unwrap())));
    let limits: HashSet<_> = column(&rows, "limit").into_iter().collect();
    assert!(limits.contains("300k nodes") && limits.len() > 1, "{limits:?}");
    assert_eq!(desk.ok(&format!("{line} --count 5")).rows().len(), 5);
    desk.write("script", "info depth 2 score cp 40 nodes 9\nbestmove a2a3\n");
    let terse = line.replace("FAKE", "FAKE,arg=script:script");
    desk.run(&format!("{terse} --sample 10")).exits(1).says("--pilot 30");
}

#[test]
fn a_pilot_measures_the_error_that_deeper_searches_show() {
    let desk = Desk::new();
    let eval = |rest: &str| desk.ok(&format!("eval --engine FAKE --format json {rest}")).rows();
    let (shallow, deep) = (eval("--nodes 20k --pilot 300"), eval("--nodes 100k"));
    let number = |row: &Value, field: &str| row[field].as_f64().unwrap();
    let covers = |(row, deeper): &(&Value, &Value)| {
        (number(row, "value") - number(deeper, "value")).abs() <= 1.64 * number(row, "error")
    };
    let covered = shallow.iter().zip(&deep).filter(covers).count();
    assert!((816..=912).contains(&covered), "{covered} of 960");
}

#[test]
fn the_atlas_stands_in_for_a_missing_engine() {
    let desk = Desk::new();
    let line = "select --band 0.30..0.50 --format epd";
    let fallback = desk.run_without_engines(line).exits(0).says("the bundled atlas");
    assert_eq!(fallback.out, desk.ok(&format!("{line} --atlas")).out);
    assert!(!desk.path("store.db").exists());
    desk.run_without_engines(&format!("{line} --engine stockfish"))
        .exits(1)
        .says("cannot find the engine");
    desk.run(&format!("{line} --atlas --set dfrc")).exits(1).says("every set but dfrc");
}

#[test]
fn the_atlas_holds_every_small_set_deep_enough() {
    let desk = Desk::new();
    let sets = [
        ("chess960", 960, 2_000_000),
        ("antisym", 72, 10_000_000),
        ("chess324", 324, 500_000),
        ("antisym-wide", 200, 500_000),
        ("antisym-all", 800, 500_000),
        ("reversed", 480, 500_000),
        ("tipping", 2000, 200_000),
    ];
    for (set, size, nodes) in sets {
        let rows = desk.ok(&format!("eval --atlas --set {set} --format json")).rows();
        assert_eq!(
            rows.iter()
                .filter(|row| row["nodes"].as_u64() >= Some(nodes) && row["error"].is_f64())
                .count(),
            size,
            "{set}"
        );
    }
}

#[test]
fn the_ready_made_bands_are_what_the_atlas_gives() {
    let desk = Desk::new();
    for (set, book) in [
        ("chess960", include_str!("../../positions/fractal-960.epd")),
        ("antisym", include_str!("../../positions/fractal-antisym.epd")),
    ] {
        assert_eq!(
            desk.ok(&format!("select --atlas --set {set} --band 0.30..0.50 --format epd")).out,
            book
        );
    }
}
