//! The flags of `compare`.

use std::path::PathBuf;

use crate::cli::exit::usage_error;
use crate::cli::flags::{BandFlags, DestinationFlags, StartFlags, StoreFlag};
use crate::cli::path_check::{CommandFiles, Overwrite};
use crate::evaluate::{Origin, Source};

/// Compare books by the games of two engines, or two runs by their values
///
/// Given matches or PGN files, it shows which book tells the two engines apart in the fewest games.
/// Each is compared with the first; matches come before files.
///
/// Given runs, it shows their correlation, the starts that are in the band in only one, and the
/// largest differences. The starts are those of the last run named, unless a set or file is given.
/// The band is 0.30..0.50 unless --band is given. No engine is started.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  \
        fractal960 compare --match 1 --match 2\n  \
        fractal960 compare old-book.pgn new-book.pgn\n  \
        fractal960 compare --run 1 --run 2 --band 0.90..1.10\n  \
        fractal960 compare --atlas --run 1 -o differences.csv")]
pub(crate) struct CompareArgs {
    /// PGN files of the same two engines, each played from one book
    #[arg(value_name = "FILE", conflicts_with_all = ["runs", "atlas"])]
    pub(super) files: Vec<PathBuf>,
    /// A stored match, as numbered by `runs`; give one for each book
    #[arg(long = "match", value_name = "ID", conflicts_with_all = ["runs", "atlas"])]
    pub(super) matches: Vec<i64>,
    /// A run of the store, as numbered by `runs`; give two, or one and --atlas
    #[arg(long = "run", value_name = "ID")]
    runs: Vec<i64>,
    /// Use the atlas, the evaluations that come with fractal960, as the first of the two runs
    #[arg(long)]
    pub(super) atlas: bool,
    #[command(flatten)]
    pub(super) store: StoreFlag,
    #[command(flatten)]
    pub(super) band: BandFlags,
    #[command(flatten)]
    pub(super) starts: StartFlags,
    #[command(flatten)]
    pub(super) destination: DestinationFlags,
}

impl CompareArgs {
    pub(crate) fn list_files(&self, files: &mut CommandFiles) {
        self.destination.list_files(files);
        files.add_game_files(&self.files, Overwrite::Never);
        self.starts.list_files(files, Overwrite::Never);
        self.store.list_files(files);
    }

    pub(super) fn compares_books(&self) -> bool {
        !self.files.is_empty() || !self.matches.is_empty()
    }

    /// Returns the sources of run A and run B.
    pub(super) fn sources(&self) -> anyhow::Result<[Source; 2]> {
        let origins = match self.runs[..] {
            [b] if self.atlas => [Origin::Atlas, Origin::Run(b)],
            [a, b] if !self.atlas => [Origin::Run(a), Origin::Run(b)],
            _ => {
                return Err(usage_error(
                    "give two matches or PGN files, --run twice, or --atlas and --run once; \
                     `fractal960 runs` lists what the store holds",
                ));
            }
        };
        Ok(origins.map(|origin| Source { store: self.store.location(), ..Source::new(origin) }))
    }
}
