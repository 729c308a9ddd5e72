//! `uci` and `tablebase`. Tables of four men take too long to build here; the benchmarks check
//! those.

use std::fs;

use serde_json::json;

use crate::support::{Conversation, Desk, Outcome, PROGRAM, peer, tool};

const STALEMATE_IN_ONE: &str = "4k3/4P3/3K4/8/8/8/8/8 w - - 0 1";

fn engine(desk: &Desk, flags: &str) -> Conversation {
    let mut engine = Conversation::with(&mut desk.command(&format!("uci {flags}")));
    engine.ask("uci\nisready", "readyok");
    engine
}

/// The best move, and the last line before it that has a score.
fn search(engine: &mut Conversation, position: &str, go: &str) -> (String, String) {
    let answer = engine.ask(&format!("position {position}\ngo {go}"), "bestmove");
    let best = answer.last().unwrap().split(' ').nth(1).unwrap().to_owned();
    (best, answer.into_iter().rfind(|line| line.contains(" score ")).unwrap_or_default())
}

#[test]
fn under_standard_rules_it_changes_nothing() {
    let desk = Desk::new();
    let transcript = |mut engine: Conversation| {
        engine.ask(
            "uci\nsetoption name UCI_Chess960 value true\nsetoption name MultiPV value 2\nisready",
            "readyok",
        );
        let positions = [
            "startpos moves e2e4 e7e5".to_owned(),
            format!("fen {STALEMATE_IN_ONE}"),
            "fen 4k3/8/8/8/8/8/8/5K1R w H - 0 1 moves f1h1".into(),
        ];
        let lines = positions.iter().flat_map(|position| {
            engine.ask(&format!("position {position}\ngo depth 7"), "bestmove")
        });
        let is_timing = |word: &str| word == "nps" || word == "time";
        let untimed = |line: String| {
            line.split(' ')
                .collect::<Vec<_>>()
                .windows(2)
                .filter(|pair| !is_timing(pair[0]))
                .map(|pair| pair[1].to_owned())
                .collect::<Vec<_>>()
        };
        lines.map(untimed).collect::<Vec<_>>()
    };
    assert_eq!(
        transcript(Conversation::with(&mut desk.command(""))),
        transcript(Conversation::with(&mut desk.program(tool("stockfish"))))
    );
}

#[test]
fn it_offers_the_engines_options_and_its_own() {
    let greeting =
        Conversation::with(&mut Desk::new().command("uci --engine stockfish,option.Hash=32"))
            .ask("uci", "uciok")
            .join("\n");
    for option in [
        "Hash type spin default 32 ",
        "Rules type combo default standard var standard var extreme",
        "Armageddon type check",
        "Stalemate type combo",
    ] {
        assert!(greeting.contains(&format!("option name {option}")), "{greeting}");
    }
    Desk::new().run("").exits(2).says("Usage");
}

#[test]
fn it_plays_the_stalemate_and_reports_a_win() {
    let desk = Desk::new();
    let mut engine = engine(&desk, "");
    engine.ask("setoption name Rules value extreme\nisready", "readyok");
    let (best, info) = search(&mut engine, &format!("fen {STALEMATE_IN_ONE}"), "movetime 500");
    assert!(best == "d6e6" && info.contains("score mate 1"), "{info}");
    let (best, info) =
        search(&mut engine, &format!("fen {STALEMATE_IN_ONE}"), "depth 5 searchmoves d6d5 d6c6");
    assert!(["d6d5", "d6c6"].contains(&best.as_str()) && info.contains("score cp 0"), "{info}");
    let lines = engine.ask("setoption name MultiPV value 3\ngo depth 5", "bestmove");
    assert_eq!(lines.iter().filter(|line| line.contains(" multipv ")).count(), 3);
}

#[test]
fn it_looks_ahead_for_wins_and_keeps_the_engine_from_losses() {
    let desk = Desk::new();
    let mut engine = engine(&desk, "--rules extreme");
    // Kf7 leaves Black without a move.
    let (best, info) = search(&mut engine, "fen 7k/7p/4K2P/8/p7/P7/8/8 w - - 0 1", "nodes 5000");
    assert!(best == "e6f7" && info.contains("score mate 1"), "{info}");
    // Taking the pawn leaves a bishop that survives.
    let (best, info) = search(&mut engine, "fen 8/8/8/7k/8/2p5/8/B6K w - - 0 1", "nodes 5000");
    assert!(best == "a1c3" && info.contains("score mate 4"), "{info}");

    // Only a move of the pawn keeps it from the bishop, and the engine is told so.
    let mut engine = self::engine(&desk, "--rules extreme --engine FAKE,arg=log:log");
    assert_eq!(search(&mut engine, "fen 8/8/8/7k/8/2p5/8/B6K b - - 0 1", "nodes 2000").0, "c3c2");
    assert!(desk.read("log").contains("go nodes 2000 searchmoves c3c2\n"));
}

#[test]
fn under_armageddon_black_takes_a_draw_and_white_does_not() {
    let desk = Desk::new();
    let mut engine = engine(&desk, "--armageddon");
    let (best, info) =
        search(&mut engine, "startpos moves g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1", "depth 4");
    assert!(best == "f6g8" && info.contains("score mate 1"), "{info}");
    // White is lost on the board, so Stockfish alone would repeat.
    let repeating = "fen 1q4k1/8/8/8/8/8/8/K7 b - - 0 1 moves g8h8 a1a2 h8g8 a2a1 g8h8 a1a2 h8g8";
    assert_eq!(search(&mut engine, repeating, "depth 4").0, "a2a3");
    assert_eq!(search(&mut self::engine(&desk, ""), repeating, "depth 4").0, "a2a1");
}

#[test]
fn it_answers_during_a_search_and_waits_for_stop() {
    let desk = Desk::new();
    for position in ["startpos".to_owned(), format!("fen {STALEMATE_IN_ONE}")] {
        let mut engine = engine(&desk, "--rules extreme");
        for (go, end) in [
            ("infinite", "stop"),
            ("ponder depth 3", "ponderhit"),
            ("ponder wtime 100 btime 100", "stop"),
        ] {
            let mut meanwhile = engine.ask(&format!("position {position}\ngo {go}"), "info depth");
            meanwhile.extend(engine.ask("isready", "readyok"));
            assert!(!meanwhile.iter().any(|line| line.starts_with("bestmove")), "{go}");
            engine.ask(end, "bestmove");
        }
    }
}

#[test]
fn commands_that_overtake_an_answer_reach_their_own_search() {
    let desk = Desk::new();
    let mut engine = engine(&desk, "--engine FAKE,arg=sleep:200");
    engine.ask("go infinite\nstop\ngo ponder depth 1\nponderhit\ngo infinite\nstop", "bestmove");
    engine.ask("", "bestmove");
    engine.ask("", "bestmove");
    assert_eq!(engine.ask("isready", "readyok"), ["readyok"]);
}

#[test]
fn a_lost_engine_is_replaced_with_its_options() {
    let desk = Desk::new();
    let mut engine = engine(&desk, "--engine FAKE,arg=fault:crash,arg=once:marker,arg=log:log");
    let answer =
        engine.ask("setoption name Hash value 64\nposition startpos\ngo nodes 100", "bestmove");
    assert!(
        answer[0].starts_with("info string the engine failed")
            && answer.iter().any(|line| line.contains("score cp")),
        "{answer:?}"
    );
    assert_eq!(desk.logged("setoption name Hash value 64"), 2);
    for hopeless in ["FAKE,arg=fault:crash", "FAKE,arg=fault:illegal", "./absent"] {
        assert_eq!(
            search(
                &mut self::engine(&desk, &format!("--engine {hopeless}")),
                "fen 7k/8/8/8/8/8/r7/7K w - - 0 1",
                "depth 1"
            )
            .0,
            "h1g1"
        );
    }
}

#[test]
fn bad_input_gets_an_info_string() {
    let desk = Desk::new();
    let mut engine = engine(&desk, "");
    for (line, complaint) in [
        ("position fen 8/8/8/8/8/8/8/8 w - - 0 1", "the board is empty"),
        ("position startpos moves e2e5", "`e2e5` is illegal"),
        ("setoption name Rules value wild", "standard or extreme"),
        ("setoption name Hash value -1", "whole number"),
        ("setoption name Engine value ./absent", "cannot find"),
        ("xyzzy", "unknown command"),
    ] {
        assert!(engine.ask(line, "info string").concat().contains(complaint), "{line}");
    }
    assert_eq!(engine.ask("go depth 1", "bestmove").last().unwrap(), "bestmove 0000");
    assert_eq!(search(&mut engine, "fen 7k/8/6K1/8/8/8/8/R7 w - - 0 1", "depth 2").0, "a1a8");
}

#[test]
fn fairy_stockfish_is_taught_that_stalemate_wins() {
    let desk = Desk::new();
    // With this many men the front end sees only three plies, and the stalemate takes longer.
    let position = "fen k7/Pp3p1p/1P6/8/8/8/5P1P/K7 w - - 0 1";
    let score = |rules: &str| {
        search(
            &mut engine(&desk, &format!("--engine fairy-stockfish --rules {rules}")),
            position,
            "depth 12",
        )
        .1
    };
    assert!(
        score("extreme").contains("score mate") && score("extreme").contains("seldepth"),
        "{}",
        score("extreme")
    );
    assert!(!score("standard").contains("score mate"));
}

#[test]
fn python_chess_plays_a_timed_game_without_a_warning() {
    let desk = Desk::new();
    let outcome =
        peer(&desk, &["timed-game", "rkr5/pppp4/8/8/8/8/PPPP4/RKR5 w CAca - 0 1", PROGRAM]);
    assert_eq!((outcome.rows()[0]["plies"].as_u64(), outcome.err.as_str()), (Some(24), ""));
}

#[test]
fn a_match_can_put_it_before_either_engine() {
    let desk = Desk::new();
    let line = format!(
        "match --engine extreme:stockfish --engine stockfish --nodes 2k --rules extreme --start '{STALEMATE_IN_ONE}' --format json"
    );
    let summary = desk.ok(&line).json();
    assert!(summary["standings"][0]["player"].as_str().unwrap().starts_with("fractal960"));
    assert_eq!(
        json!([
            summary["standings"][0]["wins"],
            summary["endings"]["stalemate"].as_u64() >= Some(1)
        ]),
        json!([1, true])
    );
}

#[test]
fn probe_gives_the_result_and_rebuilds_a_damaged_table() {
    let desk = Desk::new();
    let probe = |fen: &str| {
        Outcome::of(
            desk.command(&format!("tablebase probe '{fen}' --format json"))
                .env("FRACTAL960_TABLES", "tables"),
        )
        .exits(0)
    };
    let trapped = "8/8/8/8/8/4k3/8/K6N b - - 0 1";
    let verdict = probe(trapped).says("Building 1 endgame table").json();
    assert_eq!(json!([verdict["result"], verdict["best_moves"]]), json!(["1/2-1/2", ["Kf3"]]));
    let late = probe(&trapped.replace("0 1", "2 9"));
    assert_eq!((&late.json()["result"], late.err.as_str()), (&json!("1-0"), ""));

    let path = desk.path("tables/extreme/KNvK.f960tb");
    let sound = fs::read(&path).unwrap();
    let flipped = |at: usize| [&sound[..at], &[!sound[at]], &sound[at + 1..]].concat();
    for damaged in [flipped(6), flipped(sound.len() / 2), sound[..100].to_vec()] {
        fs::write(&path, damaged).unwrap();
        assert_eq!(probe(trapped).says("Building 1 endgame table").json(), verdict);
    }
    desk.run("tablebase probe 'rnbqkbnr/8/8/8/8/8/8/4K3 w - -'").exits(2).says("up to 4 men");
}
