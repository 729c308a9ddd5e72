//! Tests of a book's moves in a match, and of whether engines are told that they play Chess960.

use serde_json::json;

use crate::support::{SHORT_MATCH, Sandbox, assert_contains, assert_lacks, movetexts, tag_values};

const ENABLE_CHESS960: &str = "setoption name UCI_Chess960 value true";

#[test]
fn a_classical_book_is_sent_as_classical_chess_unless_asked_otherwise() {
    let sandbox = Sandbox::new();
    sandbox.write("book.pgn", "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O *\n");
    let command = format!("{SHORT_MATCH} --engine FAKE,arg=log:log --from book.pgn");

    sandbox.run_ok(&command).assert_stderr_has("of classical chess");
    let log = sandbox.engine_log();
    assert_contains(&log, "position startpos moves e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1\n");
    assert_lacks(&log, "Chess960");
    assert_eq!(sandbox.read("games.pgn").matches("{book}").count(), 14);

    // In Chess960, castling is sent as the king taking its own rook.
    sandbox
        .run_ok(&format!("{command} --variant chess960"))
        .assert_stderr_has("variant was standard, and is chess960");
    let log = sandbox.engine_log();
    assert_contains(&log, "f8c5 e1h1\n");
    assert_contains(&log, ENABLE_CHESS960);

    sandbox.run("match --variant standard").assert_status(2).assert_stderr_has("needs Chess960");
}

#[test]
fn the_moves_of_a_book_count_for_repetition() {
    let sandbox = Sandbox::new();
    sandbox.write("book.pgn", "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 *\n");
    sandbox.write("script", "bestmove f6g8\n");

    let output =
        sandbox.run_ok(&format!("{SHORT_MATCH} --engine FAKE,arg=script:script --from book.pgn"));

    assert_eq!(output.json()["endings"], json!({"repetition": 2}));
    assert_eq!(tag_values(&sandbox.read("games.pgn"), "PlyCount"), ["8"; 2]);
}

/// A match in a store of format 1 is always played as Chess960, from the last position of each
/// opening. The fixture's engines log their commands as the fake engine does.
#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_match_of_store_format_1_goes_on_as_it_began() {
    let sandbox = Sandbox::with_fixtures("format-1-book");
    let command = "match --engine ./new --engine ./old --from book.pgn --depth 1 --max-moves 1 \
                   --pgn games.pgn --format json";
    let earlier_games = movetexts(&sandbox.read("games.pgn"));

    let resumed = sandbox
        .run_ok(command)
        .assert_stderr_has("the store holds 2 of 4")
        .assert_stderr_has("begun in store format 1");
    assert_eq!(resumed.json()["players"], json!(["Script", "Script (2)"]));
    let pgn = sandbox.read("games.pgn");
    assert_eq!(movetexts(&pgn)[..2], earlier_games);
    assert_lacks(&pgn, "{book}");
    assert_contains(&sandbox.engine_log(), ENABLE_CHESS960);
    assert_lacks(&sandbox.engine_log(), "position startpos");

    let fresh = sandbox.run_ok(&format!("{command} --fresh"));
    assert_eq!(fresh.json()["players"], json!(["Script (new)", "Script (old)"]));
    assert_contains(&sandbox.engine_log(), "position startpos");
}
