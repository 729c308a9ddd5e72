//! `compare`.

use itertools::Itertools;
use serde_json::Value;

use crate::support::Desk;

#[test]
fn two_runs_are_compared_on_the_starts_that_both_hold() {
    let desk = Desk::new();
    let values = |rest: &str| {
        let rows = desk.ok(&format!("eval --set antisym --format json {rest}")).rows();
        rows.iter().map(|row| row["value"].as_f64().unwrap()).collect_vec()
    };
    let (a, b) = (values("--nodes 2k"), values("--nodes 8k"));
    desk.ok("eval --start 518 --nodes 8k");
    let found = desk
        .ok("compare --run 1 --run 2 --band 0.20..0.60 --format json")
        .says("left out 1 start")
        .json();

    let pairs = || a.iter().zip(&b).map(|(&a, &b)| (a, b));
    let mean = |of: fn(f64, f64) -> f64| pairs().map(|(a, b)| of(a, b)).sum::<f64>() / 72.0;
    let (mean_a, mean_b) = (mean(|a, _| a), mean(|_, b| b));
    let spreads =
        ((mean(|a, _| a * a) - mean_a * mean_a) * (mean(|_, b| b * b) - mean_b * mean_b)).sqrt();
    assert!(
        (found["correlation"].as_f64().unwrap() - (mean(|a, b| a * b) - mean_a * mean_b) / spreads)
            .abs()
            < 1e-9
    );
    let inside = |value: f64| (20.0..=60.0).contains(&value);
    assert_eq!(found["only_in_a"], pairs().filter(|&(a, b)| inside(a) && !inside(b)).count());
    assert_eq!(found["only_in_b"], pairs().filter(|&(a, b)| !inside(a) && inside(b)).count());
    let largest = pairs().map(|(a, b)| b - a).max_by(|x, y| x.abs().total_cmp(&y.abs()));
    assert_eq!(found["by_start"][0]["difference"].as_f64().map(f64::abs), largest.map(f64::abs));

    desk.ok("compare --atlas --run 1")
        .prints("at 10M nodes")
        .prints("72 starts in both")
        .prints("0.30..0.50")
        .prints("The largest differences");
    assert_eq!(
        desk.ok("compare --run 1 --run 1 --format json").json()["rms_difference"],
        Value::from(0.0)
    );
}

#[test]
fn what_cannot_be_compared_is_refused_and_another_scale_is_warned_of() {
    let desk = Desk::new();
    desk.ok("eval --start 1 --start 2 --engine FAKE");
    desk.ok("eval --start 3 --nodes 1k");
    desk.run("compare --run 1").exits(2).says("--run twice");
    desk.run("compare --run 1 --run 9").exits(1).says("no run 9");
    desk.run("compare --run 1 --run 2").exits(1).says("in common");
    desk.run("compare --atlas --run 1 --band 5..9%").exits(1).says("no win chances");
    desk.ok("compare --atlas --run 1").says("different scales");
}
