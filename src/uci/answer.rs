//! Lines that we send to a GUI, each without its line break.

use itertools::Itertools;
use shakmaty::uci::UciMove;

use crate::score::{ForMover, Score};
use crate::text::one_line;

pub(crate) const UCI_OK: &str = "uciok";
pub(crate) const READY_OK: &str = "readyok";

pub(crate) fn identity(name: &str, author: &str) -> String {
    format!("id name {name}\nid author {author}")
}

/// `kind` is the rest of the declaration, such as `check default false`.
pub(crate) fn option(name: &str, kind: &str) -> String {
    format!("option name {name} type {}", one_line(kind))
}

pub(crate) fn remark(text: &str) -> String {
    format!("info string {}", one_line(text))
}

/// With no move to give, engines answer `(none)`.
pub(crate) fn best_move(best: Option<UciMove>, ponder: Option<UciMove>) -> String {
    let ponder = ponder.map(|ponder| format!(" ponder {ponder}")).unwrap_or_default();
    best.map_or("bestmove (none)".into(), |best| format!("bestmove {best}{ponder}"))
}

fn score_field(ForMover(score): ForMover<Score>) -> String {
    match score {
        Score::Cp(cp) => format!("score cp {cp}"),
        Score::Mate(moves) => format!("score mate {moves}"),
    }
}

/// An `info` line for line `number` of our own analysis.
pub(crate) fn info(
    number: usize,
    depth: usize,
    score: ForMover<Score>,
    milliseconds: u128,
    pv: &[UciMove],
) -> String {
    let pv = if pv.is_empty() { String::new() } else { format!(" pv {}", pv.iter().format(" ")) };
    format!("info depth {depth} multipv {number} {} time {milliseconds}{pv}", score_field(score))
}

/// An engine's `info` line with only `plies` of its moves, and with another score if one is given.
pub(crate) fn amended(line: &str, plies: usize, score: Option<ForMover<Score>>) -> String {
    let mut words = line.split_ascii_whitespace().peekable();
    let mut kept: Vec<String> = Vec::new();
    while let Some(word) = words.next() {
        match (word, score) {
            ("score", Some(score)) => kept.push(score_field(score)),
            ("cp" | "mate" | "wdl" | "lowerbound" | "upperbound", Some(_)) => {
                while words.next_if(|word| word.parse::<i64>().is_ok()).is_some() {}
            }
            ("pv", _) => {
                let moves =
                    std::iter::from_fn(|| words.next_if(|word| word.parse::<UciMove>().is_ok()))
                        .collect_vec();
                kept.extend(
                    ["pv"].iter().chain(moves.iter().take(plies)).map(|&word| word.to_owned()),
                );
            }
            _ => kept.push(word.to_owned()),
        }
    }
    kept.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_score_replaces_the_bound_and_the_chances() {
        let line = "info depth 9 score cp 31 wdl 60 935 5 lowerbound nodes 50 pv e2e4 e7e5";
        assert_eq!(
            amended(line, 1, Some(ForMover(Score::Mate(2)))),
            "info depth 9 score mate 2 nodes 50 pv e2e4"
        );
        assert_eq!(amended(line, 2, None), line);
    }
}
