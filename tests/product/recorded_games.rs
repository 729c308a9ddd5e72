//! PGN as people, boards, servers and arbiters record it.

use serde_json::{Value, json};

use crate::support::{Desk, column};

fn fields(row: &Value, names: &str) -> Value {
    names.split(' ').map(|name| row[name].clone()).collect()
}

#[test]
fn the_listed_files_are_judged_rightly() {
    let desk = Desk::with_copy_of("cases/inputs");
    for (name, games) in [
        ("comment-among-tags", json!([["1-0", 1]])),
        ("tag-after-result", json!([["1-0", 2], ["0-1", 2]])),
        ("double-forfeit", json!([["0-0", 0]])),
        ("coordinate-moves", json!([["1-0", 4]])),
        ("promotion-without-equals", json!([["1-0", 1]])),
        ("null-move", json!([["1-0", 3]])),
        ("variant-wild-fr", json!([["1-0", 2]])),
    ] {
        let rows = desk.ok(&format!("judge {name}.pgn --format json")).rows();
        assert_eq!(
            rows.iter().map(|row| fields(row, "result ply")).collect::<Value>(),
            games,
            "{name}"
        );
    }
    desk.ok("judge null-move.pgn").says("null move 2... --");
    desk.ok("list --from null-move.pgn --format fen")
        .prints("2N5/PP2PPPP/R1BQKBNR w KQkq - 0 4")
        .says("null move");
    assert_eq!(
        fields(
            &desk.ok("judge double-forfeit.pgn --armageddon --format json").rows()[0],
            "white_points black_points"
        ),
        json!([0.0, 0.0])
    );
}

#[test]
fn an_arbiters_results_score_as_written_and_survive_rescoring() {
    let desk = Desk::with_copy_of("cases/inputs");
    desk.ok("judge arbiter-results.pgn --armageddon -o again.pgn").says("0 results changed");
    for name in ["arbiter-results.pgn", "again.pgn"] {
        let judged = desk.ok(&format!("judge {name} --armageddon --rules extreme --format json"));
        assert_eq!(column(&judged.rows(), "result"), ["1-0", "+/-", "1/2-0", "1/2-1/2"]);
        assert!(!judged.err.contains("BYE"));
        let players = desk.ok(&format!("results {name} --by player --format json")).rows();
        let scores =
            players.iter().map(|row| fields(row, "player points draws")).take(4).collect::<Value>();
        assert_eq!(
            (scores, players.len()),
            (json!([["A", 1.0, 0], ["C", 1.0, 0], ["E", 0.5, 1], ["G", 0.5, 0]]), 7)
        );
    }
}

#[test]
fn the_tables_decide_a_game_that_a_server_ended_too_soon() {
    let desk = Desk::with_copy_of("cases/inputs");
    let judge = |name: &str, flags: &str| {
        fields(&desk.ok(&format!("judge {name} {flags} --format json")).rows()[0], "result reason")
    };
    let name = "server-stops-at-lone-bishop.pgn";
    assert_eq!(judge(name, "--rules extreme --armageddon"), json!(["1-0", "tablebase"]));
    assert_eq!(judge(name, ""), json!(["1/2-1/2", "insufficient-material"]));
    desk.ok(&format!("judge {name} --rules extreme")).prints("the endgame tables decide it");
    // The king takes the knight next.
    desk.write("lost.pgn", "[FEN \"7k/7p/8/6N1/8/8/8/K7 w - - 0 1\"]\n\n1. Nxh7 1/2-1/2\n");
    assert_eq!(judge("lost.pgn", "--rules extreme"), json!(["1/2-1/2", "tablebase"]));
}

#[test]
fn a_result_is_trusted_only_on_request() {
    let desk = Desk::new();
    desk.write("board.pgn", "[Result \"0-1\"]\n\n1. e4 e5 2. Ke4 Ke5 0-1\n");
    desk.run("judge board.pgn").exits(1).says("--trust-result");
    let row = desk
        .ok("judge board.pgn --trust-result --format json")
        .says("illegal move 2. Ke4")
        .rows()
        .remove(0);
    assert_eq!(fields(&row, "result ply"), json!(["0-1", 2]));
    desk.write("board.pgn", "[FEN \"8/8 w\"]\n\n1. e4 0-1\n");
    desk.run("judge board.pgn --trust-result").exits(1).says("is no FEN");
}

#[test]
fn results_that_disagree_or_cannot_be_read_are_not_passed_over() {
    let desk = Desk::new();
    desk.write("games.pgn", "[Result \"1-0\"]\n\n1. e4 0-1\n\n[Result \"won\"]\n\n1. e4 1-0\n");
    desk.run("judge games.pgn")
        .exits(1)
        .says("game 1: the moves end with 0-1")
        .says("game 2: `won` cannot be read");
}
