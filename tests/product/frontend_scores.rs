//! Tests of the front end's `info` lines: what they say is proved, and that GUIs can show them.

use std::collections::BTreeSet;

use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, Position};

use crate::frontend::{STALEMATE_IN_ONE, SearchAnswer, search, start_frontend};
use crate::support::{Sandbox, assert_contains, assert_in_range, assert_lacks};

const PROVED_DEPTH: u32 = 250;
/// The bishop is of the wrong colour for a mate, and the stalemate is beyond the lookahead.
const WRONG_BISHOP: &str = "7k/8/8/7P/7P/3B4/4K3/8 w - - 0 1";
/// Kf7 stalemates. No table holds the position, so the other moves are left to the engine.
const ONE_PROVED_WIN: &str = "7k/7p/4K2P/8/p7/P7/8/8 w - - 0 1";
/// Only c2 saves the pawn. After any other move a lone bishop survives.
const ONE_SAFE_MOVE: &str = "8/8/8/7k/8/2p5/8/B6K b - - 0 1";
/// Black has several ways to win the pawn.
const TABLE_DRAW: &str = "8/8/8/4k3/8/4P3/8/K7 b - - 0 1";
/// Every move loses.
const TABLE_LOSS: &str = "8/8/4k3/8/8/8/8/R3K3 b - - 0 1";

/// An `info` line with a score and a PV.
#[derive(Debug, Clone)]
struct ShownLine {
    depth: u32,
    number: usize,
    score: String,
    first_move: String,
}

impl ShownLine {
    /// Returns `None` for other lines, and for a score that is only a bound.
    fn parse(text: &str) -> Option<ShownLine> {
        if text.starts_with("info string") || text.contains("bound") {
            return None;
        }
        let words: Vec<&str> = text.split(' ').collect();
        let after = |keyword: &str| Some(words.iter().position(|word| *word == keyword)? + 1);
        let score = after("score")?;
        Some(ShownLine {
            depth: words[after("depth")?].parse().unwrap(),
            number: after("multipv").map_or(1, |index| words[index].parse().unwrap()),
            score: words[score..score + 2].join(" "),
            first_move: words[after("pv")?].to_owned(),
        })
    }
}

/// Returns the lines that a strict GUI, such as En Croissant, ends up showing. It takes only a run
/// of lines that are numbered from 1 to `count`, share one depth, and are as deep as those before.
fn shown_lines(answer: &SearchAnswer, count: usize) -> Vec<ShownLine> {
    let mut shown: Vec<ShownLine> = Vec::new();
    let mut run: Vec<ShownLine> = Vec::new();
    for line in answer.0.iter().filter_map(|text| ShownLine::parse(text)) {
        if line.number != run.len() + 1 {
            continue;
        }
        let depth = line.depth;
        run.push(line);
        if run.len() == count {
            let is_deep_enough = shown.first().is_none_or(|earlier| earlier.depth <= depth);
            if is_deep_enough && run.iter().all(|line| line.depth == depth) {
                shown = run.clone();
            }
            run.clear();
        }
    }
    shown
}

fn legal_move_count(fen: &str) -> usize {
    let fen: Fen = fen.parse().unwrap();
    fen.into_position::<Chess>(CastlingMode::Standard).unwrap().legal_moves().len()
}

/// Returns the last `info string` of an answer, which is the one that python-chess keeps.
#[track_caller]
fn notice(answer: &SearchAnswer) -> &str {
    answer.0.iter().rev().find_map(|line| line.strip_prefix("info string ")).unwrap()
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs real engines")]
fn an_engines_score_is_said_to_be_under_the_standard_rules() {
    let sandbox = Sandbox::new();
    for (flags, rules_in_force) in
        [("--rules extreme", "extreme"), ("--armageddon", "standard, armageddon")]
    {
        let mut frontend = start_frontend(&sandbox, flags);

        let answer = search(&mut frontend, &format!("fen {WRONG_BISHOP}"), "depth 8");

        assert!(notice(&answer).starts_with("not proved: Stockfish"), "{}", answer.text());
        assert_contains(notice(&answer), "evaluates under the standard rules");
        assert_contains(notice(&answer), &format!("(rules: {rules_in_force})"));
        assert_eq!(shown_lines(&answer, 1)[0].depth, 8);
    }

    let mut fairy = start_frontend(&sandbox, "--engine fairy-stockfish --rules extreme");
    let answer = search(&mut fairy, "startpos", "depth 3");
    assert_contains(notice(&answer), "the standard rules, but with every stalemate a win");
}

#[test]
fn a_proved_score_has_its_own_depth_and_says_so() {
    let sandbox = Sandbox::new();
    let mut frontend = start_frontend(&sandbox, "--rules extreme");
    frontend.ask("setoption name UCI_ShowWDL value true\nisready", "readyok");
    for (fen, result, chances) in [
        (STALEMATE_IN_ONE, "wins", " wdl 1000 0 0 "),
        (ONE_PROVED_WIN, "wins", " wdl 1000 0 0 "),
        (TABLE_DRAW, "draws", " wdl 0 1000 0 "),
        (TABLE_LOSS, "loses", " wdl 0 0 1000 "),
    ] {
        let answer = search(&mut frontend, &format!("fen {fen}"), "depth 6");

        assert_eq!(notice(&answer), format!("proved: the best move {result} (rules: extreme)"));
        assert_eq!(shown_lines(&answer, 1)[0].depth, PROVED_DEPTH, "{fen}");
        assert_contains(answer.last_score_line(), chances);
    }
}

#[test]
fn no_depth_of_an_engine_passes_for_a_proof() {
    let sandbox = Sandbox::new();
    sandbox.write("answer", "info depth 250 score cp 0 pv e2e4\nbestmove e2e4\n");
    let mut frontend = start_frontend(&sandbox, "--rules extreme --engine FAKE,arg=script:answer");

    let answer = search(&mut frontend, "startpos", "depth 6");

    assert_in_range(shown_lines(&answer, 1)[0].depth, ..PROVED_DEPTH);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs real engines")]
fn a_strict_gui_gets_all_its_lines_in_every_kind_of_position() {
    let sandbox = Sandbox::new();
    for engine in ["stockfish", "ethereal", "fairy-stockfish"] {
        let mut frontend = start_frontend(&sandbox, &format!("--rules extreme --engine {engine}"));
        for fen in
            [STALEMATE_IN_ONE, ONE_PROVED_WIN, ONE_SAFE_MOVE, TABLE_DRAW, TABLE_LOSS, WRONG_BISHOP]
        {
            for multipv in [1, 2, 5, 30] {
                frontend
                    .ask(&format!("setoption name MultiPV value {multipv}\nisready"), "readyok");
                let count = legal_move_count(fen).min(multipv);

                let answer = search(&mut frontend, &format!("fen {fen}"), "depth 5");

                let case = format!("{engine}, {multipv} lines of {fen}:\n{}", answer.text());
                let shown = shown_lines(&answer, count);
                let moves: BTreeSet<&str> = shown.iter().map(|line| &*line.first_move).collect();
                assert_eq!(moves.len(), count, "{case}");
                assert!(moves.contains(answer.best_move()), "{case}");
            }
        }
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Stockfish")]
fn the_engines_lines_stand_between_proved_wins_and_proved_losses() {
    let sandbox = Sandbox::new();
    let mut frontend = start_frontend(&sandbox, "--rules extreme");
    frontend.ask("setoption name MultiPV value 3\nisready", "readyok");

    let answer = search(&mut frontend, &format!("fen {ONE_PROVED_WIN}"), "depth 6");
    let shown = shown_lines(&answer, 3);
    assert_eq!(answer.best_move(), "e6f7");
    assert_eq!(shown[0].first_move, "e6f7");
    assert_eq!(shown[0].score, "mate 1");
    // Only the first line is proved, so the set has the engine's depth.
    assert_eq!(shown[0].depth, 6);
    assert_contains(notice(&answer), "proved: e6f7 wins (rules: extreme); for the other moves");

    let answer = search(&mut frontend, &format!("fen {ONE_SAFE_MOVE}"), "depth 6");
    let shown = shown_lines(&answer, 3);
    assert_eq!(shown[0].first_move, "c3c2");
    // The bishop takes the pawn on the second ply.
    assert_eq!(shown[1].score, "cp -19998");
    assert!(notice(&answer).starts_with("not proved"), "{}", answer.text());
}

#[test]
fn a_proved_score_replaces_one_that_the_engine_sends_apart_from_its_line() {
    let sandbox = Sandbox::new();
    let script = "info depth 4\ninfo score cp 77\ninfo pv f6g8\ninfo score cp 77\nbestmove f6g8\n";
    sandbox.write("answer", script);
    let mut frontend = start_frontend(&sandbox, "--rules extreme --engine FAKE,arg=script:answer");

    // Ng8 repeats the position for the third time.
    let answer =
        search(&mut frontend, "startpos moves g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1", "depth 4");

    assert_eq!(shown_lines(&answer, 1)[0].score, "cp 0");
    assert_lacks(&answer.text(), "cp 77");
    assert_contains(notice(&answer), "it is certain only that f6g8 draws");
}

#[test]
fn a_match_records_which_scores_were_proved() {
    let sandbox = Sandbox::new();

    sandbox.run_ok(&format!(
        "match --engine extreme:stockfish --depth 3 --rules extreme --strict \
         --start '{STALEMATE_IN_ONE}' --pgn games.pgn"
    ));

    assert_contains(&sandbox.read("games.pgn"), "Ke6 {+M1/250");
}
