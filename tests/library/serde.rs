//! Starts, rows and games as JSON.

use std::fmt::Debug;

use fractal960::play::{Game, Match};
use fractal960::{Castling, Evaluation, Exporter, Format, Set, Start, Starts, Store};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

#[track_caller]
fn assert_reads_back<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    assert_eq!(&serde_json::from_str::<T>(&serde_json::to_string(value).unwrap()).unwrap(), value);
}

#[test]
fn a_start_keeps_its_name_and_its_moves() {
    let start: Start = "518/534".parse().unwrap();
    let opening = start.clone().named("Mine").after(&["e2e4".parse().unwrap()]).unwrap();
    for start in
        [&start, &start.without_castling(), &opening, &opening.clone().named("King's pawn")]
    {
        assert_reads_back(start);
    }
    let mut json = json!(opening);
    assert_eq!((&json["start"], &json["moves"]), (&json!("Mine"), &json!(["e2e4"])));
    json["moves"] = json!(["d2d4"]);
    assert!(
        serde_json::from_value::<Start>(json).unwrap_err().to_string().contains("do not lead to")
    );
    assert_eq!(serde_json::from_value::<Start>(json!("518/534")).unwrap(), start);
}

#[test]
fn the_json_export_reads_as_starts() {
    let (starts, mut export) = (Set::Antisym.starts(), Vec::new());
    Exporter::new(Format::Json, Castling::Xfen).write_starts(&mut export, starts.iter()).unwrap();
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&export).unwrap(), json!(starts));
    assert!(serde_json::from_slice::<Starts>(&export).unwrap().iter().eq(starts.iter()));
}

#[test]
fn a_row_reads_back_and_needs_a_score() {
    let row = fractal960::atlas::look_up(&"518".parse().unwrap()).unwrap().unwrap();
    assert_reads_back(&row);
    assert!(
        serde_json::from_value::<Evaluation>(
            json!({"iterations": [], "nodes": 0, "wdl": null, "pv": []})
        )
        .is_err()
    );
}

#[tokio::test]
async fn a_game_reads_back_with_named_figures() {
    let mut contest =
        Match::open(crate::matches::config(), &Store::in_memory().unwrap()).await.unwrap();
    contest.play(|_| {}).await.unwrap();
    let game: Game = contest.record().games().next().unwrap().unwrap();
    assert_reads_back(&game);
    let names: Vec<String> =
        json!(game)["plies"][2]["info"].as_object().unwrap().keys().cloned().collect();
    assert_eq!(names, ["score", "depth", "ms", "nodes", "seldepth", "time_left"]);
}
