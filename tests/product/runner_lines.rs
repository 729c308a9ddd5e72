//! Tests of `match` with the command lines of fastchess and cutechess-cli.
//!
//! `benches/runner_lines.py` plays the same lines in those runners, and compares the games.

use itertools::Itertools;

use crate::support::{Sandbox, assert_contains, movetexts, tag_values, tool_path};

const ENGINES: &str = "-engine cmd=FAKE name=A nodes=1000 -engine cmd=FAKE name=B nodes=3000 \
                       -each proto=uci tc=inf";

/// Returns a sandbox with the engines and the books that `cases/runner-lines.txt` names.
fn sandbox_for_real_lines() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["new", "old", "third"] {
        sandbox.install_program(tool_path("stockfish"), name);
    }
    let openings = "abcdefgh".chars().cartesian_product("abcdefgh".chars());
    let games = openings.map(|(white, black)| format!("1. {white}3 {black}6 *\n\n"));
    sandbox.write("book.pgn", games.collect::<String>());
    sandbox.run_ok("list --from book.pgn -o book.epd");
    sandbox.run_ok("list --set dfrc --sample 60 -o frc.epd");
    sandbox
}

#[test]
fn real_lines_play_their_games_and_print_a_command_for_the_same_match() {
    let sandbox = sandbox_for_real_lines();
    let cases =
        include_str!("../cases/runner-lines.txt").trim().split("\n\n").skip(1).collect_vec();
    assert_eq!(cases.len(), 15);
    for case in cases {
        let (heading, options) = case.split_once('\n').unwrap();
        let (runner, games) = heading.split(' ').next_tuple().unwrap();

        // The last `-each` keeps the test quick.
        let output =
            sandbox.run_ok(&format!("match {runner} {options} -each depth=1 --format json"));

        assert_eq!(output.json()["games"].to_string(), games, "{heading}");
        let printed = output.stderr.lines().nth(1).unwrap().trim().strip_prefix("fractal960 ");
        let again = sandbox.run_ok(printed.unwrap()).assert_stderr_has("already finished");
        assert_eq!(again.json(), output.json(), "{heading}");
    }
}

/// The results and the lengths are those that the two runners gave with this engine.
#[test]
fn adjudication_ends_each_game_where_the_runner_ends_it() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "b.epd",
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1\n\
         r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N2/PP1P1PPP/RNBQR1K1 w - - 1 9\n\
         r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N1P/PP1P1PP1/RNBQR1K1 b - - 0 9\n",
    );
    sandbox.write("b.pgn", "1. e4 e5 2. Ke2 Ke7 3. d3 *\n");
    let fens = "-openings file=b.epd format=epd -rounds 3";
    let one_sided = format!("{fens} -resign movecount=2 score=20");
    let two_sided = format!("{fens} -resign movecount=1 score=40 twosided=true");
    let streak = format!("{fens} -draw movenumber=12 movecount=3 score=110");
    let number = format!("{fens} -draw movenumber=12 movecount=1 score=999");
    let limit = "-openings file=b.pgn format=pgn -rounds 1 -maxmoves 6".to_owned();
    for (runner, options, expected) in [
        ("fastchess", &one_sided, "0-1 61, 1-0 36, 1-0 26, 1-0 26, 1-0 17, 1-0 17"),
        ("cutechess-cli", &one_sided, "0-1 61, 1-0 36, 1-0 26, 1-0 26, 1-0 17, 1-0 17"),
        ("fastchess", &two_sided, "0-1 9, 0-1 9, 1-0 18, 1-0 24, 0-1 10, 1-0 17"),
        ("cutechess-cli", &two_sided, "0-1 9, 0-1 9, 1-0 18, 1-0 24, 0-1 10, 1-0 17"),
        ("fastchess", &streak, "= 93, = 93, = 57, = 57, = 31, = 87"),
        ("fastchess", &number, "= 27, = 27, = 8, = 8, = 7, = 7"),
        ("cutechess-cli", &number, "= 27, = 27, = 26, = 26, = 24, = 24"),
        ("fastchess", &limit, "= 17, = 17"),
        ("cutechess-cli", &limit, "= 12, = 12"),
    ] {
        sandbox.run_ok(&format!("match {runner} {ENGINES} -games 2 -repeat {options} --pgn g.pgn"));

        let pgn = sandbox.read("g.pgn").replace("1/2-1/2", "=");
        let games = tag_values(&pgn, "Result").into_iter().zip(tag_values(&pgn, "PlyCount"));
        let actual = games.map(|(result, plies)| format!("{result} {plies}")).join(", ");
        assert_eq!(actual, expected, "{runner} {options}");
    }
}

/// Plays from a book of the starts 0, 1, 2, 1 and 4, and returns the start of each game.
fn starts_played(options: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("book.epd", "0\n1\n2\n1\n4\n");
    sandbox.run_ok(&format!(
        "match {ENGINES} -maxmoves 1 --pgn g.pgn -openings file=book.epd {options}"
    ));
    tag_values(&sandbox.read("g.pgn"), "Start").concat()
}

#[test]
fn openings_are_taken_as_the_runner_takes_them() {
    assert_eq!(starts_played("start=3 -rounds 4"), "22114400");
    assert_eq!(starts_played("-games 1 -rounds 6"), "012140");
    assert_eq!(starts_played("-rounds 2 -engine cmd=FAKE nodes=1"), "001100110011");
    // Workers share a seed, and take their parts of the shuffled book by `start`.
    let whole = starts_played("order=random -srand 3 -rounds 5");
    assert_eq!(starts_played("order=random start=3 -srand 3 -rounds 2"), whole[4..8]);
    assert_ne!(whole, starts_played("-srand 3 -rounds 5"));
}

#[test]
fn single_games_are_rated_and_tested_as_single_games() {
    let sandbox = Sandbox::new();
    let command = format!(
        "match {ENGINES} --set chess960 -games 1 -rounds 20 -resign movecount=1 score=50 \
         -sprt elo0=0 elo1=5 alpha=0.05 beta=0.05 --pgn g.pgn --format json"
    );

    let summary = sandbox.run_ok(&command).json();

    let pairing = &summary["pairings"][0];
    assert_eq!(pairing["rated_by"], "game");
    let rows = sandbox.json_rows("results g.pgn --by player --sprt 0,5");
    let row = rows.iter().find(|row| row["player"] == "A").unwrap();
    assert!(row["elo_error"].is_f64(), "{row}");
    assert_eq!([&row["elo_error"], &row["llr"]], [&pairing["elo_error"], &summary["sprt"]["llr"]]);
}

#[test]
fn equal_engines_that_swap_their_moves_stay_level_in_a_test_by_games() {
    let summary = Sandbox::new()
        .run_ok(
            "match --engine FAKE --engine FAKE --nodes 1k --start 0 --format json \
             --resign score=50,moves=1,twosided=false --sprt=-50,50,unit=game",
        )
        .json();

    assert_eq!(summary["pairings"][0]["draws"], 0);
    assert!(summary["sprt"]["llr"].as_f64().unwrap().abs() < 1e-6, "{summary}");
}

#[test]
fn pgnout_adds_to_a_file_and_writes_no_game_twice() {
    let sandbox = Sandbox::new();
    let earlier = "[Event \"Earlier\"]\n\n1. e4 1-0\n";
    sandbox.write("g.pgn", earlier);
    let command =
        format!("match {ENGINES} --set chess960 -maxmoves 2 -concurrency 2 -pgnout file=g.pgn");

    for (options, games) in
        [("-rounds 2", 5), ("-rounds 2", 5), ("-rounds 9", 19), ("-srand 1", 23)]
    {
        sandbox.run_ok(&format!("{command} {options}"));
        assert_eq!(movetexts(&sandbox.read("g.pgn")).len(), games, "{options}");
        assert!(sandbox.read("g.pgn").starts_with(earlier));
    }
    sandbox.assert_no_file("g.1.pgn");

    sandbox.run_ok(&format!("{command} append=false")).assert_stderr_has("kept as g.1.pgn");
    assert_eq!(movetexts(&sandbox.read("g.pgn")).len(), 4);
}

#[test]
fn the_user_is_told_how_a_line_was_read() {
    let sandbox = Sandbox::new();
    let line = format!("match {ENGINES} -rounds 2 -maxmoves 1 -ratinginterval 5 -event Test");

    let notes = sandbox.run_ok(&line).stderr;

    assert_contains(&notes, "a command line of fastchess. cutechess-cli counts games");
    assert_contains(&notes, "cannot change a result: -ratinginterval, -event");
    sandbox
        .run_ok(&format!("{line} -pgnout g.pgn"))
        .assert_stderr_has("cutechess-cli, since it has");
    sandbox.run(&format!("{line} -noswap")).assert_status(2).assert_stderr_has("-noswap cannot");
    sandbox.run("match --engine FAKE -rounds 2").assert_status(2).assert_stderr_has("--pairs");
}

#[test]
fn their_spellings_work_inside_our_flags_or_get_a_hint() {
    let sandbox = Sandbox::new();
    sandbox.run_ok(
        "match --engine cmd=FAKE name=A arg=log:log --engine cmd=FAKE,name=B --each st=0.02 proto=uci \
         --pairs 1 --draw movenumber=1 movecount=1 score=999",
    );
    assert_contains(&sandbox.engine_log(), "go movetime 20\n");

    for flags in ["--each timemargin=50", "--engine FAKE,timemargin=50"] {
        sandbox.run(&format!("match {flags}")).assert_status(2).assert_stderr_has("--time-margin");
    }
}
