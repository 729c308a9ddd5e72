//! The flags of `results`.

use std::path::PathBuf;

use crate::cli::flags::{DestinationFlags, SourceFlags};
use crate::cli::path_check::{CommandFiles, Overwrite};
use crate::forecast::ShareRange;
use crate::limit::parse_count;
use crate::results::StartFilter;
use crate::stats::Sprt;

/// Show how real games ended, by the value of their starts, by start or by player
///
/// A game's start is the position after its book moves. Values come from the atlas or the store
/// if one of their runs has every start, and otherwise from the engine. With -o FILE.svg the
/// results are drawn as a plot.
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("games").required(true))]
#[command(after_help = "Examples:\n  \
        fractal960 results games.pgn.zst --min-elo 2500 --max-gap 150\n  \
        fractal960 results --match 1 --by start -o starts.csv\n  \
        fractal960 results games.pgn --by start --min-games 10 --draws-outside 10..90% -o drop.epd\n  \
        fractal960 results games.pgn --nodes 1M --fit club.toml")]
pub(crate) struct ResultsArgs {
    /// PGN files, plain or compressed; - is standard input
    #[arg(value_name = "FILE", group = "games")]
    pub(super) files: Vec<PathBuf>,
    /// Take the games of this stored match, as numbered by `runs`
    #[arg(long = "match", value_name = "ID", group = "games")]
    #[arg(conflicts_with_all = ["min_elo", "max_gap"])]
    pub(super) match_id: Option<i64>,
    /// What a row stands for
    #[arg(long, value_name = "WHAT", default_value = "value", ignore_case = true)]
    pub(super) by: GroupBy,
    /// Count only games in which both players have at least this rating
    #[arg(long, value_name = "ELO")]
    pub(super) min_elo: Option<u32>,
    /// Count only games in which the ratings differ by at most this much
    #[arg(long, value_name = "ELO")]
    pub(super) max_gap: Option<u32>,
    /// With --by start, keep only starts with at least N distinct games
    #[arg(long, value_name = "N", value_parser = parse_count::<u64>)]
    min_games: Option<u64>,
    /// With --by start, keep only starts whose share of draws is in this range, such as 10..90%;
    /// may be repeated
    #[arg(long, value_name = "RANGE")]
    draws: Vec<ShareRange>,
    /// With --by start, keep only starts whose share of draws is outside this range
    #[arg(long, value_name = "RANGE")]
    draws_outside: Option<ShareRange>,
    /// With --by player, show the state of this sequential test, written as for `match`
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    pub(super) sprt: Option<Sprt>,
    /// Fit a model to the games, and write it to this file for --model
    #[arg(long, value_name = "FILE")]
    pub(super) fit: Option<PathBuf>,
    /// What the fitted model calls its players, such as "club players" [default: the file's name]
    #[arg(long, value_name = "TEXT", requires = "fit")]
    pub(super) players: Option<String>,
    /// What the fitted model names as the source of its games [default: the files or the match]
    #[arg(long, value_name = "TEXT", requires = "fit")]
    pub(super) credit: Option<String>,
    #[command(flatten)]
    pub(super) source: SourceFlags,
    #[command(flatten)]
    pub(super) destination: DestinationFlags,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum GroupBy {
    /// The starts whose values are about the same size
    Value,
    /// One start
    Start,
    /// One player
    Player,
}

impl ResultsArgs {
    /// Returns the filter for starts, if any of its flags is given.
    pub(super) fn start_filter(&self) -> Option<StartFilter> {
        let filter = StartFilter {
            min_games: self.min_games.unwrap_or_default(),
            draws: self.draws.clone(),
            draws_outside: self.draws_outside,
        };
        (filter != StartFilter::default()).then_some(filter)
    }

    pub(crate) fn list_files(&self, files: &mut CommandFiles) {
        self.destination.list_files(files);
        files.add_output("fit", self.fit.as_deref(), Some("toml"));
        files.add_game_files(&self.files, Overwrite::Never);
        self.source.list_files(files);
    }
}
