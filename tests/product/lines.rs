//! `--lines` and `--min-playable`.

use itertools::Itertools;
use serde_json::Value;

use crate::support::{Desk, column};

fn scores(row: &Value) -> Vec<i64> {
    row["lines"].as_array().unwrap().iter().map(|line| line["cp"].as_i64().unwrap()).collect()
}

#[test]
fn lines_are_best_first_from_whites_side_and_change_no_value() {
    let desk = Desk::new();
    let line = "eval --start 518 --start 'rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1' --depth 7 --format json";
    let (plain, rows) = (
        desk.ok(&format!("{line} --db plain.db")).rows(),
        desk.ok(&format!("{line} --lines 7")).rows(),
    );
    assert_eq!(column(&rows, "value"), column(&plain, "value"));
    assert!(plain[0].get("lines").is_none() && scores(&rows[0]).len() == 7);
    assert!(scores(&rows[0]).iter().rev().is_sorted() && scores(&rows[1]).is_sorted());
    assert!(column(rows[0]["lines"].as_array().unwrap(), "san").contains(&"Nf3".into()));
    desk.ok("show 518 --lines 7").prints("run 1 of the store").prints("\nNf3 ");
    desk.run("show 518 --lines 8").exits(1).says("eval --lines");
    desk.run("show 3/4 --lines 2").exits(1).says("--lines 2");
}

#[test]
fn the_atlas_has_five_lines_and_min_playable_goes_by_them() {
    let desk = Desk::new();
    for set in ["chess960", "antisym"] {
        let rows = desk
            .ok(&format!("eval --atlas --set {set} --lines 5 --format json"))
            .says("first moves come from")
            .rows();
        assert!(rows.iter().all(|row| scores(row).len() == 5));
        let has_choice = |row: &&Value| {
            scores(row)
                .iter()
                .filter(|&score| scores(row).iter().max().unwrap() - score <= 10)
                .count()
                >= 3
        };
        let expected = column(&rows.iter().filter(has_choice).cloned().collect_vec(), "id");
        assert!((5..rows.len()).contains(&expected.len()));
        let flags =
            format!("--atlas --set {set} --lines 5 --min-playable 3 --margin 10 --format json");
        assert_eq!(
            column(&desk.ok(&format!("eval {flags}")).says("Left out").rows(), "id"),
            expected
        );
        let counted =
            column(&desk.ok(&format!("select --band -9.. --count 5 {flags}")).rows(), "id");
        assert!(counted.len() == 5 && counted.iter().all(|id| expected.contains(id)));
    }
}
