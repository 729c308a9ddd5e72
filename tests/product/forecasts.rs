//! Forecasts in evaluations, and selecting by them.

use itertools::Itertools;
use serde_json::Value;

use crate::support::{Desk, column};

fn draws(row: &Value) -> Option<f64> {
    row["forecast"]["draw"].as_f64()
}

fn wins(row: &Value) -> Option<f64> {
    Some(row["forecast"]["white"].as_f64()?.max(row["forecast"]["black"].as_f64()?))
}

fn ids_where(rows: &[Value], keep: impl Fn(&Value) -> bool) -> Vec<String> {
    column(&rows.iter().filter(|row| keep(row)).cloned().collect_vec(), "id")
}

#[test]
fn the_fractal_band_of_the_960_is_said_to_change_nothing_and_the_advice_works() {
    let desk = Desk::new();
    let told = desk
        .ok("select --atlas --band 0.30..0.50")
        .says("% draws between top engines, against ")
        .says("% for all 960.");
    let advice = told.err.trim_end().rsplit_once(": fractal960 ").unwrap().1;
    let pool = desk.run_without_engines(&format!("{advice} --format json")).exits(0);
    assert!(pool.rows().len() > 1000 && pool.rows().iter().all(|row| draws(row).unwrap() <= 0.6));
    assert!(!pool.err.contains("tipping point"), "{}", pool.err);
    desk.ok("select --atlas --draws ..60%").says("0 of 960").says(advice);
    let humans =
        desk.ok("select --atlas --band 0.30..0.50 --model masters").says("between masters");
    assert!(!humans.err.contains(advice));
}

#[test]
fn draws_and_wins_keep_exactly_the_starts_with_such_a_forecast() {
    let desk = Desk::new();
    let all = desk.ok("eval --atlas --set antisym-all --format json").rows();
    let selected = |rest: &str| {
        column(
            &desk.ok(&format!("select --atlas --set antisym-all --format json {rest}")).rows(),
            "id",
        )
    };
    let is_decisive = |row: &Value| draws(row).is_some_and(|share| share <= 0.65);
    assert!(selected("--draws ..65%").len() > 10);
    assert_eq!(selected("--draws ..65%"), ids_where(&all, is_decisive));
    assert_eq!(
        selected("--draws ..65% --side black"),
        ids_where(&all, |row| is_decisive(row) && row["value"].as_i64() < Some(0))
    );
    assert_eq!(
        selected("--draws ..65% --band 1.00.."),
        ids_where(&all, |row| is_decisive(row) && row["value"].as_i64() >= Some(100))
    );
    assert_eq!(
        selected("--wins 30..40%"),
        ids_where(&all, |row| wins(row).is_some_and(|share| (0.3..=0.4).contains(&share)))
    );
    let sorted =
        desk.ok("select --atlas --set antisym-all --draws ..65% --sort draws --format json").rows();
    assert!(sorted.iter().map(draws).is_sorted());
    desk.run("select --atlas").exits(2).says("--draws");
    desk.run("select --atlas --draws 60%").exits(2).says("..60%");
}

#[test]
fn a_forecast_selects_through_screens_counts_and_shards() {
    let desk = Desk::new();
    let line = "select --set dfrc --sample 4400 --seed 3 --draws ..60% --nodes 100k --engine FAKE --format json";
    let screened =
        desk.ok(line).says("Screening saved").says("for all 4,400, going by a sample").rows();
    let all = desk.ok(&format!("{line} --exhaustive")).rows();
    assert!(
        screened.iter().all(|row| all.contains(row))
            && screened.len() as f64 > 0.93 * all.len() as f64,
        "{} of {}",
        screened.len(),
        all.len()
    );
    let counted = desk.ok(&format!("{line} --count 20 --db count.db")).rows();
    assert!(counted.len() == 20 && counted.iter().all(|row| all.contains(row)));
    for shard in 1..=2 {
        desk.ok(&format!("{line} --exhaustive --shard {shard}/2 --db shards/{shard}.db"));
    }
    desk.ok("merge shards --db merged.db");
    assert_eq!(desk.ok(&format!("{line} --stored --exhaustive --db merged.db")).rows(), all);
}

#[test]
fn there_is_no_forecast_beyond_the_model_and_another_scale_is_warned_of() {
    let desk = Desk::new();
    let queen_odds = "'rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1'";
    let told = desk
        .ok(&format!("select --start {queen_odds} --start 518 --band 0.. --nodes 5k --format json"))
        .says("no forecast for 1 selected start");
    assert_eq!(
        told.rows().iter().map(|row| row["forecast"].is_null()).collect_vec(),
        [true, false]
    );
    assert!(!told.err.contains("scale"));
    desk.ok(&format!("show {queen_odds}")).prints("Forecast  none");
    desk.ok("show 518 --model masters").prints("% between masters");
    desk.ok("eval --start 518 --engine FAKE").says("may be on another scale");
    desk.ok("report --start 518 --engine FAKE").says("may be on another scale");
    desk.run("show 518 --model grandmasters").exits(2).says("neither top-engines nor masters");
}

#[test]
fn one_wild_iteration_does_not_decide_a_value() {
    let row = &Desk::new().ok("eval --start 274 --nodes 5k --format json").rows()[0];
    assert!((20..=110).contains(&row["value"].as_i64().unwrap()), "{row}");
}
