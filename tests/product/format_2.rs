//! What was written in format 2 must open in every later release. Never regenerate these fixtures;
//! add new ones.

use serde_json::Value;

use crate::support::{Desk, assert_keeps, column, games, resume};

fn then(desk: &Desk, name: &str) -> Value {
    serde_json::from_str(&desk.read(name)).unwrap()
}

#[test]
fn a_store_of_format_2_opens_whole() {
    let desk = Desk::with_fixtures("format-2");
    for (line, name) in [
        ("runs", "runs.json"),
        ("eval --run 1 --lines 2 --model model.toml", "export.json"),
        ("eval --run 2 --from values.json --model model.toml", "values.json"),
    ] {
        assert_keeps(&desk.ok(&format!("{line} --format json")).json(), &then(&desk, name));
    }
    desk.ok("merge store.db --db copy.db").says("59 evaluations and 4 games").says("215 searches");
    assert_eq!(games(&desk.ok("games --match 1 --format pgn").out), games(&desk.read("games.pgn")));
}

#[test]
#[cfg(unix)]
fn a_match_of_format_2_is_found_again_with_its_faults() {
    let desk = Desk::with_fixtures("format-2");
    let players = "--engine ./engine,name=A --engine ./engine,name=B";
    let line = format!(
        "match {players} --from book-960.pgn --depth 1 --max-moves 2 --sprt 0,5 --format json"
    );
    let mut summary = then(&desk, "summary.json");
    summary.as_object_mut().unwrap().remove("fault_reports");
    assert_keeps(&desk.ok(&line).says("already finished").json(), &summary);
    assert!(desk.read("store.db-faults/match-1/game-1-white-illegal-move.txt").contains("g1f3"));
}

#[test]
#[cfg(unix)]
fn a_job_of_format_2_resumes() {
    let desk = Desk::with_fixtures("format-2");
    resume(&desk, "eval-job", "Shard 1 stopped at 0%", "Submitted 1 shard");
    assert_eq!(
        column(&desk.ok("list --from values.csv --format json").rows(), "id"),
        ["518", "518/534"]
    );
}

#[test]
fn its_schedules_still_verify() {
    let desk = Desk::with_fixtures("format-2");
    let drawn = desk.ok("draw --from pool.fen --beacon '4 11 19' --rounds 3 --format json");
    assert_keeps(&drawn.json(), &then(&desk, "schedule-960.json"));
    for format in ["pgn", "epd", "csv", "json"] {
        let page = desk.ok(&format!("handout --from schedule-960.{format} --pool pool.fen"));
        assert!(!page.prints("Round 1 to Round 3").err.contains("warning"), "{format}");
    }
}
