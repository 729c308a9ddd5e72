//! How PGN is written.

use crate::formats::VariantTag;
use crate::play::PgnStyle;

#[derive(Debug, clap::Args)]
pub(in crate::cli) struct VariantTagFlag {
    /// What PGN's Variant tag calls Chess960
    #[arg(
        long,
        value_name = "NAME",
        default_value = "chess960",
        ignore_case = true,
        help_heading = "Output"
    )]
    pub variant_tag: VariantTag,
}

/// For the games of a match.
#[derive(Debug, clap::Args)]
pub(in crate::cli) struct PgnFlags {
    /// Add the time left, nodes and seldepth to each move's comment
    #[arg(long, help_heading = "Output")]
    pgn_details: bool,
    #[command(flatten)]
    variant: VariantTagFlag,
}

impl PgnFlags {
    pub(in crate::cli) fn style(&self) -> PgnStyle {
        PgnStyle { details: self.pgn_details, variant_tag: self.variant.variant_tag }
    }
}
