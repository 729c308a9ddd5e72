//! Which starts to work on.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use shakmaty::File;

use super::exclude::ExcludeFlag;
use super::typed::parse_start;
use crate::evaluate::Source;
use crate::formats::{ReadOptions, StartFile};
use crate::limit::parse_count;
use crate::start::{Filter, Schedule, Set, Starts};
use crate::text::counted;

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
    #[command(flatten)]
    exclude: ExcludeFlag,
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
    /// Keep only starts in which either side has an undefended pawn
    #[arg(long)]
    undefended_pawn: bool,
    /// Leave out those starts
    #[arg(long, conflicts_with = "undefended_pawn")]
    no_undefended_pawn: bool,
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
        is_other_set || self.no_castling || self.is_narrowed()
    }

    /// Whether they may be only a part of their set or file.
    pub(in crate::cli) fn is_narrowed(&self) -> bool {
        self.sample.is_some() || self.exclude.is_given() || !self.filters().is_empty()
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
            (self.undefended_pawn, Filter::UndefendedPawn),
            (self.no_undefended_pawn, Filter::NoUndefendedPawn),
        ];
        switches
            .into_iter()
            .filter_map(|(on, filter)| on.then_some(filter))
            .chain(self.bishops_on.clone())
            .collect()
    }

    pub(in crate::cli) fn load(&self) -> anyhow::Result<Starts> {
        self.narrow(self.read_source()?)
    }

    /// Like [`Self::load`], with the rounds of those starts if the file is a schedule.
    pub(in crate::cli) fn load_with_schedule(&self) -> anyhow::Result<(Starts, Option<Schedule>)> {
        let Some(path) = &self.from else { return Ok((self.load()?, None)) };
        let file = self.read(path)?;
        if file.schedule.is_none() {
            say_repeats(path, &file);
        }
        let starts = self.narrow(file.starts)?;
        let schedule = file.schedule.map(|schedule| {
            let kept: HashSet<_> = starts.iter().map(|start| start.key()).collect();
            let entries = schedule.entries().iter().cloned().map(|mut entry| {
                if self.no_castling {
                    entry.start = entry.start.without_castling();
                }
                entry
            });
            entries.filter(|entry| kept.contains(&entry.start.key())).collect()
        });
        Ok((starts, schedule))
    }

    /// The pool of a draw, and apart from it what --exclude names. The pool stays the same from
    /// round to round, and so does its hash.
    pub(in crate::cli) fn load_pool(&self) -> anyhow::Result<(Starts, Starts)> {
        let pool = self.some(self.sampled(self.filtered(self.read_source()?)))?.without_repeats();
        let (_, excluded) = self.exclude.apply(&pool, self.no_castling)?;
        Ok((pool, excluded))
    }

    /// Like [`Self::load`], for work that means nothing without a start.
    pub(in crate::cli) fn load_some(&self) -> anyhow::Result<Starts> {
        self.some(self.load()?)
    }

    /// Like [`Self::load_some`], but a numbered run's own starts stand in for the default set.
    pub(in crate::cli) fn load_or_of_run(&self, source: &Source) -> anyhow::Result<Starts> {
        match (!self.has_source()).then(|| source.run_starts()).transpose()?.flatten() {
            Some(starts) => self.narrow(starts),
            None => self.load_some(),
        }
    }

    fn read_source(&self) -> anyhow::Result<Starts> {
        match &self.from {
            Some(path) => {
                let file = self.read(path)?;
                say_repeats(path, &file);
                Ok(file.starts)
            }
            None if self.start.is_empty() => Ok(self.set.unwrap_or_default().starts()),
            None => self.start.iter().map(|text| parse_start(text, self.no_castling)).collect(),
        }
    }

    fn read(&self, path: &Path) -> anyhow::Result<StartFile> {
        let (column, any_castling) = (self.column.clone(), self.no_castling);
        let file =
            StartFile::read(path, &ReadOptions { column, any_castling, may_be_empty: false })?;
        file.notes.iter().for_each(|text| note!("note: {text}"));
        Ok(file)
    }

    fn some(&self, starts: Starts) -> anyhow::Result<Starts> {
        anyhow::ensure!(
            !starts.is_empty(),
            "no start of {} passes the filters; drop one, or try --set dfrc",
            self.name()
        );
        Ok(starts)
    }

    /// Applies every flag but those that name a source.
    fn narrow(&self, starts: Starts) -> anyhow::Result<Starts> {
        let (left, _) = self.exclude.apply(&self.filtered(starts), self.no_castling)?;
        Ok(self.sampled(left))
    }

    fn filtered(&self, starts: Starts) -> Starts {
        let starts = if self.no_castling { starts.without_castling() } else { starts };
        match self.filters() {
            filters if filters.is_empty() => starts,
            filters => starts.filter(|start| filters.iter().all(|filter| filter.accepts(start))),
        }
    }

    fn sampled(&self, starts: Starts) -> Starts {
        match self.sample {
            Some(count) if count > starts.len() => {
                note!("note: there are only {} to sample from", counted(starts.len(), "start"));
                starts
            }
            Some(count) => starts.sample(count, self.seed()),
            None => starts,
        }
    }
}

fn say_repeats(path: &Path, file: &StartFile) {
    if file.repeats > 0 {
        note!("note: {}: left out {}", path.display(), counted(file.repeats, "repeated position"));
    }
}
