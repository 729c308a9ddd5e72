//! Tests of reading files as people save them, and of writing files that other tools read.

use std::fs::File;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use fractal960::formats::{ReadOptions, StartFile};

use crate::support::{CommandOutput, Sandbox, assert_contains, column, python_chess};

const MEBIBYTE: usize = 1 << 20;

const BOOK: &str = "\
bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - id \"Réti; \\\"old\\\"\";
1r1k1r2/5p2/8/8/8/8/3N4/R5KR b KQkq - 7 31
rnqbbknr/pppppppp/8/8/8/8/PPPPPPPP/RNKBBQNR w - - 0 1
";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// Returns the text as various editors would save it, each time with a description.
fn saved_variants(text: &str) -> Vec<(&'static str, Vec<u8>)> {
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
    let sandbox = Sandbox::new();
    sandbox.write("book.epd", BOOK);
    let expected = sandbox.json_rows("list --from book.epd");
    assert_eq!(expected[0]["id"], "Réti; \"old\"");

    for format in ["fen", "epd", "pgn", "csv", "json", "jsonl"] {
        let text = sandbox.run_ok(&format!("list --from book.epd --format {format}")).stdout;
        let keeps_ids = !matches!(format, "fen" | "pgn");
        for (variant, bytes) in saved_variants(&text) {
            sandbox.write("again", bytes);
            let rows = sandbox.json_rows("list --from again");
            assert_eq!(column(&rows, "fen"), column(&expected, "fen"), "{format}, {variant}");
            if keeps_ids {
                assert_eq!(column(&rows, "id"), column(&expected, "id"), "{format}, {variant}");
            }
        }
    }
}

#[test]
fn packed_output_reads_back_also_from_standard_input() {
    let sandbox = Sandbox::new();
    let expected = sandbox.run_ok("list --set antisym --format epd").stdout;
    assert_eq!(expected.lines().count(), 72);
    for name in ["book.epd.gz", "book.epd.zip"] {
        sandbox.run_ok(&format!("list --set antisym -o {name}"));
        let file = File::open(sandbox.path(name)).unwrap();
        let output = CommandOutput::of(sandbox.command("list --from - --format epd").stdin(file));
        assert_eq!(output.assert_status(0).stdout, expected, "{name}");
    }
}

#[test]
fn a_csv_survives_a_spreadsheet() {
    let sandbox = Sandbox::new();
    let fen = sandbox.run_ok("list --start 5/12 --format fen").stdout;
    let fen = fen.trim();
    // The spreadsheet has added a title and empty rows, and has turned the id 5/12 into a date.
    let sheet = format!(
        "sep=;\n\
         My starts;;;;\n\
         ;;;;\n\
         ID;White;Black;FEN;Error\n\
         12-May;5;12;{fen};8,5\n\
         ;;;;\n"
    );
    sandbox.write("sheet.csv", sheet);

    let rows = sandbox.json_rows("list --from sheet.csv");

    assert_eq!(column(&rows, "id"), ["5/12"]);
}

#[test]
fn lists_and_games_give_starts() {
    let sandbox = Sandbox::new();
    sandbox.write("list.txt", "# round 1\n518, 0/959\nrnbkqbnr\n518\n");
    let output = sandbox
        .run_ok("list --from list.txt --format json")
        .assert_stderr_has("left out 1 repeated position");
    assert_eq!(column(&output.rows(), "id"), ["518", "0/959", "534"]);

    sandbox.write("games.pgn", "[Event \"?\"]\n\n1. e4 (1. d4) e5 {[%clk 0:03:00]} *\n");
    sandbox
        .run_ok("list --from games.pgn --format fen")
        .assert_stdout_has("rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2");
}

#[test]
fn a_bad_line_is_named_before_any_engine_starts() {
    let sandbox = Sandbox::new();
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
        sandbox.write("bad", text);
        sandbox
            .run("eval --from bad --engine FAKE,arg=log:log")
            .assert_status(1)
            .assert_stderr_has(message);
    }
    sandbox.assert_no_engine_started();
}

#[test]
fn files_past_the_limits_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("long.gz", gzip(&vec![b'8'; 2 * MEBIBYTE]));
    sandbox
        .run("list --from long.gz")
        .assert_status(1)
        .assert_stderr_has("line 1: the line is longer than the limit of 1 MiB");

    sandbox.write("bomb.gz", gzip(&vec![b'\n'; MEBIBYTE]).repeat(2000));
    sandbox.run("list --from bomb.gz").assert_status(1).assert_stderr_has("20 million lines");

    sandbox.write("cut.gz", &gzip(BOOK.as_bytes())[..60]);
    sandbox.run("list --from cut.gz").assert_status(1).assert_stderr_has("cut.gz");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs python-chess")]
fn python_chess_reads_our_books() {
    let sandbox = Sandbox::new();
    sandbox.write("book.epd", BOOK);
    let eval = "eval --from book.epd --nodes 2k";
    let ours = sandbox.json_rows(eval);

    for castling in ["xfen", "shredder"] {
        for name in ["out-960.epd", "out-960.pgn"] {
            sandbox.run_ok(&format!("{eval} --castling {castling} -o {name}"));
            let theirs = python_chess(&sandbox, &["book", name]).rows();
            assert_eq!(column(&theirs, "fen"), column(&ours, "fen"), "{name}, {castling}");
        }
    }

    let theirs = python_chess(&sandbox, &["book", "out-960.epd"]).rows();
    for (epd_opcode, our_field) in [("id", "id"), ("acd", "depth"), ("acn", "nodes")] {
        assert_eq!(column(&theirs, epd_opcode), column(&ours, our_field));
    }
    assert_eq!(theirs[1]["ce"], -ours[1]["cp"].as_i64().unwrap(), "Black is to move");
}

#[test]
fn names_that_look_like_formulas_or_markup_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.write("book.epd", "4k3/8/8/8/8/8/4P3/4K3 w - - id \"@SUM(1)\";\n");
    let eval = r#"eval --from book.epd --engine 'FAKE,arg=name:=cmd|"]\'"#;

    let csv = sandbox
        .run_ok(&format!("{eval} --format csv"))
        .assert_stdout_has("\n'@SUM(1),")
        .assert_stdout_has(",\"'=cmd|");
    sandbox
        .run_ok(&format!("{eval} --format pgn"))
        .assert_stdout_has(r#"[Annotator "=cmd|\"]\\ at 150k nodes"]"#);

    sandbox.write("back.csv", csv.stdout);
    assert_eq!(sandbox.json_rows("list --from back.csv")[0]["id"], "@SUM(1)");
}

#[test]
fn a_book_that_needs_chess960_should_say_so_in_its_name() {
    let sandbox = Sandbox::new();
    sandbox.run_ok("list -o book.epd").assert_stderr_has("OpenBench");
    sandbox.run_ok("list -o book-960.fen").assert_stderr_has("only as .epd or .pgn");
    sandbox.run_ok("list -o book-960.epd").assert_stderr_lacks("OpenBench");
    sandbox.run_ok("list -o fischer.epd").assert_stderr_lacks("OpenBench");
    sandbox.run_ok("list --set antisym -o book.epd").assert_stderr_lacks("OpenBench");
    sandbox.run_ok("list --set chess324 -o book.epd").assert_stderr_lacks("OpenBench");
}

#[test]
fn a_failure_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.write("old.epd", "precious");
    sandbox.run("eval --engine FAKE,arg=fault:stillborn -o old.epd").assert_status(1);
    assert_eq!(sandbox.read("old.epd"), "precious");

    sandbox
        .run("eval --engine FAKE,arg=log:log -o nowhere/new.epd")
        .assert_status(1)
        .assert_stderr_has("cannot write nowhere/new.epd");
    sandbox.assert_no_engine_started();

    sandbox
        .run("list --format epd -o store.db")
        .assert_status(2)
        .assert_stderr_has("is a database");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    Sandbox::new()
        .run("list --format epd -o /dev/full")
        .assert_status(1)
        .assert_stderr_has("No space left");
}

#[test]
fn en_passant_may_be_marked_in_any_way() {
    let sandbox = Sandbox::with_copy_of("cases/inputs");
    let game = sandbox.read("en-passant-suffix.pgn");
    for mark in ["e.p.", "e.p", "e. p.", "E.P.", " e.p.", "ep", "e.p.!"] {
        sandbox.write("game.pgn", game.replace("e.p.", mark));
        let rows = sandbox.json_rows("list --from game.pgn");
        assert_eq!(rows[0]["fen"], "rnbqkb1r/1pppp1pp/p4n2/8/8/8/PPPP1PPP/RNBQKBNR w KQkq - 0 4");
    }
}

#[test]
fn a_single_round_and_its_exact_beacon_read_back() {
    let sandbox = Sandbox::new();
    let schedule = |name: &str| {
        StartFile::read(sandbox.path(name), &ReadOptions::default()).unwrap().schedule.unwrap()
    };
    for name in ["s.epd", "s.pgn", "s.csv", "s.json", "s.jsonl"] {
        sandbox.run_ok(&format!("draw --round 1 --count 3 -o {name}"));
        assert_eq!(schedule(name).entries().len(), 3, "{name}");
        for beacon in [" 4 11 ", " =4;+11 "] {
            let name = format!("{}{name}", beacon.len());
            sandbox.run_ok(&format!("draw --round 1 --beacon '{beacon}' -o {name}"));
            assert_eq!(
                schedule(&name).entries()[0].beacon.as_ref().unwrap().text,
                beacon,
                "{name}"
            );
        }
    }
}

#[test]
fn first_moves_are_written_to_books_and_change_no_start() {
    let sandbox = Sandbox::new();
    let show = "show 0 --atlas --lines 3";
    let lines = sandbox.run_ok(&format!("{show} --format jsonl")).json()["lines"].clone();
    for name in ["a.pgn", "a.epd"] {
        sandbox.run_ok(&format!("{show} -o {name}"));
        for line in lines.as_array().unwrap() {
            assert_contains(&sandbox.read(name), &format!("{} ", line["san"].as_str().unwrap()));
        }
        assert_eq!(column(&sandbox.json_rows(&format!("list --from {name}")), "id"), ["0"]);
    }
}
