//! Pictures of a position.

use std::fmt::Write;

use shakmaty::{File, Position, Rank, Role, Square};

use crate::start::{Castling, Start};

/// The six pieces on a square of 40 units, each under its name. `currentColor` draws their details.
pub(crate) const PIECES: &str = include_str!("pieces.svg");
const SQUARE: u32 = 40;
const MARGIN: u32 = 16;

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
    let (board, size) = (8 * SQUARE, 8 * SQUARE + 2 * MARGIN);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"-{MARGIN} -{MARGIN} {size} {size}\" width=\"{size}\" height=\"{size}\" role=\"img\">\n\
         <title>{}</title>\n<defs>\n{PIECES}</defs>\n\
         <rect x=\"-{MARGIN}\" y=\"-{MARGIN}\" width=\"{size}\" height=\"{size}\" fill=\"#fff\"/>\n\
         <rect width=\"{board}\" height=\"{board}\" fill=\"#efe2c6\"/>\n\
         <g font-family=\"sans-serif\" font-size=\"11\" text-anchor=\"middle\" stroke-width=\"1.3\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n",
        start.fen(Castling::Xfen)
    );
    let position = start.position();
    for square in Square::ALL {
        let (x, y) = (u32::from(square.file()) * SQUARE, (7 - u32::from(square.rank())) * SQUARE);
        if square.is_dark() {
            let _ = writeln!(
                svg,
                r##"<rect x="{x}" y="{y}" width="{SQUARE}" height="{SQUARE}" fill="#b48c64"/>"##
            );
        }
        if let Some(piece) = position.board().piece_at(square) {
            let (fill, detail) = piece.color.fold_wb(("#fff", "#1b1b1b"), ("#2b2b2b", "#ddd"));
            let name = role_name(piece.role);
            let _ = writeln!(
                svg,
                r##"<use href="#{name}" x="{x}" y="{y}" fill="{fill}" color="{detail}" stroke="#1b1b1b"/>"##
            );
        }
        if square.rank() == Rank::First {
            let _ = writeln!(
                svg,
                r#"<text x="{}" y="{}">{}</text>"#,
                x + SQUARE / 2,
                board + 12,
                square.file()
            );
        }
        if square.file() == File::A {
            let _ = writeln!(
                svg,
                r#"<text x="-8" y="{}">{}</text>"#,
                y + SQUARE / 2 + 4,
                square.rank()
            );
        }
    }
    svg + "</g>\n</svg>\n"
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
