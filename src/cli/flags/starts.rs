//! Which starts to work on.

use std::path::{Path, PathBuf};

use shakmaty::File;

use crate::cli::exit::wrong_call;
use crate::evaluate::Source;
use crate::formats::{ReadOptions, read_starts_with};
use crate::limit::parse_count;
use crate::start::{Filter, Set, Start, Starts, fen};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Starts")]
pub(in crate::cli) struct StartFlags {
    /// A named set [default: chess960]
    #[arg(long, value_name = "NAME", ignore_case = true, conflicts_with_all = ["from", "start"])]
    set: Option<Set>,
    /// A file of FEN, EPD, PGN, numbers, ranks, CSV or JSON, plain or packed; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "start")]
    pub from: Option<PathBuf>,
    /// The column or JSON field of --from that has the starts: a name, a number, WHITE/BLACK or all
    #[arg(long, value_name = "NAME", requires = "from")]
    column: Option<String>,
    /// One start, such as 518, 518/534, RNBQKBNR or a FEN; may be repeated
    #[arg(long, value_name = "START")]
    start: Vec<String>,
    /// Take this many at random, after any filters
    #[arg(long, value_name = "N", value_parser = parse_count::<usize>)]
    sample: Option<usize>,
    /// The seed of every random choice; the same seed gives the same result [default: 0]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Remove the castling rights
    #[arg(long)]
    no_castling: bool,
    /// Keep only starts whose ranks are both harmonious
    #[arg(long)]
    harmonious: bool,
    /// Keep only starts with the kings on opposite wings
    #[arg(long)]
    opposite_kings: bool,
    /// Keep only starts with every bishop on these files, such as c,f or c-f
    #[arg(long, value_name = "FILES", value_parser = parse_files)]
    bishops_on: Option<Filter>,
    /// Leave out starts with a knight in a corner
    #[arg(long)]
    no_corner_knight: bool,
    /// Leave out starts with a queen in a corner
    #[arg(long)]
    no_corner_queen: bool,
    /// Leave out the classical start
    #[arg(long)]
    no_classical: bool,
}

/// Reads a typed start, and says so if its number is not taken literally. One that is to lose its
/// castling rights may have any.
pub(in crate::cli) fn parse_start(text: &str, no_castling: bool) -> anyhow::Result<Start> {
    let any_rights = || {
        fen::parse_any_rights(text)
            .ok()
            .filter(|_| no_castling)
            .map(|position| Start::from_position(&position))
    };
    let start = text
        .parse::<Start>()
        .or_else(|error| any_rights().map_or_else(|| wrong_call(error.to_string()), Ok))?;
    Start::wrapped_number(text).into_iter().for_each(|note| note!("note: {note}"));
    Ok(if no_castling { start.without_castling() } else { start })
}

fn parse_files(text: &str) -> Result<Filter, &'static str> {
    let read = |part: &str| -> Option<Vec<File>> {
        let letters: Vec<char> = part.to_lowercase().chars().collect();
        match letters[..] {
            [first, '-', last] if first <= last => (first..=last).map(File::from_char).collect(),
            _ => letters.into_iter().map(File::from_char).collect(),
        }
    };
    let files =
        text.split([',', ' ']).map(read).collect::<Option<Vec<_>>>().map(|files| files.concat());
    files
        .filter(|files| !files.is_empty())
        .map(Filter::BishopsOn)
        .ok_or("write files from a to h, such as c,f or c-f")
}

impl StartFlags {
    /// Whether the user said where the starts come from.
    pub(in crate::cli) fn has_source(&self) -> bool {
        self.set.is_some() || self.lists_starts()
    }

    /// Whether they are given one by one, so that there may be repeats.
    pub(in crate::cli) fn lists_starts(&self) -> bool {
        self.from.is_some() || !self.start.is_empty()
    }

    /// Whether the starts are anything but all of Chess960.
    pub(in crate::cli) fn is_custom(&self) -> bool {
        let is_other_set = self.set.map_or(self.has_source(), |set| set != Set::Chess960);
        is_other_set || self.sample.is_some() || self.no_castling || !self.filters().is_empty()
    }

    pub(in crate::cli) fn seed(&self) -> u64 {
        self.seed.unwrap_or_default()
    }

    pub(in crate::cli) fn name(&self) -> String {
        match &self.from {
            Some(path) => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            None if self.start.is_empty() => self.set.unwrap_or_default().to_string(),
            None => "chosen starts".into(),
        }
    }

    fn filters(&self) -> Vec<Filter> {
        let switches = [
            (self.harmonious, Filter::Harmonious),
            (self.opposite_kings, Filter::OppositeKings),
            (self.no_corner_knight, Filter::NoCornerKnight),
            (self.no_corner_queen, Filter::NoCornerQueen),
            (self.no_classical, Filter::NotClassical),
        ];
        switches
            .into_iter()
            .filter_map(|(on, filter)| on.then_some(filter))
            .chain(self.bishops_on.clone())
            .collect()
    }

    pub(in crate::cli) fn load(&self) -> anyhow::Result<Starts> {
        let starts = match &self.from {
            Some(path) => self.read(path, self.column.clone())?,
            None if self.start.is_empty() => self.set.unwrap_or_default().starts(),
            None => self
                .start
                .iter()
                .map(|text| parse_start(text, self.no_castling))
                .collect::<anyhow::Result<_>>()?,
        };
        Ok(self.narrow(starts))
    }

    fn read(&self, path: &Path, column: Option<String>) -> anyhow::Result<Starts> {
        let (starts, notes) =
            read_starts_with(path, &ReadOptions { column, any_castling: self.no_castling })?;
        notes.iter().for_each(|text| note!("note: {text}"));
        Ok(starts)
    }

    /// Like [`Self::load`], for work that means nothing without a start.
    pub(in crate::cli) fn load_some(&self) -> anyhow::Result<Starts> {
        let starts = self.load()?;
        anyhow::ensure!(
            !starts.is_empty(),
            "no start of {} passes the filters; drop one, or try --set dfrc",
            self.name()
        );
        Ok(starts)
    }

    /// Like [`Self::load_some`], but a numbered run's own starts stand in for the default set.
    pub(in crate::cli) fn load_or_of_run(&self, source: &Source) -> anyhow::Result<Starts> {
        match (!self.has_source()).then(|| source.run_starts()).transpose()?.flatten() {
            Some(starts) => Ok(self.narrow(starts)),
            None => self.load_some(),
        }
    }

    /// Applies every flag but those that name a source.
    fn narrow(&self, mut starts: Starts) -> Starts {
        if self.no_castling {
            starts = starts.without_castling();
        }
        let filters = self.filters();
        if !filters.is_empty() {
            starts = starts.filter(|start| filters.iter().all(|filter| filter.accepts(start)));
        }
        match self.sample {
            Some(count) if count > starts.len() => {
                note!(
                    "note: there are only {} to sample from",
                    crate::text::counted(starts.len(), "start")
                );
                starts
            }
            Some(count) => starts.sample(count, self.seed()),
            None => starts,
        }
    }
}
