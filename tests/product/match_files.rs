//! Tests of the files that a match reads and writes: its log, its PGN and its exports.

use fractal960::Store;
use fractal960::formats::Output;
use fractal960::play::{MatchRecord, PgnFile, PgnStyle};
use fractal960::results::{GameFilter, GameResults};

use crate::support::{SHORT_MATCH, Sandbox, TWO_FAKE_ENGINES, assert_contains, tag_values};

fn load_match(sandbox: &Sandbox, id: i64) -> MatchRecord {
    let store = Store::open(sandbox.path("store.db")).unwrap();
    MatchRecord::load(&store, id).unwrap().unwrap()
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs gzip, zstd and bzip2")]
fn a_log_is_packed_as_its_name_says_and_can_be_added_to() {
    let sandbox = Sandbox::new();
    let command = "match --engine FAKE --nodes 1k --max-moves 3 --pairs 1 --fresh";

    for (name, tool) in [("uci.gz", "gzip"), ("uci.log.zst", "zstd"), ("uci.bz2", "bzip2")] {
        for runs in 1..=2 {
            sandbox.run_ok(&format!("{command} --log {name}"));
            let log = sandbox.run_tool(tool, &["-dc", name]).assert_status(0).stdout;
            assert_eq!(log.matches("< bestmove").count(), 12 * runs, "{name}");
        }
    }

    sandbox.run_ok(&format!("{command} --log -")).assert_stdout_has("< bestmove");
    sandbox.assert_no_file("-");
    sandbox.run(&format!("{command} --log uci.zip")).assert_status(1).assert_stderr_has(".gz");
    sandbox.assert_no_file("uci.zip");
    sandbox.write("plain.gz", "an earlier log\n");
    sandbox.run(&format!("{command} --log plain.gz")).assert_status(1);
    assert_eq!(sandbox.read("plain.gz"), "an earlier log\n");
}

#[test]
fn an_output_may_not_replace_a_file_that_all_engines_share() {
    let sandbox = Sandbox::new();
    sandbox.write("net.bin", "5");

    for engines in ["", "--engine FAKE"] {
        sandbox
            .run(&format!("match {engines} --each option.EvalFile=net.bin --depth 1 --log net.bin"))
            .assert_status(2)
            .assert_stderr_has("one of an engine's files");
    }

    assert_eq!(sandbox.read("net.bin"), "5");
}

#[test]
fn an_export_keeps_what_it_would_lose_and_nothing_else() {
    let sandbox = Sandbox::new();
    let command = "match --engine FAKE --nodes 1k --max-moves 3";
    sandbox.run_ok(&format!("{command} --pairs 1"));
    sandbox.run_ok(&format!("{command} --pairs 1 --start 7"));

    for format in ["pgn", "csv"] {
        sandbox.run_ok(&format!("games --match 1 -o games.{format}"));
    }
    sandbox.run_ok(&format!("{command} --pairs 2"));

    for format in ["pgn", "csv"] {
        sandbox.run_ok(&format!("games --match 1 -o games.{format}")).assert_stderr_lacks("kept");
        sandbox.assert_no_file(&format!("games.1.{format}"));
        let first_match = sandbox.read(&format!("games.{format}"));

        sandbox
            .run_ok(&format!("games --match 2 -o games.{format}"))
            .assert_stderr_has(&format!("is kept as games.1.{format}"));
        assert_eq!(sandbox.read(&format!("games.1.{format}")), first_match);
    }
    assert_eq!(tag_values(&sandbox.read("games.pgn"), "Start"), ["7", "7"]);
}

#[test]
fn a_pgn_file_stops_growing_at_a_damaged_game() {
    let sandbox = Sandbox::new();
    sandbox.run_ok(&format!("{SHORT_MATCH} --engine FAKE --pairs 1"));
    let record = load_match(&sandbox, 1);
    let mut game = record.games().next().unwrap().unwrap();
    let mut pgn = PgnFile::new(Output::File(sandbox.path("live.pgn")), PgnStyle::default());
    pgn.add(&game, &record).unwrap();

    let mut damaged = game.clone();
    damaged.plies.reverse();
    assert_contains(&pgn.add(&damaged, &record).unwrap_err().to_string(), "damaged");
    game.number = 2;
    pgn.add(&game, &record).unwrap();

    assert_eq!(tag_values(&sandbox.read("live.pgn"), "Round"), ["1.1", "1.2"]);
}

#[test]
fn matches_and_files_of_the_same_players_make_one_pairing() {
    let sandbox = Sandbox::new();
    // A loses every game in the second match, where it is the second player.
    let reversed = "--engine FAKE,name=B --engine FAKE,name=A,arg=fault:crash";
    sandbox.run_ok(&format!("match {TWO_FAKE_ENGINES} --nodes 1k --pairs 2 --max-moves 1"));
    sandbox.run_ok(&format!("{SHORT_MATCH} {reversed} --pairs 3"));
    let mut filter = GameFilter::default();
    filter.keep_players = true;
    let mut results = GameResults::new(filter);

    results.read_match(&load_match(&sandbox, 1)).unwrap();
    results.read_match(&load_match(&sandbox, 2)).unwrap();
    results.read_file(sandbox.path("games.pgn")).unwrap();

    let pairings = results.pairings().unwrap();
    assert_eq!(pairings.len(), 1);
    assert_eq!(pairings[0].player, "A");
    assert_eq!([pairings[0].wins, pairings[0].draws, pairings[0].losses], [0, 4, 12]);
    assert_eq!(pairings[0].pentanomial.0, [6, 0, 2, 0, 0]);
}
