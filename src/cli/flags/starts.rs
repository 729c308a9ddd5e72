//! The flags that say which starts to work on.
//!
//! The starts come from one source: a named set, a file, or starts that are typed. They are then
//! narrowed in a fixed order: by the filters, by `--exclude`, and by `--sample`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use shakmaty::File;

use itertools::Itertools;

use super::exclude::ExcludeFlag;
use super::typed_start::parse_starts;
use crate::cli::path_check::{CommandFiles, Overwrite};
use crate::draw::Lot;
use crate::evaluate::Source;
use crate::formats::{KeptFile, ReadOptions, StartFile};
use crate::limit::parse_count;
use crate::start::{Filter, Schedule, Set, Start, Starts};
use crate::text::{counted, grouped};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Starts")]
pub(crate) struct StartFlags {
    /// A named set of starts [default: chess960]
    #[arg(long, value_name = "NAME", ignore_case = true, conflicts_with_all = ["from", "start"])]
    set: Option<Set>,
    /// A file of FEN, EPD, PGN, numbers, ranks, CSV or JSON, plain or compressed; - is standard
    /// input
    #[arg(long, value_name = "FILE", conflicts_with = "start")]
    pub from: Option<PathBuf>,
    /// The column or JSON field of --from that has the starts: a name, a number, WHITE/BLACK or all
    #[arg(long, value_name = "NAME", requires = "from")]
    column: Option<String>,
    /// Report the rows of --from that cannot be used, and go on without them
    #[arg(long, requires = "from", conflicts_with_all = ["set", "start"])]
    skip_invalid: bool,
    /// A start, such as 518, 518/534, RNBQKBNR or a FEN, or several with commas; may be repeated
    #[arg(long, value_name = "START")]
    start: Vec<String>,
    #[command(flatten)]
    exclude: ExcludeFlag,
    /// Take N of the starts at random, after any filters
    #[arg(long, value_name = "N", value_parser = parse_count::<usize>)]
    sample: Option<usize>,
    /// The seed of every random choice; the same seed gives the same result [default: 0]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Remove the castling rights
    #[arg(long)]
    no_castling: bool,
    /// Keep only starts in which both back ranks are harmonious
    #[arg(long)]
    harmonious: bool,
    /// Keep only starts with the kings on opposite wings
    #[arg(long)]
    opposite_kings: bool,
    /// Keep only starts with every bishop on these files, such as c,f or c-f
    #[arg(long, value_name = "FILES", value_parser = parse_bishop_files)]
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
    /// Leave out starts in which either side has an undefended pawn
    #[arg(long, conflicts_with = "undefended_pawn")]
    no_undefended_pawn: bool,
}

/// Parses the value of `--bishops-on`.
fn parse_bishop_files(text: &str) -> Result<Filter, &'static str> {
    const ADVICE: &str = "write files from a to h, such as c,f or c-f";
    let mut files = Vec::new();
    for part in text.split([',', ' ']) {
        let mut letters: Vec<char> = part.to_lowercase().chars().collect();
        if let [first, '-', last] = letters[..]
            && first <= last
        {
            letters = (first..=last).collect();
        }
        for letter in letters {
            files.push(File::from_char(letter).ok_or(ADVICE)?);
        }
    }
    if files.is_empty() {
        return Err(ADVICE);
    }
    Ok(Filter::BishopsOn(files))
}

impl StartFlags {
    /// Lists the files of these flags. `overwrite` says whether `-o` may name the file of `--from`.
    pub(crate) fn list_files(&self, files: &mut CommandFiles, overwrite: Overwrite) {
        files.add_input("from", self.from.as_deref(), overwrite);
        self.exclude.list_files(files);
    }

    /// Returns whether the user said where the starts come from.
    pub(crate) fn has_source(&self) -> bool {
        self.set.is_some() || self.lists_starts()
    }

    /// Returns whether the starts are listed one by one, in a file or on the command line. Such a
    /// list may have repeats.
    pub(crate) fn lists_starts(&self) -> bool {
        self.from.is_some() || !self.start.is_empty()
    }

    /// Returns whether the starts are anything other than the whole of Chess960.
    pub(crate) fn is_custom(&self) -> bool {
        let has_other_source = match self.set {
            Some(set) => set != Set::Chess960,
            None => self.lists_starts(),
        };
        has_other_source || self.no_castling || self.is_narrowed()
    }

    /// Returns whether the starts may be only a part of their set or file.
    pub(crate) fn is_narrowed(&self) -> bool {
        self.sample.is_some() || self.exclude.is_given() || !self.filters().is_empty()
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed.unwrap_or_default()
    }

    /// Returns the name of the source, for messages and for the store.
    pub(crate) fn name(&self) -> String {
        match &self.from {
            Some(path) => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            None if self.start.is_empty() => self.set.unwrap_or_default().to_string(),
            None => "chosen starts".into(),
        }
    }

    /// Reads the starts from their source, and narrows them. None may be left.
    pub(crate) fn load(&self) -> anyhow::Result<Starts> {
        self.apply_flags(self.read_source()?)
    }

    /// Loads the starts like [`Self::load`], for a command that has `--keep-input` and runs without
    /// it. A note says what else the file holds.
    pub(crate) fn load_for_export(&self, path: &Path) -> anyhow::Result<Starts> {
        let file = self.read_file(path)?;
        if !file.left_behind.is_empty() {
            let name = path.display();
            note!(
                "note: {name}: left out {}; --keep-input keeps your rows whole",
                file.left_behind
            );
        }
        self.apply_flags(file.starts)
    }

    /// Loads the starts like [`Self::load`], and keeps their file open to write its rows back.
    pub(crate) fn load_with_rows(&self, path: &Path) -> anyhow::Result<(Starts, KeptFile)> {
        let mut file = KeptFile::read(path, &self.read_options())?;
        print_notes(file.content());
        if !self.no_castling {
            return Ok((self.apply_flags(file.content().starts.clone())?, file));
        }
        // The filters need the starts as they were read, but the rows are written back only for
        // starts that are picked from the file's own.
        let filters = self.filters();
        let passing: Vec<usize> =
            file.content().starts.iter().positions(|start| self.passes(&start, &filters)).collect();
        file = file.without_castling();
        Ok((self.narrowed(file.content().starts.pick(passing))?, file))
    }

    /// Loads the starts like [`Self::load`], but fails if none is left.
    pub(crate) fn load_non_empty(&self) -> anyhow::Result<Starts> {
        let starts = self.load()?;
        self.check_not_empty(&starts)?;
        Ok(starts)
    }

    /// Loads the starts like [`Self::load_non_empty`], but keeps those that a file repeats.
    pub(crate) fn load_with_repeats(&self) -> anyhow::Result<Starts> {
        let Some(path) = &self.from else { return self.load_non_empty() };
        let file = StartFile::read_with_repeats(path, &self.read_options())?;
        print_notes(&file);
        let starts = self.apply_flags(file.starts)?;
        self.check_not_empty(&starts)?;
        Ok(starts)
    }

    /// Loads the starts like [`Self::load_non_empty`]. But if the user named no source of starts,
    /// and `source` is a numbered run, the starts of that run take the place of the default set.
    pub(crate) fn load_or_take_from_run(&self, source: &Source) -> anyhow::Result<Starts> {
        if !self.has_source()
            && let Some(starts) = source.run_starts()?
        {
            return self.apply_flags(starts);
        }
        self.load_non_empty()
    }

    /// Loads the starts like [`Self::load`], and also their rounds if the file is a schedule.
    pub(crate) fn load_with_schedule(&self) -> anyhow::Result<(Starts, Option<Schedule>)> {
        let Some(path) = &self.from else { return Ok((self.load()?, None)) };
        let file = self.read_file(path)?;
        if file.schedule.is_none() {
            note_repeats(path, &file);
        }
        let starts = self.apply_flags(file.starts)?;
        let schedule = file.schedule.map(|schedule| self.narrow_schedule(&schedule, &starts));
        Ok((starts, schedule))
    }

    /// Returns a draw from the pool, without the starts that `--exclude` names. Those stay in the
    /// pool, so that the pool and its hash stay the same from round to round.
    pub(crate) fn load_lot(&self) -> anyhow::Result<Lot> {
        let starts = self.sampled(self.filtered(self.read_source()?));
        self.check_not_empty(&starts)?;
        let pool = starts.without_repeats();
        let exclusion = self.exclude.apply(&pool, self.no_castling)?;
        Ok(Lot {
            excluded: exclusion.excluded,
            excluded_rounds: exclusion.rounds,
            ..Lot::new(pool)
        })
    }

    fn read_source(&self) -> anyhow::Result<Starts> {
        match &self.from {
            Some(path) => {
                let file = self.read_file(path)?;
                note_repeats(path, &file);
                Ok(file.starts)
            }
            None if self.start.is_empty() => Ok(self.set.unwrap_or_default().starts()),
            None => self
                .start
                .iter()
                .map(|text| parse_starts(text, self.no_castling))
                .flatten_ok()
                .collect(),
        }
    }

    fn read_options(&self) -> ReadOptions {
        ReadOptions {
            column: self.column.clone(),
            any_castling: self.no_castling,
            may_be_empty: false,
            skip_invalid: self.skip_invalid,
        }
    }

    fn read_file(&self, path: &Path) -> anyhow::Result<StartFile> {
        let file = StartFile::read(path, &self.read_options())?;
        print_notes(&file);
        Ok(file)
    }

    pub(crate) fn check_not_empty(&self, starts: &Starts) -> anyhow::Result<()> {
        anyhow::ensure!(
            !starts.is_empty(),
            "no start of {} is left after the filters and --exclude; drop one of them",
            self.name()
        );
        Ok(())
    }

    /// Applies every flag except those that name a source.
    fn apply_flags(&self, starts: Starts) -> anyhow::Result<Starts> {
        self.narrowed(self.filtered(starts))
    }

    /// Applies `--exclude` and `--sample`.
    fn narrowed(&self, starts: Starts) -> anyhow::Result<Starts> {
        let exclusion = self.exclude.apply(&starts, self.no_castling)?;
        Ok(self.sampled(exclusion.remaining))
    }

    /// Returns the entries of `schedule` whose starts are among the `kept` ones.
    fn narrow_schedule(&self, schedule: &Schedule, kept: &Starts) -> Schedule {
        let kept_keys: HashSet<_> = kept.iter().map(|start| start.key()).collect();
        let mut entries = Vec::new();
        for entry in schedule.entries() {
            let mut entry = entry.clone();
            if self.no_castling {
                entry.start = entry.start.without_castling();
            }
            if kept_keys.contains(&entry.start.key()) {
                entries.push(entry);
            }
        }
        Schedule::from_iter(entries)
    }

    /// Applies the filters and `--no-castling`.
    fn filtered(&self, starts: Starts) -> Starts {
        let filters = self.filters();
        let kept = if filters.is_empty() {
            starts
        } else {
            starts.filter(|start| self.passes(start, &filters))
        };
        // Removing the rights cuts an opening off from its first position, so that comes last.
        if self.no_castling { kept.without_castling() } else { kept }
    }

    /// Returns whether `start` passes all `filters`, once `--no-castling` is applied to it.
    fn passes(&self, start: &Start, filters: &[Filter]) -> bool {
        if self.no_castling {
            let first_position = start.origin_and_moves().0.without_castling();
            return filters.iter().all(|filter| filter.accepts(&first_position));
        }
        filters.iter().all(|filter| filter.accepts(start))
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
        let mut filters = Vec::new();
        for (is_given, filter) in switches {
            if is_given {
                filters.push(filter);
            }
        }
        if let Some(filter) = &self.bishops_on {
            filters.push(filter.clone());
        }
        filters
    }

    /// Applies `--sample`.
    fn sampled(&self, starts: Starts) -> Starts {
        let Some(count) = self.sample else { return starts };
        if count > starts.len() {
            note!("note: there are only {} to sample from", counted(starts.len(), "start"));
            return starts;
        }
        starts.sample(count, self.seed())
    }
}

/// Says how a file was read, and which of its rows were skipped.
fn print_notes(file: &StartFile) {
    for text in &file.notes {
        note!("note: {text}");
    }
    for error in &file.skipped {
        note!("warning: {error}");
    }
    let rows = counted(file.skipped_count, "row");
    if file.skipped_count > file.skipped.len() {
        note!(
            "Skipped {rows} that cannot be used; the first {} are named above",
            grouped(file.skipped.len())
        );
    } else if file.skipped_count > 0 {
        note!("Skipped {rows} that cannot be used");
    }
}

fn note_repeats(path: &Path, file: &StartFile) {
    if file.repeats > 0 {
        note!("note: {}: left out {}", path.display(), counted(file.repeats, "repeated position"));
    }
}
