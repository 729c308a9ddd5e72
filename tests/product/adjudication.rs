//! Games that `match` ends early.

use serde_json::json;

use crate::support::{Desk, games};

/// Both of White's moves take the rook, which leaves king and queen against king.
const FORCED_CAPTURE: &str = "4k3/8/8/8/8/8/7Q/6rK w - - 0 1";

/// A Syzygy table of KQvK, in the form that such files use where each side to move has one result.
/// Captures are found by the reader's own search, and these games meet no stalemate.
fn queen_always_wins() -> Vec<u8> {
    let (magic, both_sides_three_men) = ([0x71, 0xe8, 0x23, 0x5d], [0x31, 0]);
    let (king_queen_king, padding) = ([0x66, 0x55, 0xee], [0]);
    let (white_to_move_wins, black_to_move_loses) = ([0x80, 4], [0x80, 0]);
    let mut table = [
        &magic[..],
        &both_sides_three_men,
        &king_queen_king,
        &padding,
        &white_to_move_wins,
        &black_to_move_loses,
    ]
    .concat();
    table.resize(80, 0);
    table
}

#[test]
fn syzygy_tables_end_a_game_that_enters_them() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("syzygy")).unwrap();
    desk.write("syzygy/KQvK.rtbw", queen_always_wins());
    let line = format!(
        "match --engine FAKE --nodes 1k --start '{FORCED_CAPTURE}' --max-moves 3 --pgn games.pgn --format json"
    );
    assert_eq!(desk.ok(&line).json()["endings"]["tablebase"], json!(null));
    assert_eq!(
        desk.ok(&format!("{line} --syzygy syzygy")).json()["endings"],
        json!({"tablebase": 2})
    );
    assert!(games(&desk.read("games.pgn")).iter().all(|game| &game[1..] == "xg1 1-0"));
}

#[test]
fn our_own_tables_end_a_game_by_the_rules_in_force() {
    let desk = Desk::new();
    // The rook's pawn only stalemates: a draw, but an Extreme win.
    let starts = "--start '4k3/8/4K3/4P3/8/8/8/8 w - - 0 1' --start 'k7/8/K7/P7/8/8/8/8 w - - 0 1'";
    for (rules, results) in
        [("standard", ["1-0", "1-0", "1/2-1/2", "1/2-1/2"]), ("extreme", ["1-0"; 4])]
    {
        let line = format!(
            "match --engine FAKE --nodes 1k {starts} --tablebase --rules {rules} --pgn games.pgn --format json"
        );
        assert_eq!(desk.ok(&line).json()["endings"], json!({"tablebase": 4}));
        assert_eq!(games(&desk.read("games.pgn")), results);
    }
}

#[test]
fn adjudication_is_used_only_where_it_is_right() {
    let desk = Desk::new();
    desk.run("match --rules extreme --draw score=10,moves=8")
        .exits(2)
        .says("--draw would be wrong");
    desk.run("match --rules extreme --syzygy .").exits(2).says("standard rules");
    desk.run("match --syzygy .").exits(1).says("no .rtbw files");
    desk.run("match --sprt 0,5").exits(2).says("two engines");
    desk.ok("match --depth 3 --start '4k3/pppp4/8/8/8/8/PPPP4/QQQ1K3 w - - 0 1' --resign score=500,moves=1")
        .prints("resignation 2");
}

#[test]
fn syzygy_tables_that_could_never_adjudicate_are_refused() {
    let whole = queen_always_wins();
    for (name, table, why) in [
        ("KQvK.rtbz", whole.clone(), "no .rtbw files"),
        ("KQvK.rtbw", whole[..70].to_vec(), "KQvK.rtbw: unexpected file size"),
        ("KQvK.rtbw", vec![0; 80], "KQvK.rtbw is no Syzygy table"),
        ("KQvK.rtbw", [&whole[..4], &[0xff; 76]].concat(), "get that table again"),
    ] {
        let desk = Desk::new();
        desk.write(name, table);
        desk.run("match --engine FAKE --nodes 1k --pairs 1 --syzygy .").exits(1).says(why);
    }
}
