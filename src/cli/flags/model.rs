//! Whose games are forecast.

use crate::forecast::Model;

#[derive(Debug, clap::Args)]
pub(in crate::cli) struct ModelFlag {
    /// Who is playing, for forecasts: top-engines, masters, or a file from `results --fit`
    #[arg(long, value_name = "NAME|FILE", default_value = "top-engines")]
    pub model: Model,
}
