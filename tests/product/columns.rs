//! Which column of a table, or field of JSON, is taken for the starts.

use crate::support::{Desk, Outcome, column};

const A: &str = "rbqknnbr/pppppppp/8/8/8/8/PPPPPPPP/RBQKNNBR w KQkq - 0 1";
const B: &str = "nrqbkrbn/pppppppp/8/8/8/8/PPPPPPPP/NRQBKRBN w KQkq - 0 1";

/// In the text, `<A>` and `<B>` are the FENs of 700 and 333.
fn list(text: &str, flags: &str) -> Outcome {
    let desk = Desk::new();
    desk.write("file", text.replace("<A>", A).replace("<B>", B));
    desk.run(&format!("list --from file --format json {flags}"))
}

#[track_caller]
fn numbers(listed: Outcome) -> String {
    column(&listed.exits(0).rows(), "white").join(" ")
}

#[test]
fn the_listed_files_are_read_rightly() {
    let desk = Desk::with_copy_of("cases/inputs");
    let list = |name: &str| desk.run(&format!("list --format json --from {name}"));
    assert_eq!(numbers(list("rank-is-a-ranking.csv").says("from `layout`")), "700 333 42");
    for name in [
        "index-and-rank.csv",
        "unknown-header.csv",
        "rows-under-a-key.json",
        "nul-before-line-end.epd",
    ] {
        assert_eq!(numbers(list(name)), "700 333", "{name}");
    }
    list("stray-quote.csv").exits(1).says("line 3: a quote");
    list("stale-castling-letter.epd").exits(1);
    list("stale-castling-letter.epd --no-castling").exits(0).prints("1NBQKBNR w - - 0 1");
    desk.ok("show rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/1NBQKBNR w KQkq - 0 1 --no-castling")
        .prints("w - - 0 1");
    assert_eq!(column(&list("unquoted-fen-tag.pgn").rows(), "start"), ["700"]);
}

#[test]
fn the_column_that_can_mean_nothing_else_is_used() {
    for text in [
        "number;whatever;rank\n1;<A>;RNBQKBNR\n2;<B>;RNBQKBNR\n",
        "Results of 2026\n\nplace,Aufstellung\n1,RBQKNNBR\n2,NRQBKRBN\n",
        "Round,3\n#,Start,Score\n1,700,\"0,5\"\n2,333,1\n",
        "position\tnumber\n1\t700\n2\t333\n",
        "rank,id\n2,700\n1,333\n",
        "fen,sp\nsee below,700\nsee below,333\n",
        "white,black,start\nAnna,Ben,700\nBen,Anna,333\n",
        "white,black,id\n2700,2650,700\n2650,2700,333\n",
        "White rank,Black rank\nRBQKNNBR,rbqknnbr\nNRQBKRBN,nrqbkrbn\n",
        "id,note\n700,\"two\nlines\"\n333,\n",
        "1 RBQKNNBR\n2 NRQBKRBN\n",
        "1. RBQKNNBR\n2. NRQBKRBN\n",
        "5,<A>\n6,<B>\n",
        "My openings\n<A>\n<B>\n",
        "700 333\n",
        r#"{"id": 5, "data": {"count": 2, "rows": [{"rank": 1, "at": {"FEN": "<A>"}}, {"rank": 2, "at": {"FEN": "<B>"}}]}}"#,
        r#"[{"fen": "<A>", "wdl": [1, 2, 3], "lines": [{"fen": "<B>"}, {"fen": "<B>"}]}, {"fen": "<B>"}]"#,
        r#"[[1, "RBQKNNBR"], [2, "NRQBKRBN"]]"#,
        r#"{"columns": ["n", "fen"], "data": [[1, "<A>"], [2, "<B>"]]}"#,
        r#"{"fen": {"0": "<A>", "1": "<B>"}, "id": {"0": 1, "1": 2}}"#,
        r#"{"starts": ["<A>", "<B>"], "id": 9}"#,
        r#"{"sharp": {"fen": "<A>"}, "quiet": {"fen": "<B>"}}"#,
        r#"{"RBQKNNBR": 0.3, "NRQBKRBN": 0.4}"#,
        r#"[700, {"fen": "<B>"}]"#,
        r#"[700, 333]"#,
    ] {
        assert_eq!(numbers(list(text, "")), "700 333", "{text}");
    }
}

#[test]
fn two_readings_are_both_named_and_a_column_can_be_chosen() {
    for (text, message, choice) in [
        ("before,after\n<B>,<A>\n<A>,<B>\n", "`before` or in `after`", "after"),
        ("rank,mine\n1,700\n2,333\n", "`rank` or in `mine`", "2"),
        ("number,id\n5,700\n9,333\n", "`number` or in `id`", "ID"),
        ("opening,games\n700,5\n333,9\n", "no column of `opening`, `games`", "opening"),
        ("1,700\n2,333\n", "no heading", "2"),
        ("<B>,<A>\n<A>,<B>\n", "`1` or in `2`", "2"),
        (
            r#"{"kept": [{"fen": "<A>"}, {"fen": "<B>"}], "dropped": [{"fen": "<B>"}]}"#,
            "`kept.fen` or in `dropped.fen`",
            "kept.fen",
        ),
        (
            r#"{"fen": "<B>", "rows": [{"fen": "<A>"}, {"fen": "<B>"}]}"#,
            "`fen` or in `rows.fen`",
            "rows.fen",
        ),
    ] {
        list(text, "").exits(1).says(message).says("--column");
        assert_eq!(numbers(list(text, &format!("--column {choice}"))), "700 333", "{text}");
    }
    assert_eq!(numbers(list("1,700\n2,333\n", "--column all")), "1 700 2 333");
    assert_eq!(column(&list("a,b\n1,700\n", "--column b/a").rows(), "id"), ["700/1"]);
    list("a,b\n1,700\n", "--column c").exits(1).says("it has `a`, `b`");
}

#[test]
fn no_row_is_lost_or_shifted() {
    for (text, message) in [
        ("id,note\n700,\"open\n333,x\n42,shut\"\n", "line 2: a quote"),
        ("name,games,start\nA,1,700\nB, Jr.,9,333\n", "line 3: the row has more cells"),
        ("RBQKNNBB\nNRQBKRBN\n", "line 1"),
        ("[{\"fen\": \"<A>\"},\n{\"fen\": null}]", "line 2: the row has no `fen`"),
    ] {
        list(text, "").exits(1).says(message);
    }
}

#[test]
fn large_values_are_refused_and_long_lines_of_small_ones_are_read() {
    let fens = Desk::new().ok("list --set dfrc --sample 20000 --format fen").out;
    let array = serde_json::json!(fens.lines().collect::<Vec<_>>()).to_string();
    assert_eq!(list(&array, "").exits(0).rows().len(), 20_000);
    list(&format!("[\"{}\"]", ",".repeat(2 << 20)), "")
        .exits(1)
        .says("longer than the limit of 1 MiB");
    list(&"{\"a\":".repeat(1000), "").exits(1).says("recursion limit");
    list(&format!("id,note\n1,ok\n2,\"{}", "a b\n".repeat(1 << 20)), "")
        .exits(1)
        .says("line 3: a quote");
}

#[test]
fn a_large_book_is_the_same_match_as_its_starts_in_a_list() {
    let desk = Desk::new();
    let flags = "--engine FAKE --nodes 1k --max-moves 1 --pairs 2 --seed 4";
    desk.ok("list --set dfrc --sample 60000 --seed 4 -o book-960.epd");
    desk.write("twice.epd", desk.read("book-960.epd").repeat(2));
    desk.ok(&format!("match --set dfrc --sample 60000 {flags}"));
    desk.ok(&format!("match --from twice.epd {flags}"))
        .says("60,000 repeated positions")
        .says("already finished");
}

#[test]
fn a_row_that_begins_with_a_hash_is_never_dropped_silently() {
    let desk = Desk::new();
    desk.write("rows.csv", "round,start\n#N/A,518\n#2,12\n3,700\n4,701\n");
    let listed = desk.ok("list --from rows.csv --format json").says("1 row marked as a comment");
    assert_eq!(column(&listed.rows(), "id"), ["518", "700", "701"]);
    desk.write("list.txt", "518\n# twelve\n#REF!\n700\n");
    desk.run("list --from list.txt").exits(1).says("line 3: `#REF!` is no start");
}
