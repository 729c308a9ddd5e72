//! Tests of the forecasts in evaluations, and of selecting starts by their forecasts.

use serde_json::Value;

use crate::support::{Sandbox, assert_in_range, assert_subset, column, ids_where};

/// Returns the forecast share of draws, or `None` if the row has no forecast.
fn draw_share(row: &Value) -> Option<f64> {
    row["forecast"]["draw"].as_f64()
}

/// Returns the forecast share of wins for the favoured side, or `None` if the row has no forecast.
fn win_share(row: &Value) -> Option<f64> {
    let white = row["forecast"]["white"].as_f64()?;
    let black = row["forecast"]["black"].as_f64()?;
    Some(white.max(black))
}

fn value(row: &Value) -> i64 {
    row["value"].as_i64().unwrap()
}

#[test]
fn a_band_that_hardly_reduces_draws_gets_advice_that_works() {
    let sandbox = Sandbox::new();
    let output = sandbox
        .run_ok("select --atlas --band 0.30..0.50")
        .assert_stderr_has("% draws between top engines, against ")
        .assert_stderr_has("% for all 960.");
    let (_, advised_command) = output.stderr.trim_end().rsplit_once(": fractal960 ").unwrap();

    let advised = sandbox.run_without_engines(&format!("{advised_command} --format json"));
    let rows = advised.assert_status(0).assert_stderr_lacks("tipping point").rows();
    assert_in_range(rows.len(), 1001..);
    for row in &rows {
        assert_in_range(draw_share(row).unwrap(), ..=0.6);
    }

    sandbox
        .run_ok("select --atlas --draws ..60%")
        .assert_stderr_has("0 of 960")
        .assert_stderr_has(advised_command);
    sandbox
        .run_ok("select --atlas --band 0.30..0.50 --model masters")
        .assert_stderr_has("between masters")
        .assert_stderr_lacks(advised_command);
}

#[test]
fn draws_and_wins_keep_exactly_the_starts_with_such_a_forecast() {
    let sandbox = Sandbox::new();
    let all = sandbox.json_rows("eval --atlas --set antisym-all");
    let select =
        |flags: &str| sandbox.json_rows(&format!("select --atlas --set antisym-all {flags}"));

    let decisive = select("--draws ..65%");
    assert_in_range(decisive.len(), 11..);
    let expected = ids_where(&all, |row| draw_share(row).is_some_and(|share| share <= 0.65));
    assert_eq!(column(&decisive, "id"), expected);

    let expected = ids_where(&decisive, |row| value(row) < 0);
    assert_eq!(column(&select("--draws ..65% --side black"), "id"), expected);

    let expected = ids_where(&decisive, |row| value(row) >= 100);
    assert_eq!(column(&select("--draws ..65% --band 1.00.."), "id"), expected);

    let expected =
        ids_where(&all, |row| win_share(row).is_some_and(|share| (0.3..=0.4).contains(&share)));
    assert_eq!(column(&select("--wins 30..40%"), "id"), expected);

    let sorted = select("--draws ..65% --sort draws");
    let draw_shares: Vec<f64> = sorted.iter().map(|row| draw_share(row).unwrap()).collect();
    assert_eq!(draw_shares.len(), decisive.len());
    assert!(draw_shares.is_sorted(), "{draw_shares:?}");

    // The summary speaks of no band unless one was given.
    sandbox
        .run_ok("select --atlas --set antisym-all --draws ..65%")
        .assert_stderr_has("in the range")
        .assert_stderr_lacks("band");

    sandbox.run("select --atlas").assert_status(2).assert_stderr_has("--draws");
    sandbox.run("select --atlas --draws 60%").assert_status(2).assert_stderr_has("..60%");
}

#[test]
fn a_forecast_selects_through_screens_counts_and_shards() {
    let sandbox = Sandbox::new();
    let command = "select --set dfrc --sample 4400 --seed 3 --draws ..60% --nodes 100k \
                   --engine FAKE --format json";

    let screened = sandbox
        .run_ok(command)
        .assert_stderr_has("Screening saved")
        .assert_stderr_has("for all 4,400, going by a sample")
        .rows();
    let all = sandbox.run_ok(&format!("{command} --exhaustive")).rows();
    assert_subset(&screened, &all);
    let share_found = screened.len() as f64 / all.len() as f64;
    assert!(share_found > 0.93, "screening found {} of {}", screened.len(), all.len());

    let counted = sandbox.run_ok(&format!("{command} --count 20 --db count.db")).rows();
    assert_eq!(counted.len(), 20);
    assert_subset(&counted, &all);

    for shard in 1..=2 {
        sandbox.run_ok(&format!("{command} --exhaustive --shard {shard}/2 --db shards/{shard}.db"));
    }
    sandbox.run_ok("merge shards --db merged.db");
    let from_shards =
        sandbox.run_ok(&format!("{command} --stored --exhaustive --db merged.db")).rows();
    assert_eq!(from_shards, all);
}

#[test]
fn there_is_no_forecast_beyond_the_model_and_another_scale_is_warned_of() {
    let sandbox = Sandbox::new();
    let queen_odds = "'rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1'";

    let command =
        format!("select --start {queen_odds} --start 518 --band 0.. --nodes 5k --format json");
    let rows = sandbox
        .run_ok(&command)
        .assert_stderr_has("no forecast for 1 selected start")
        .assert_stderr_lacks("scale")
        .rows();
    let has_forecast: Vec<bool> = rows.iter().map(|row| !row["forecast"].is_null()).collect();
    assert_eq!(has_forecast, [false, true]);
    sandbox.run_ok(&format!("show {queen_odds}")).assert_stdout_has("Forecast  none");

    sandbox.run_ok("show 518 --model masters").assert_stdout_has("% between masters");
    sandbox.run_ok("eval --start 518 --engine FAKE").assert_stderr_has("may be on another scale");
    sandbox.run_ok("report --start 518 --engine FAKE").assert_stderr_has("may be on another scale");
    sandbox
        .run("show 518 --model grandmasters")
        .assert_status(2)
        .assert_stderr_has("neither top-engines nor masters");
}

#[test]
fn one_wild_iteration_does_not_decide_a_value() {
    let rows = Sandbox::new().json_rows("eval --start 274 --nodes 5k");
    assert_in_range(value(&rows[0]), 20..=110);
}
