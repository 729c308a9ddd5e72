//! What a release wrote must open in every later one. Never regenerate these fixtures; add new ones.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{Desk, Outcome, column, games};

fn desk_with(format: &str) -> Desk {
    let desk = Desk::new();
    for entry in
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(format)).unwrap()
    {
        let path = entry.unwrap().path();
        desk.write(path.file_name().unwrap().to_str().unwrap(), fs::read(&path).unwrap());
    }
    desk
}

/// Later releases may add fields, but must keep each old one with its value.
#[track_caller]
fn assert_keeps(now: &Value, then: &Value) {
    match (now, then) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().for_each(|(name, value)| assert_keeps(now.get(name).expect(name), value))
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_keeps(now, then))
        }
        _ => assert_eq!(now, then),
    }
}

#[test]
fn a_store_of_format_1_opens_whole() {
    let desk = desk_with("format-1");
    let then = |name: &str| serde_json::from_str::<Value>(&desk.read(name)).unwrap();
    assert_keeps(&desk.ok("runs --format json").json(), &then("runs.json"));
    assert_keeps(&desk.ok("eval --stored --from starts.fen --format json").json(), &then("export.json"));
    desk.ok("merge store.db --db copy.db").says("4 games added");
    desk.run("merge shard.db --db copy.db").exits(1).says("shard 2 of 2");
}

/// The engine is a shell script, so that its identity is the same on every machine.
#[test]
#[cfg(unix)]
fn a_match_of_format_1_is_found_again_with_its_games() {
    let desk = desk_with("format-1");
    Outcome::of(desk.program("chmod").args(["+x", "engine"])).exits(0);
    let players = "--engine ./engine,name=A,tc=1+0.1 --engine ./engine,name=B,depth=1";
    let line = format!(
        "match {players} --start 518 --start 518/534 --seed 1 --max-moves 2 --rules extreme --armageddon --pgn again.pgn --format json"
    );
    let summary = desk.ok(&line).says("already finished").json();
    assert_keeps(&summary, &serde_json::from_str(&desk.read("summary.json")).unwrap());
    assert_eq!(games(&desk.read("again.pgn")), games(&desk.read("games.pgn")));
    assert_keeps(
        &desk.ok("judge games.pgn --armageddon --format json").json(),
        &serde_json::from_str(&desk.read("judged.json")).unwrap(),
    );
}

#[test]
fn the_exports_of_format_1_read_back() {
    let desk = desk_with("format-1");
    for format in ["epd", "pgn", "csv", "json", "jsonl"] {
        let rows = desk.ok(&format!("list --from export.{format} --format json")).rows();
        assert_eq!(column(&rows, "fen"), desk.read("starts.fen").lines().collect::<Vec<_>>(), "{format}");
    }
}
