//! Which values are wanted.

use crate::band::{Band, Side};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Band")]
pub(in crate::cli) struct BandFlags {
    /// The range to keep, ends included: 0.30..0.50 (pawns), 30..50cp, 0.30.. or 45..55% (win
    /// chance)
    #[arg(long, allow_hyphen_values = true)]
    band: Option<Band>,
    /// Who is favoured [default: white, or either where a forecast alone selects]
    #[arg(long, ignore_case = true)]
    side: Option<Side>,
}

impl BandFlags {
    pub(in crate::cli) fn are_given(&self) -> bool {
        self.band.is_some() || self.side.is_some()
    }

    pub(in crate::cli) fn band_or(&self, default: Band) -> Band {
        let band = self.band.unwrap_or(default);
        self.side.map_or(band, |side| band.favouring(side))
    }
}
