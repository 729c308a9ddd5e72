//! The lines that `show` writes under a start's diagram.

use itertools::Itertools;
use shakmaty::{CastlingSide, Color, Square};

use crate::forecast::Model;
use crate::record::Row;
use crate::start::{BackRank, Castling, Start};
use crate::text::{pawns_or_estimate, side_name};

/// A line of best play is cut off after this many plies.
pub(crate) const MAX_LINE_PLIES: usize = 10;

/// A label and its text, which make one line under the diagram.
type Fact = (&'static str, String);

pub(crate) fn start_facts(start: &Start, castling: Castling) -> Vec<Fact> {
    let mut facts = Vec::new();
    if let Some((white, black)) = start.ranks() {
        facts.push(("Start", start.id()));
        facts.push(("White", describe_rank(white)));
        facts.push(("Black", describe_rank(black)));
    } else {
        facts.push(("To move", side_name(start.turn()).into()));
    }
    facts.extend(castling_facts(start));
    facts.push(("Pawns", describe_undefended_pawns(start)));
    facts.push(("FEN", start.fen(castling)));
    facts.push(("Analyse", start.lichess_url()));
    facts
}

/// Returns a line for each way in which a side may castle.
fn castling_facts(start: &Start) -> Vec<Fact> {
    let mut facts = Vec::new();
    for side in Color::ALL {
        for (wing, name) in [(CastlingSide::KingSide, "O-O"), (CastlingSide::QueenSide, "O-O-O")] {
            let Some(squares) = start.castling_squares(side, wing) else { continue };
            let label = if facts.is_empty() { "Castling" } else { "" };
            let [king, rook] = [squares.king, squares.rook].map(describe_step);
            facts.push((label, format!("{} {name:<6} king {king}, rook {rook}", side_name(side))));
        }
    }
    if facts.is_empty() {
        facts.push(("Castling", "neither side may castle".into()));
    }
    facts
}

fn describe_step([from, to]: [Square; 2]) -> String {
    if from == to { format!("stays on {to}") } else { format!("{from} to {to}") }
}

fn describe_undefended_pawns(start: &Start) -> String {
    let undefended = start.undefended_pawns();
    if undefended.is_empty() {
        return "all are defended".into();
    }
    format!("undefended on {}", undefended.into_iter().join(", "))
}

fn describe_rank(rank: BackRank) -> String {
    let number = match rank.number() {
        Some(number) => format!("number {number}"),
        None => "not a Chess960 rank".into(),
    };
    let symmetry = match rank.symmetry() {
        Some(symmetry) => format!("{symmetry} symmetry"),
        None => "no symmetry".into(),
    };
    let harmony = if rank.is_harmonious() { ", harmonious" } else { "" };
    format!("{rank}, {number}, {symmetry}{harmony}")
}

pub(crate) fn evaluation_facts(row: &Row, model: &Model) -> Vec<Fact> {
    let mut value = match row.evaluation.value() {
        Some(centipawns) => pawns_or_estimate(centipawns, row.evaluation.is_estimate()),
        None => row.evaluation.score().to_string(),
    };
    if let Some(error) = row.error {
        value += &format!(" ± {:.2}", error / 100.0);
    }
    if row.evaluation.value().is_some() {
        value += " pawns for White";
    }
    if row.evaluation.is_estimate() {
        value += ", estimated and not searched";
    }
    let players = model.players();
    let forecast = match row.forecast {
        Some(forecast) if model.is_armageddon() => {
            format!("{forecast} between {players}, if a draw wins for Black")
        }
        Some(forecast) => format!("{forecast} between {players}"),
        None => format!("none; the model for {players} does not reach this start"),
    };

    let mut facts = vec![("Value", value), ("Forecast", forecast)];
    if let Some(wdl) = row.evaluation.wdl() {
        let [white, draw, black] =
            [wdl.win, wdl.draw, wdl.loss].map(|thousandths| f64::from(thousandths) / 10.0);
        let chances =
            format!("White {white}%, draw {draw}%, Black {black}% by the engine's own estimate");
        facts.push(("Chances", chances));
    }
    let line = row.line_in_san(MAX_LINE_PLIES);
    if !line.is_empty() {
        facts.push(("Line", line));
    }
    facts
}
