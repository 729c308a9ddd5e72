//! Tests of the ways in which `match` ends a game early.

use std::fs;

use serde_json::json;

use crate::support::{Sandbox, movetexts, tag_values};

/// Both of White's legal moves take the rook, which leaves king and queen against king.
const FORCED_CAPTURE: &str = "4k3/8/8/8/8/8/7Q/6rK w - - 0 1";

/// Returns a Syzygy table of KQvK in which the queen always wins.
///
/// The format has a short form for a table with a single result for each side to move. That form is
/// enough here, because the reader searches captures itself and these games reach no stalemate.
fn syzygy_table() -> Vec<u8> {
    let mut table = Vec::new();
    table.extend([0x71, 0xe8, 0x23, 0x5d]); // The signature of the format.
    table.extend([0x31, 0]); // There are three men, and either side may be to move.
    table.extend([0x66, 0x55, 0xee]); // The men are a king, a queen and the other king.
    table.push(0); // Padding.
    table.extend([0x80, 4]); // White to move always wins.
    table.extend([0x80, 0]); // Black to move always loses.
    table.resize(80, 0);
    table
}

#[test]
fn syzygy_tables_end_a_game_that_enters_them() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("syzygy")).unwrap();
    sandbox.write("syzygy/KQvK.rtbw", syzygy_table());
    let command = format!(
        "match --engine FAKE --nodes 1k --start '{FORCED_CAPTURE}' --max-moves 3 \
         --pgn games.pgn --format json"
    );

    let without_tables = sandbox.run_ok(&command).json();
    let endings = without_tables["endings"].as_object().unwrap();
    assert!(!endings.contains_key("tablebase"), "{endings:?}");

    let with_tables = sandbox.run_ok(&format!("{command} --syzygy syzygy")).json();
    assert_eq!(with_tables["endings"], json!({"tablebase": 2}));
    for game in movetexts(&sandbox.read("games.pgn")) {
        assert_eq!(game.trim_start_matches(['K', 'Q']), "xg1 1-0");
    }
}

#[test]
fn syzygy_tables_wait_until_few_enough_men_are_left() {
    let sandbox = Sandbox::new();
    sandbox.write("KQvK.rtbw", syzygy_table());
    let command = format!(
        "match --engine FAKE --nodes 1k --start '{FORCED_CAPTURE}' --max-moves 1 --syzygy ."
    );

    sandbox.run_ok(&format!("{command} --syzygy-men 3")).assert_stdout_has("tablebase 2");
    sandbox.run_ok(&format!("{command} --syzygy-men 2")).assert_stdout_lacks("tablebase 2");
}

#[test]
fn adjudication_waits_for_the_move_number_whether_the_opening_is_a_fen_or_moves() {
    let sandbox = Sandbox::with_copy_of("cases/inputs");
    sandbox.write(
        "same.pgn",
        "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O *",
    );
    sandbox.write("black.fen", "4k3/pppp4/8/8/8/8/PPPP4/4K3 b - - 0 11");
    // The book has 16 plies, and move 12 is complete after 24.
    for (book, plies) in [("same.pgn", "24"), ("move-number-fen.epd", "8"), ("black.fen", "4")] {
        sandbox.run_ok(&format!(
            "match --engine FAKE --nodes 1k --from {book} --variant chess960 \
             --draw score=999,moves=2,after=12 --pgn games.pgn"
        ));
        assert_eq!(tag_values(&sandbox.read("games.pgn"), "PlyCount"), [plies; 2], "{book}");
    }
}

#[test]
fn our_own_tables_end_a_game_by_the_rules_in_force() {
    let sandbox = Sandbox::new();
    let centre_pawn = "4k3/8/4K3/4P3/8/8/8/8 w - - 0 1";
    // A rook's pawn can only force stalemate, which wins under the Extreme rules alone.
    let rooks_pawn = "k7/8/K7/P7/8/8/8/8 w - - 0 1";
    for (rules, results) in
        [("standard", ["1-0", "1-0", "1/2-1/2", "1/2-1/2"]), ("extreme", ["1-0"; 4])]
    {
        let command = format!(
            "match --engine FAKE --nodes 1k --start '{centre_pawn}' --start '{rooks_pawn}' \
             --tablebase --rules {rules} --pgn games.pgn --format json"
        );
        assert_eq!(sandbox.run_ok(&command).json()["endings"], json!({"tablebase": 4}));
        assert_eq!(movetexts(&sandbox.read("games.pgn")), results);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Stockfish")]
fn adjudication_is_used_only_where_it_is_right() {
    let sandbox = Sandbox::new();
    sandbox
        .run("match --rules extreme --draw score=10,moves=8")
        .assert_status(2)
        .assert_stderr_has("--draw would be wrong");
    sandbox
        .run("match --rules extreme --syzygy .")
        .assert_status(2)
        .assert_stderr_has("standard rules");
    sandbox.run("match --syzygy .").assert_status(1).assert_stderr_has("no .rtbw files");
    sandbox.run("match --sprt 0,5").assert_status(2).assert_stderr_has("two engines");

    let three_queens_up = "4k3/pppp4/8/8/8/8/PPPP4/QQQ1K3 w - - 0 1";
    let command = format!("match --depth 3 --start '{three_queens_up}' --resign score=500,moves=1");
    sandbox.run_ok(&command).assert_stdout_has("resignation 2");
}

#[test]
fn syzygy_tables_that_could_never_adjudicate_are_refused() {
    let table = syzygy_table();
    let signature = &table[..4];
    for (name, bytes, message) in [
        ("KQvK.rtbz", table.clone(), "no .rtbw files"),
        ("KQvK.rtbw", table[..70].to_vec(), "KQvK.rtbw: unexpected file size"),
        ("KQvK.rtbw", vec![0; 80], "KQvK.rtbw is no Syzygy table"),
        ("KQvK.rtbw", [signature, &[0xff; 76]].concat(), "get that table again"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(name, bytes);
        sandbox
            .run("match --engine FAKE --nodes 1k --pairs 1 --syzygy .")
            .assert_status(1)
            .assert_stderr_has(message);
    }
}
