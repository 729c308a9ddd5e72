//! The moves of a book in a match, and which chess engines are told that they play.

use serde_json::json;

use crate::matches::{SHORT, tags};
use crate::support::{Desk, games};

const CASTLED: &str = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O *\n";

#[test]
fn a_classical_book_is_sent_as_classical_chess_unless_asked_otherwise() {
    let desk = Desk::new();
    desk.write("book.pgn", CASTLED);
    let line = format!("{SHORT} --engine FAKE,arg=log:log --from book.pgn");
    desk.ok(&line).says("of classical chess");
    let sent = desk.read("log");
    assert!(
        sent.contains("position startpos moves e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1\n")
            && !sent.contains("960")
    );
    assert_eq!(desk.read("games.pgn").matches("{book}").count(), 14);
    desk.ok(&format!("{line} --variant chess960")).says("variant was standard, and is chess960");
    assert!(
        desk.read("log").contains("f8c5 e1h1\n")
            && desk.logged("setoption name UCI_Chess960 value true") > 0
    );
    desk.run("match --variant standard").exits(2).says("needs Chess960");
}

#[test]
fn the_moves_of_a_book_count_for_repetition() {
    let desk = Desk::new();
    desk.write("book.pgn", "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 *\n");
    desk.write("script", "bestmove f6g8\n");
    let summary =
        desk.ok(&format!("{SHORT} --engine FAKE,arg=script:script --from book.pgn")).json();
    assert_eq!(
        (&summary["endings"], tags(&desk, "PlyCount")),
        (&json!({"repetition": 2}), vec!["8".to_owned(); 2])
    );
}

#[test]
fn a_match_of_the_first_release_goes_on_as_it_began() {
    let desk = Desk::with_fixtures("format-1-book");
    let line = "match --engine ./new --engine ./old --from book.pgn --depth 1 --max-moves 1 --pgn games.pgn --format json";
    let before = games(&desk.read("games.pgn"));
    let summary =
        desk.ok(line).says("the store holds 2 of 4").says("as release 0.1.0 began it").json();
    assert_eq!(summary["players"], json!(["Script", "Script (2)"]));
    assert!(
        games(&desk.read("games.pgn")).starts_with(&before)
            && !desk.read("games.pgn").contains("{book}")
    );
    assert!(
        desk.logged("setoption name UCI_Chess960 value true") > 0
            && desk.logged("position startpos") == 0
    );
    assert_eq!(
        desk.ok(&format!("{line} --fresh")).json()["players"],
        json!(["Script (new)", "Script (old)"])
    );
    assert!(desk.logged("position startpos") > 0);
}
