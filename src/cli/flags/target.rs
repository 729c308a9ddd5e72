//! Which positions are wanted: by band, by forecast, or both.

use super::BandFlags;
use crate::band::Band;
use crate::forecast::ShareRange;
use crate::select::Criteria;

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("wanted").args(["band", "draws", "wins"]).required(true).multiple(true))]
pub(in crate::cli) struct TargetFlags {
    #[command(flatten)]
    band: BandFlags,
    /// Keep what is forecast to give this share of draws, such as ..60%
    #[arg(long, value_name = "RANGE", help_heading = "Band")]
    draws: Option<ShareRange>,
    /// Keep what the favoured side is forecast to win this often, such as 40..60%
    #[arg(long, value_name = "RANGE", help_heading = "Band")]
    wins: Option<ShareRange>,
}

impl TargetFlags {
    pub(in crate::cli) fn criteria(&self) -> Criteria {
        Criteria {
            draws: self.draws,
            wins: self.wins,
            ..Criteria::new(self.band.band_or(Band::ANY))
        }
    }
}
