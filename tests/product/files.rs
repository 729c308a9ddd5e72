//! Reading files as people save them, and writing files that other tools read.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};

use crate::support::{Desk, Outcome, column, peer};

const BOOK: &str = "\
bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - id \"Réti; \\\"old\\\"\";
1r1k1r2/5p2/8/8/8/8/3N4/R5KR b KQkq - 7 31
rnqbbknr/pppppppp/8/8/8/8/PPPPPPPP/RNKBBQNR w - - 0 1
";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn saved_again(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    vec![
        ("BOM and CRLF", format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes()),
        ("CR", text.replace('\n', "\r").into_bytes()),
        ("UTF-16 LE", utf16(&format!("\u{feff}{text}"), u16::to_le_bytes)),
        ("UTF-16 BE without BOM", utf16(text, u16::to_be_bytes)),
        ("Latin-1", text.chars().map(|letter| letter as u8).collect()),
        ("blank lines, no last newline", format!("\n  \n{}", text.trim_end()).into_bytes()),
        ("gzip", gzip(text.as_bytes())),
    ]
}

#[test]
fn every_format_reads_back_however_it_is_saved() {
    let desk = Desk::new();
    desk.write("book.epd", BOOK);
    let clean = desk.ok("list --from book.epd --format json").rows();
    assert_eq!(clean[0]["id"], "Réti; \"old\"");
    for format in ["fen", "epd", "pgn", "csv", "json", "jsonl"] {
        let text = desk.ok(&format!("list --from book.epd --format {format}")).out;
        let fields: &[&str] =
            if matches!(format, "fen" | "pgn") { &["fen"] } else { &["fen", "id"] };
        for (how, bytes) in saved_again(&text) {
            desk.write("again", bytes);
            let rows = desk.ok("list --from again --format json").rows();
            for field in fields {
                assert_eq!(column(&rows, field), column(&clean, field), "{format}, {how}");
            }
        }
    }
}

#[test]
fn packed_output_reads_back_also_from_standard_input() {
    let desk = Desk::new();
    let plain = desk.ok("list --set antisym --format epd").out;
    for name in ["book.epd.gz", "book.epd.zip"] {
        desk.ok(&format!("list --set antisym -o {name}"));
        let file = std::fs::File::open(desk.path(name)).unwrap();
        assert_eq!(Outcome::of(desk.command("list --from - --format epd").stdin(file)).out, plain);
    }
}

#[test]
fn a_csv_survives_a_spreadsheet() {
    let desk = Desk::new();
    let fen = desk.ok("list --start 5/12 --format fen").out;
    desk.write(
        "sheet.csv",
        format!(
            "sep=;\nMy starts;;;;\n;;;;\nID;White;Black;FEN;Error\n12-May;5;12;{};8,5\n;;;;\n",
            fen.trim()
        ),
    );
    assert_eq!(column(&desk.ok("list --from sheet.csv --format json").rows(), "id"), ["5/12"]);
}

#[test]
fn lists_and_games_give_starts() {
    let desk = Desk::new();
    desk.write("list.txt", "# round 1\n518, 0/959\nrnbkqbnr\n518\n");
    let listed = desk.ok("list --from list.txt --format json").says("left out 1 repeated position");
    assert_eq!(column(&listed.rows(), "id"), ["518", "0/959", "534"]);
    desk.write("games.pgn", "[Event \"?\"]\n\n1. e4 (1. d4) e5 {[%clk 0:03:00]} *\n");
    desk.ok("list --from games.pgn --format fen")
        .prints("rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2");
}

#[test]
fn a_bad_line_is_named_before_any_engine_starts() {
    let desk = Desk::new();
    let no_rook = "rkrnnbbq/pppppppp/8/8/8/8/PPPPPPPP/RKRNNBBQ w HEhe - 0 1";
    for (text, message) in [
        (
            format!("518\n\n{no_rook}\n"),
            "bad, line 3: illegal position: a castling letter names no rook",
        ),
        (format!("id,fen\na,518\n\nb,{no_rook}\n"), "bad, line 4: illegal position"),
        (
            format!("[\n{{\"fen\":\"518\"}},\n{{\"fen\":\"{no_rook}\"}}\n]"),
            "bad, line 3: illegal position",
        ),
        ("{\"fen\":\"518\"}\n{\"fen\":\n".into(), "bad, line 3: EOF"),
        (
            "[Event \"a\"]\n\n*\n\n[Event \"b\"]\n\n1. e5 *\n".into(),
            "bad, line 5: illegal move 1. e5",
        ),
        ("# nothing\n".into(), "bad: it holds no starts"),
    ] {
        desk.write("bad", text);
        desk.run("eval --from bad --engine FAKE,arg=log:log").exits(1).says(message);
    }
    assert_eq!(desk.logged("pid"), 0);
}

#[test]
fn files_past_the_limits_are_refused() {
    let desk = Desk::new();
    desk.write("long.gz", gzip(&vec![b'8'; 2 << 20]));
    desk.run("list --from long.gz")
        .exits(1)
        .says("line 1: the line is longer than the limit of 1 MiB");
    desk.write("bomb.gz", gzip(&vec![b'\n'; 1 << 20]).repeat(2000));
    desk.run("list --from bomb.gz").exits(1).says("20 million lines");
    desk.write("cut.gz", &gzip(BOOK.as_bytes())[..60]);
    desk.run("list --from cut.gz").exits(1).says("cut.gz");
}

#[test]
fn python_chess_reads_our_books() {
    let desk = Desk::new();
    desk.write("book.epd", BOOK);
    let ours = desk.ok("eval --from book.epd --nodes 2k --format json").rows();
    for castling in ["xfen", "shredder"] {
        for name in ["out-960.epd", "out-960.pgn"] {
            desk.ok(&format!("eval --from book.epd --nodes 2k --castling {castling} -o {name}"));
            assert_eq!(column(&peer(&desk, &["book", name]).rows(), "fen"), column(&ours, "fen"));
        }
    }
    let theirs = peer(&desk, &["book", "out-960.epd"]).rows();
    for (theirs_field, our_field) in [("id", "id"), ("acd", "depth"), ("acn", "nodes")] {
        assert_eq!(column(&theirs, theirs_field), column(&ours, our_field));
    }
    assert_eq!(theirs[1]["ce"], -ours[1]["cp"].as_i64().unwrap(), "Black is to move");
}

#[test]
fn foreign_text_stays_text() {
    let desk = Desk::new();
    desk.write("book.epd", "4k3/8/8/8/8/8/4P3/4K3 w - - id \"@SUM(1)\";\n");
    let eval = r#"eval --from book.epd --engine 'FAKE,arg=name:=cmd|"]\'"#;
    let csv = desk.ok(&format!("{eval} --format csv")).prints("\n'@SUM(1),").prints(",\"'=cmd|");
    desk.ok(&format!("{eval} --format pgn")).prints(r#"[Annotator "=cmd|\"]\\ at 150k nodes"]"#);
    desk.write("back.csv", csv.out);
    assert_eq!(desk.ok("list --from back.csv --format json").rows()[0]["id"], "@SUM(1)");
}

#[test]
fn a_book_that_needs_chess960_should_say_so_in_its_name() {
    let desk = Desk::new();
    desk.ok("list -o book.epd").says("OpenBench");
    desk.ok("list -o book-960.fen").says("only as .epd or .pgn");
    for line in [
        "list -o book-960.epd",
        "list -o fischer.epd",
        "list --set antisym -o book.epd",
        "list --set chess324 -o book.epd",
    ] {
        assert!(!desk.ok(line).err.contains("OpenBench"), "{line}");
    }
}

#[test]
fn a_failure_leaves_the_old_file() {
    let desk = Desk::new();
    desk.write("old.epd", "precious");
    desk.run("eval --engine FAKE,arg=fault:stillborn -o old.epd").exits(1);
    assert_eq!(desk.read("old.epd"), "precious");
    desk.run("eval --engine FAKE,arg=log:log -o nowhere/new.epd")
        .exits(1)
        .says("cannot write nowhere/new.epd");
    assert_eq!(desk.logged("pid"), 0);
    desk.run("list --format epd -o store.db").exits(2).says("is a database");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    Desk::new().run("list --format epd -o /dev/full").exits(1).says("No space left");
}
