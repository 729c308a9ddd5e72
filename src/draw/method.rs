//! Drawing a start at the board. Each method is written once, against a [`Hand`]: real throws,
//! simulated ones and the audit's enumeration all run the same procedure.

mod audit;
mod bags;
mod dice;
mod hand;
pub(crate) mod lot;

pub(crate) use audit::{Audit, Fraction, audit};
pub(crate) use hand::{Hand, Row, Step};

use crate::start::BackRank;

/// A way to draw a Chess960 rank.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Method {
    /// The operating system's randomness, or --seed
    #[default]
    Random,
    /// d4 dark bishop, d4 light bishop, d6 queen, d5 knight, d4 knight
    FiveDice,
    /// d16 both bishops, d6 queen, d10 both knights
    ThreeDice,
    /// Althöfer's: five-dice with one d6, thrown again when it is too high
    OneDieRethrow,
    /// One d6 and no rethrows; biased
    OneDie,
    /// Ten flips as a binary number, again if it is 960 or more
    Coins,
    /// Muller's: shuffle pawns marked R0 R2 N0 N1 B B* K Q
    Pawns,
    /// Shuffle pawns marked 1 2 3 B B* N N Q; biased
    #[value(name = "pawns-123")]
    Pawns123,
    /// Shuffle three blank pawns and B B* N N Q; biased
    PawnsBlank,
    /// A machine with two tracks, each of which takes a bishop and three of Q N N R R R
    Marbles,
}

impl Method {
    /// Runs the procedure until it gives a rank, or the hand stops it.
    pub(crate) fn draw<H: Hand>(self, hand: &mut H) -> Result<BackRank, H::Stop> {
        let row = match self {
            Method::Random => dice::random(hand),
            Method::FiveDice => dice::five_dice(hand, None),
            Method::ThreeDice => dice::three_dice(hand),
            Method::OneDieRethrow => dice::five_dice(hand, Some(6)),
            Method::OneDie => dice::one_die(hand),
            Method::Coins => dice::coins(hand),
            Method::Pawns => bags::pawns(hand),
            Method::Pawns123 => bags::pawns_123(hand),
            Method::PawnsBlank => bags::pawns_blank(hand),
            Method::Marbles => bags::marbles(hand),
        }?;
        Ok(row.0.concat().parse().expect("the audit shows that every procedure places all eight pieces"))
    }
}

impl std::fmt::Display for Method {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&crate::text::value_name(self))
    }
}
