//! `judge`, and through it the referee.

use serde_json::{Value, json};

use crate::support::{Desk, column, peer};

fn game(fen: &str, moves: &str, result: &str) -> String {
    format!(
        "[White \"A\"]\n[Black \"B\"]\n[Result \"{result}\"]\n[FEN \"{fen}\"]\n\n{moves} {result}\n\n"
    )
}

fn verdict(pgn: &str, flags: &str) -> Value {
    let desk = Desk::new();
    desk.write("game.pgn", pgn);
    desk.ok(&format!("judge game.pgn --format json {flags}")).rows().remove(0)
}

const PAWN_ENDING: &str = "4k3/4P3/3K4/8/8/8/8/8 w - - 0 1";

#[test]
fn every_listed_case_ends_as_it_should() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../cases/endings.json")).unwrap();
    assert_eq!(cases.len(), 16);
    for case in cases {
        let text = |field: &str| case[field].as_str().unwrap();
        let judged =
            verdict(&game(text("fen"), text("moves"), "*"), &format!("--rules {}", text("rules")));
        assert_eq!(
            (&judged["result"], &judged["reason"]),
            (&case["result"], &case["reason"]),
            "{}",
            text("name")
        );
    }
}

#[test]
fn the_deliverer_wins_even_when_behind() {
    let pgn = game("8/8/8/8/8/p7/k2K4/8 b - - 0 1", "Ka1 Kc2 a2 Kc1", "*");
    assert_eq!(verdict(&pgn, "--rules extreme --stalemate deliverer")["result"], "1-0");
    Desk::new().run("judge - --stalemate deliverer").exits(2).says("--rules extreme");
}

#[test]
fn armageddon_keeps_the_result_on_the_board_beside_its_own() {
    for (moves, reason) in [("Ke6", "stalemate"), ("Kd5", "recorded")] {
        let judged = verdict(&game(PAWN_ENDING, moves, "1/2-1/2"), "--armageddon");
        assert_eq!(
            json!([judged["result"], judged["board_result"], judged["reason"], judged["changed"]]),
            json!(["0-1", "1/2-1/2", reason, true])
        );
    }
}

#[test]
fn a_game_goes_on_past_a_claimable_draw() {
    let dance = |times: usize, result: &str| {
        let judged = verdict(&format!("1. {}{result}", "Nf3 Nf6 Ng1 Ng8 ".repeat(times)), "");
        json!([judged["result"], judged["reason"], judged["ply"], judged["threefold_ply"]])
    };
    assert_eq!(dance(3, "1-0"), json!(["1-0", "recorded", 12, 8]));
    assert_eq!(dance(3, "*"), json!(["1/2-1/2", "repetition", 12, 8]));
    assert_eq!(dance(6, "1-0"), json!(["1/2-1/2", "repetition", 16, 8]));
}

#[test]
fn python_chess_agrees_on_random_games() {
    let desk = Desk::new();
    peer(&desk, &["random-games", "games.pgn", "120", "1"]);
    let (ours, theirs) = (
        desk.ok("judge games.pgn --format json").rows(),
        peer(&desk, &["endings", "games.pgn"]).rows(),
    );
    for field in ["result", "reason", "ply", "threefold_ply"] {
        assert_eq!(column(&ours, field), column(&theirs, field), "{field}");
    }
    assert!(
        ["checkmate", "repetition", "insufficient-material"]
            .iter()
            .all(|reason| ours.iter().any(|row| row["reason"] == *reason))
    );
}

#[test]
fn an_illegal_move_costs_only_its_game() {
    let desk = Desk::new();
    let sound = game(PAWN_ENDING, "Ke6", "*");
    desk.write("games.pgn", [sound.repeat(4000), game(PAWN_ENDING, "Kd7", "1-0"), sound].concat());
    let outcome = desk
        .run("judge games.pgn --format json")
        .exits(1)
        .says("line 28001: game 4001: illegal move 1. Kd7");
    let expected: Vec<String> = (1..=4000).chain([4002]).map(|number| number.to_string()).collect();
    assert_eq!(column(&outcome.rows(), "game"), expected);
    desk.run("judge games.pgn --format pgn").exits(1).prints("Kd7 1-0");
}

#[test]
fn rescored_games_keep_their_tags_and_comments() {
    let desk = Desk::new();
    desk.write(
        "game.pgn",
        format!(
            "[Annotator \"Say \\\"when\\\"\"]\n{}",
            game(PAWN_ENDING, "1. Ke6 $1 {no moves} (1. Kd5 Kxe7)", "1/2-1/2")
        ),
    );
    desk.ok("judge game.pgn --rules extreme -o game.pgn").says("1 result changed");
    let pgn = desk.read("game.pgn");
    for part in [
        r#"[Annotator "Say \"when\""]"#,
        "[Result \"1-0\"]",
        "[RecordedResult \"1/2-1/2\"]",
        "[Rules \"extreme\"]",
        "1. Ke6 $1 {no moves} (1. Kd5 Kxe7) 1-0\n",
    ] {
        assert!(pgn.contains(part), "no {part} in {pgn}");
    }
    desk.ok("judge game.pgn --rules extreme")
        .says("0 results changed")
        .prints("A       1       1      1     0      0");
}

#[test]
fn a_start_that_was_not_assigned_is_flagged() {
    let assigned = |set: &str| verdict("1. e4 *", set)["assigned"].clone();
    assert_eq!(
        [assigned("--set chess960"), assigned("--set antisym"), assigned("")],
        [json!(true), json!(false), json!(null)]
    );
}

#[test]
fn a_file_without_games_is_an_error() {
    let desk = Desk::new();
    desk.write("empty.pgn", "just words\n");
    desk.run("judge empty.pgn").exits(1).says("empty.pgn: it holds no games");
    desk.run("judge absent.pgn").exits(1).says("absent.pgn");
}
