//! Pictures of a position.

use std::fmt::Write;

use shakmaty::{Bitboard, File, Position, Rank, Role, Square};

use crate::start::{Castling, Start};

/// The six pieces on a square of 40 units, each under its name. `currentColor` draws their details.
const PIECES: &str = include_str!("pieces.svg");
const SQUARE: u32 = 40;
/// The board, and a margin for its coordinates.
const VIEW: &str = "-16 -16 352 352";

impl Start {
    /// The board in letters, White at the bottom.
    pub fn diagram(&self) -> String {
        let position = self.position();
        let mut lines = vec!["  +-----------------+".to_owned()];
        for rank in Rank::ALL.into_iter().rev() {
            let letter = |file| {
                position
                    .board()
                    .piece_at(Square::from_coords(file, rank))
                    .map_or('.', shakmaty::Piece::char)
            };
            lines.push(format!("{rank} | {} |", itertools::join(File::ALL.map(letter), " ")));
        }
        lines.extend([lines[0].clone(), "    a b c d e f g h".to_owned()]);
        lines.join("\n")
    }
}

/// A self-contained SVG image.
pub(crate) fn svg(start: &Start) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{VIEW}\" width=\"352\" height=\"352\" role=\"img\">\n\
         <title>{}</title>\n<defs>\n{PIECES}</defs>\n{}{}</svg>\n",
        start.fen(Castling::Xfen),
        empty_board(),
        men(start)
    )
}

/// What the diagrams of a page share: the pieces, and the `empty-board`.
pub(crate) fn definitions() -> String {
    format!("{PIECES}{}", empty_board())
}

/// A diagram for a page that has the [`definitions`].
pub(crate) fn in_page(start: &Start) -> String {
    format!(
        "<svg class=\"board\" viewBox=\"{VIEW}\" role=\"img\" aria-label=\"{}\"><use href=\"#empty-board\"/>{}</svg>",
        start.fen(Castling::Xfen),
        men(start)
    )
}

fn corner(square: Square) -> (u32, u32) {
    (u32::from(square.file()) * SQUARE, (7 - u32::from(square.rank())) * SQUARE)
}

/// The squares and their coordinates.
fn empty_board() -> String {
    let dark = Bitboard::DARK_SQUARES.into_iter().map(corner);
    let dark: String =
        dark.map(|(x, y)| format!("M{x} {y}h{SQUARE}v{SQUARE}h-{SQUARE}z")).collect();
    let mut svg = format!(
        "<g id=\"empty-board\" font-family=\"sans-serif\" font-size=\"14\" text-anchor=\"middle\">\n\
         <rect x=\"-16\" y=\"-16\" width=\"352\" height=\"352\" fill=\"#fff\"/>\n\
         <rect width=\"320\" height=\"320\" fill=\"#efe2c6\"/>\n<path d=\"{dark}\" fill=\"#b48c64\"/>\n"
    );
    for (file, rank) in File::ALL.into_iter().zip(Rank::ALL) {
        let (x, y) = corner(Square::from_coords(file, rank));
        let (x, y) = (x + SQUARE / 2, y + SQUARE / 2 + 5);
        let _ = writeln!(
            svg,
            r#"<text x="{x}" y="333">{file}</text><text x="-8" y="{y}">{rank}</text>"#
        );
    }
    svg + "</g>\n"
}

fn men(start: &Start) -> String {
    let mut svg = String::from(
        r##"<g stroke="#1b1b1b" stroke-width="1.3" stroke-linejoin="round" stroke-linecap="round">"##,
    );
    for (square, piece) in start.position().board().iter() {
        let (fill, detail) = piece.color.fold_wb(("#fff", "#1b1b1b"), ("#2b2b2b", "#ddd"));
        let (name, (x, y)) = (role_name(piece.role), corner(square));
        let _ = writeln!(
            svg,
            r##"<use href="#{name}" x="{x}" y="{y}" fill="{fill}" color="{detail}"/>"##
        );
    }
    svg + "</g>\n"
}

pub(crate) fn role_name(role: Role) -> &'static str {
    match role {
        Role::Pawn => "pawn",
        Role::Knight => "knight",
        Role::Bishop => "bishop",
        Role::Rook => "rook",
        Role::Queen => "queen",
        Role::King => "king",
    }
}
