//! Reading and writing FEN, with X-FEN or Shredder castling letters.

use shakmaty::fen::Fen;
use shakmaty::{
    Bitboard, CastlingMode, Chess, Color, EnPassantMode, Position, PositionError,
    PositionErrorKinds, Setup, Square,
};

use super::{StartError, excerpt};

/// How a FEN names castling rights.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Castling {
    /// KQkq, and a file letter only for an inner rook
    #[default]
    Xfen,
    /// The rooks' files, as in HAha
    Shredder,
}

/// Stockfish refuses larger counters, and other engines overflow.
const MOST_HALFMOVES: u32 = 32_767;
const MOST_FULLMOVES: u32 = 100_000;

const ILLEGAL: [(PositionErrorKinds, &str); 9] = [
    (PositionErrorKinds::EMPTY_BOARD, "the board is empty"),
    (PositionErrorKinds::MISSING_KING, "a king is missing"),
    (PositionErrorKinds::TOO_MANY_KINGS, "a side has more than one king"),
    (PositionErrorKinds::PAWNS_ON_BACKRANK, "a pawn stands on a back rank"),
    (
        PositionErrorKinds::INVALID_CASTLING_RIGHTS,
        "a castling letter names no rook beside its king on the back rank",
    ),
    (PositionErrorKinds::INVALID_EP_SQUARE, "no pawn can just have passed the en passant square"),
    (PositionErrorKinds::OPPOSITE_CHECK, "the side that is not to move is in check"),
    (PositionErrorKinds::IMPOSSIBLE_CHECK, "no legal move can have given this check"),
    (PositionErrorKinds::TOO_MUCH_MATERIAL, "a side has more pieces than promotion allows"),
];

/// Reads a legal position. The move counters may be missing.
pub(crate) fn parse(text: &str) -> Result<Chess, StartError> {
    parse_forgiving(text, false)
}

/// Like [`parse`], for a position whose castling rights will be removed. Letters that name no rook
/// are passed over.
pub(crate) fn parse_any_rights(text: &str) -> Result<Chess, StartError> {
    parse_forgiving(text, true)
}

fn parse_forgiving(text: &str, any_rights: bool) -> Result<Chess, StartError> {
    let malformed = |cause: String| StartError::MalformedFen { text: excerpt(text), cause };
    let fen = Fen::from_ascii(text.trim().as_bytes()).map_err(|e| malformed(e.to_string()))?;
    if text
        .as_bytes()
        .rsplit(|byte| b" _".contains(byte))
        .filter(|field| !field.is_empty())
        .nth(2)
        .is_none()
    {
        return Err(malformed("the side to move or the castling rights are missing".into()));
    }
    let setup = fen.as_setup();
    if setup.pockets.is_some() || setup.remaining_checks.is_some() || setup.promoted.any() {
        return Err(malformed("it belongs to a chess variant".into()));
    }
    if setup.halfmoves > MOST_HALFMOVES {
        return Err(malformed(format!("the halfmove clock is above {MOST_HALFMOVES}")));
    }
    if setup.fullmoves.get() > MOST_FULLMOVES {
        return Err(malformed(format!("the move number is above {MOST_FULLMOVES}")));
    }
    // Bishops of one colour beside eight pawns arise in no game, but make a fine start. So their
    // colours are ignored in counting promotions, which also admits all that can follow from one.
    let usual_men = Color::ALL.into_iter().all(|color| {
        let men = setup.board.material_side(color);
        let pairs = [men.knight, men.bishop, men.rook].map(|count| count.saturating_sub(2));
        men.pawn + pairs.iter().sum::<u8>() + men.queen.saturating_sub(1) <= 8
    });
    let position = fen.into_position(CastlingMode::Chess960);
    let position = if any_rights {
        position.or_else(PositionError::ignore_invalid_castling_rights)
    } else {
        position
    };
    let position = if usual_men {
        position.or_else(PositionError::ignore_too_much_material)
    } else {
        position
    };
    position.map_err(|error: PositionError<Chess>| {
        let known = ILLEGAL.iter().find(|(kind, _)| error.kinds().contains(*kind));
        StartError::IllegalPosition(known.map_or("it cannot arise in a game", |(_, why)| why))
    })
}

/// Reads what [`write`] wrote. That may be any position which a program or a game has made, so it
/// is held to fewer rules than one that a person typed.
pub(crate) fn parse_own(text: &str) -> Result<Chess, StartError> {
    let position = text.parse::<Fen>().ok().and_then(|fen| lenient(fen.into_setup()));
    position.map_or_else(|| parse(text), Ok)
}

/// Two bishops of one colour count as a promotion, which a rank with eight pawns cannot have, and
/// a library user may have waived the check on checks.
pub(crate) fn lenient(setup: Setup) -> Option<Chess> {
    let position = setup.position(CastlingMode::Chess960);
    position
        .or_else(PositionError::ignore_too_much_material)
        .or_else(PositionError::ignore_impossible_check)
        .ok()
}

/// Writes all six fields, with an en passant square only where the capture is legal.
pub(crate) fn write(position: &Chess, castling: Castling) -> String {
    write_setup(position.to_setup(EnPassantMode::Legal), castling)
}

/// The same for the setup of a legal position.
pub(super) fn write_setup(setup: Setup, castling: Castling) -> String {
    let (mut fen, rights) = (String::with_capacity(80), setup.castling_rights);
    Fen::try_from_setup(setup).unwrap_or_else(|lossy| lossy.ignore()).append_to_string(&mut fen);
    if castling == Castling::Xfen || rights.is_empty() {
        return fen;
    }
    let letters = shredder_letters(rights);
    let mut fields: Vec<&str> = fen.split(' ').collect();
    fields[2] = &letters;
    fields.join(" ")
}

fn shredder_letters(rights: Bitboard) -> String {
    let letter =
        |rook: Square, color: Color| color.fold_wb(rook.file().upper_char(), rook.file().char());
    Color::ALL
        .into_iter()
        .flat_map(|color| {
            (rights & color.backrank()).into_iter().rev().map(move |rook| letter(rook, color))
        })
        .collect()
}

/// Whether a castling right involves a king or rook off its classical square.
pub(crate) fn needs_chess960(position: &Chess) -> bool {
    position.castles().any()
        && CastlingMode::detect(&position.to_setup(EnPassantMode::Legal)).is_chess960()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rights_follow_each_king() {
        let position = parse("1r1k1r2/5p2/8/8/8/8/3N4/R5KR b KQkq - 0 1").unwrap();
        assert_eq!(
            write(&position, Castling::Shredder),
            "1r1k1r2/5p2/8/8/8/8/3N4/R5KR b HAfb - 0 1"
        );
    }

    #[test]
    fn letters_that_name_no_rook_are_refused() {
        let error = parse("rkrnnbbq/pppppppp/8/8/8/8/PPPPPPPP/RKRNNBBQ w HEhe - 0 1").unwrap_err();
        assert!(error.to_string().contains("names no rook"), "{error}");
    }

    #[test]
    fn a_promotion_beside_bishops_of_one_colour_is_accepted() {
        assert!(parse("1Q2k3/8/8/8/8/8/1PPPPPPP/RBNBKQNR b - - 0 9").is_ok());
        assert!(parse("1Q2k3/8/8/8/8/8/PPPPPPPP/RBNBKQNR b - - 0 9").is_err());
    }

    #[test]
    fn a_halfmove_clock_that_engines_refuse_is_refused() {
        let with_clock =
            |clock: u32| parse(&format!("4k3/8/8/8/8/8/8/R3K3 w - - {clock} 1")).is_ok();
        assert_eq!([32_767, 32_768].map(with_clock), [true, false]);
    }

    #[test]
    fn an_idle_en_passant_square_is_cleared() {
        let position =
            parse("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1").unwrap();
        assert!(write(&position, Castling::Xfen).ends_with("b KQkq - 0 1"));
    }
}
