//! What a handout says of one start.

use serde::Serialize;
use shakmaty::{CastlingSide, Chess, Color, Position};

use crate::formats::diagram;
use crate::start::{BackRank, Castling, Start};
use crate::text::excerpt;

#[derive(Serialize)]
pub(super) struct Card {
    /// `None` if it has nothing shorter than its FEN.
    name: Option<String>,
    /// The back ranks that it begins from, with their numbers.
    ranks: Vec<String>,
    turn: &'static str,
    /// Markup, which holds no text of the user's.
    diagram: String,
    fen: String,
    opening: Option<OpeningCard>,
    pub castling: Vec<CastlingRow>,
}

#[derive(Serialize)]
struct OpeningCard {
    fen: String,
    moves: String,
}

/// One side's castling, each move as `e1→g1`.
#[derive(Serialize)]
pub(super) struct CastlingRow {
    side: &'static str,
    notation: &'static str,
    king: String,
    rook: String,
}

fn side_name(side: Color) -> &'static str {
    side.fold_wb("White", "Black")
}

impl Card {
    pub(super) fn new(start: &Start, letters: Castling) -> Card {
        let first = start.with_moves().0;
        let name_of =
            |start: &Start| Some(start.id()).filter(|id| *id != start.fen(Castling::Xfen));
        Card {
            name: name_of(start).or_else(|| name_of(first)).map(|name| excerpt(&name)),
            ranks: ranks(first),
            turn: side_name(start.turn()),
            diagram: diagram::in_page(start),
            fen: start.fen(letters),
            opening: start.opening().map(|opening| OpeningCard {
                fen: first.fen(letters),
                // A move's number stays on its line.
                moves: opening.in_san().replace(". ", ".\u{a0}"),
            }),
            castling: castling(&start.position()),
        }
    }
}

fn ranks(start: &Start) -> Vec<String> {
    let Some((white, black)) = start.ranks() else { return Vec::new() };
    let sides = [("White", white), ("Black", black)];
    let sides = if white == black { &[("Both sides", white)][..] } else { &sides };
    let describe = |&(side, rank): &(&str, BackRank)| match rank.number() {
        Some(number) => format!("{side}: {rank} ({number})"),
        None => format!("{side}: {rank}"),
    };
    sides.iter().map(describe).collect()
}

fn castling(position: &Chess) -> Vec<CastlingRow> {
    let row = |(side, wing): (Color, CastlingSide)| {
        let step =
            |from, to| if from == to { format!("stays {to}") } else { format!("{from}→{to}") };
        Some(CastlingRow {
            side: side_name(side),
            notation: if wing.is_king_side() { "O-O" } else { "O-O-O" },
            rook: step(position.castles().rook(side, wing)?, wing.rook_to(side)),
            king: step(position.board().king_of(side)?, wing.king_to(side)),
        })
    };
    itertools::iproduct!(Color::ALL, CastlingSide::ALL).filter_map(row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(start: &str) -> Vec<String> {
        let rows = castling(&start.parse::<Start>().unwrap().position()).into_iter();
        rows.map(|row| format!("{} {} {} {}", row.side, row.notation, row.king, row.rook)).collect()
    }

    #[test]
    fn castling_is_shown_for_the_rights_that_there_are() {
        let expected = [
            "White O-O stays g1 h1→f1",
            "White O-O-O g1→c1 f1→d1",
            "Black O-O e8→g8 h8→f8",
            "Black O-O-O e8→c8 a8→d8",
        ];
        assert_eq!(rows("0/518"), expected);
        assert_eq!(rows("rr2k3/8/8/8/8/8/8/4K3 w b - 0 1"), ["Black O-O-O e8→c8 b8→d8"]);
        assert_eq!(rows("518-"), [""; 0]);
    }
}
