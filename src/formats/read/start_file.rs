//! The entry point for reading a file of starts, which makes the passes over the file.

use std::io::BufRead;
use std::path::Path;
use std::sync::Arc;

use super::collector::{CollectorSettings, MAX_LISTED_SKIPS, StartCollector};
use super::json::{JsonSurvey, locate_rows};
use super::left_behind::LeftBehind;
use super::options::ReadOptions;
use super::row_map::{FileShape, RowMap};
use super::size_limit::{MAX_FILE_BYTES, UnpackedSize};
use super::text_format::TextFormat;
use crate::formats::ReadError;
use crate::formats::input::Input;
use crate::start::{PackedStarts, Repeat, Schedule, Starts, fen};
use crate::text::counted;

/// All that a file says about its starts.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct StartFile {
    /// The file's starts, with each position once.
    pub starts: Starts,
    /// How many further starts were left out because they repeat a position.
    pub repeats: usize,
    /// All the file's starts by round, if every start has a round. Games that have a result are not
    /// a schedule, and nor is a PGN book that puts every opening in round 1.
    pub schedule: Option<Schedule>,
    /// Messages for the user on what was chosen, left out or not taken literally.
    pub notes: Vec<String>,
    /// What the file holds besides these starts. A [`KeptFile`](crate::formats::KeptFile) keeps it.
    pub left_behind: LeftBehind,
    /// Why rows were skipped under [`ReadOptions::skip_invalid`], for the first 1,000 of them.
    pub skipped: Vec<ReadError>,
    /// How many rows were skipped in all.
    pub skipped_count: usize,
}

/// A file's starts, with what is needed to write its rows back.
pub(in crate::formats) struct MappedFile {
    pub file: StartFile,
    /// The start of each row, including those that repeat a position.
    pub row_starts: Arc<PackedStarts>,
    pub repeats: Vec<Repeat>,
    pub rows: RowMap,
}

/// Reads the starts in a file, and keeps each position once. The path `-` means standard input.
///
/// The file may hold FEN, EPD, PGN, a list of numbers or back ranks, or a table or JSON with a
/// column of FENs, numbers or back ranks. A game in PGN gives its final position, which keeps the
/// game's moves.
///
/// # Errors
///
/// Fails if the file cannot be read, is larger than 1 GiB or 20 million lines when unpacked, holds
/// no starts, or has a line that is not a start. Also fails if it is unclear which column holds the
/// starts.
pub fn read_starts(path: impl AsRef<Path>) -> Result<Starts, ReadError> {
    StartFile::read(path, &ReadOptions::default()).map(|file| file.starts)
}

impl StartFile {
    /// Reads a file as [`read_starts`] does, but with these options.
    ///
    /// # Errors
    ///
    /// Fails for the same reasons as [`read_starts`].
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<StartFile, ReadError> {
        let mut input = open_spooled(path.as_ref())?;
        Ok(read_input(&mut input, options, false)?.file)
    }

    /// Reads a file like [`Self::read`], but keeps a start for each row that repeats a position.
    #[cfg(feature = "cli")]
    pub(crate) fn read_with_repeats(
        path: &Path,
        options: &ReadOptions,
    ) -> Result<StartFile, ReadError> {
        let mapped = read_input(&mut open_spooled(path)?, options, false)?;
        Ok(StartFile {
            starts: Starts::from_packed(mapped.row_starts, &[]),
            repeats: 0,
            ..mapped.file
        })
    }
}

/// Opens an input so that it can be read several times.
pub(in crate::formats) fn open_spooled(path: &Path) -> Result<Input, ReadError> {
    let mut input = Input::open(path)
        .map_err(|error| ReadError::new(&path.display().to_string(), None, error))?;
    // One byte more than the limit is enough to show that a pipe exceeds the limit.
    match input.spool(MAX_FILE_BYTES + 1) {
        Ok(()) => Ok(input),
        Err(error) => Err(ReadError::new(&input.name, None, error)),
    }
}

/// Reads the starts of an input, and records where each of its rows stands.
pub(in crate::formats) fn read_mapped(
    input: &mut Input,
    options: &ReadOptions,
) -> Result<MappedFile, ReadError> {
    let mut mapped = read_input(input, options, true)?;
    if mapped.rows.shape == FileShape::Json {
        make_pass(input, &mut |file, text| {
            let located = locate_rows(text, &mapped.rows);
            mapped.rows = located.map_err(|error| ReadError::new(file, None, error))?;
            Ok(())
        })?;
    }
    Ok(mapped)
}

fn read_input(
    input: &mut Input,
    options: &ReadOptions,
    maps_rows: bool,
) -> Result<MappedFile, ReadError> {
    let mut formats = detect_formats(input, options)?;
    survey_json(input, &mut formats)?;

    let read_fen = if options.any_castling { fen::parse_any_rights } else { fen::parse };
    let settings = CollectorSettings { read_fen, skips_invalid: options.skip_invalid, maps_rows };
    let mut collector = StartCollector::new(settings);
    if formats.len() > 1 {
        collector.rows.obstruct("it is an archive of several files");
    }
    let skipped = collect_starts(input, formats, options, &mut collector)?;
    if collector.starts.len() == 0 && !options.may_be_empty {
        let mut cause = "it holds no starts".to_owned();
        if let Some(first) = skipped.first() {
            let rows = counted(collector.skipped_count, "row");
            cause += &format!(", only {rows} that cannot be used, such as {first}");
        }
        return Err(ReadError::new(&input.name, None, cause));
    }
    Ok(MappedFile::from_collector(collector, skipped, &input.name))
}

impl MappedFile {
    fn from_collector(
        mut collector: StartCollector,
        skipped: Vec<ReadError>,
        name: &str,
    ) -> MappedFile {
        let mut notes = collector.take_notes();
        let schedule = match collector.rounds.into_schedule(&collector.starts) {
            Ok(schedule) => schedule,
            Err(note) => {
                notes.push(note);
                None
            }
        };
        let repeats = collector.starts.repeats();
        collector.left_behind.repeats = repeats.len();
        let row_starts = Arc::new(collector.starts);
        let file = StartFile {
            starts: Starts::from_packed(Arc::clone(&row_starts), &repeats),
            repeats: repeats.len(),
            schedule,
            notes: notes.iter().map(|note| format!("{name}: {note}")).collect(),
            left_behind: collector.left_behind,
            skipped,
            skipped_count: collector.skipped_count,
        };
        MappedFile { file, row_starts, repeats, rows: collector.rows }
    }
}

/// Calls `visit` with the name and content of each text of the input.
fn make_pass(
    input: &mut Input,
    visit: &mut dyn FnMut(&str, &mut dyn BufRead) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    match input.for_each_text(visit) {
        Ok(visited) => visited,
        Err(error) => Err(ReadError::new(&input.name, None, error)),
    }
}

/// Returns the format of each text. This pass also checks the size of the input, which is far
/// quicker than parsing up to the limit.
fn detect_formats(input: &mut Input, options: &ReadOptions) -> Result<Vec<TextFormat>, ReadError> {
    let mut formats = Vec::new();
    let mut size = UnpackedSize::default();
    make_pass(input, &mut |file, text| {
        formats.push(TextFormat::detect(file, text, options, &mut size)?);
        Ok(())
    })?;
    Ok(formats)
}

/// Fills in the survey of each text that is JSON.
fn survey_json(input: &mut Input, formats: &mut [TextFormat]) -> Result<(), ReadError> {
    if !formats.iter().any(|format| matches!(format, TextFormat::Json(_))) {
        return Ok(());
    }
    let mut formats = formats.iter_mut();
    make_pass(input, &mut |file, text| {
        if let Some(TextFormat::Json(survey)) = formats.next() {
            *survey = JsonSurvey::of(text).map_err(|error| error.in_file(file))?;
        }
        Ok(())
    })
}

/// Adds the starts of each text to the collector, and returns why the first rows were skipped.
fn collect_starts(
    input: &mut Input,
    formats: Vec<TextFormat>,
    options: &ReadOptions,
    collector: &mut StartCollector,
) -> Result<Vec<ReadError>, ReadError> {
    let mut skipped = Vec::new();
    let mut formats = formats.into_iter();
    make_pass(input, &mut |file, text| {
        let Some(format) = formats.next() else { return Ok(()) };
        format.read(file, text, options, collector)?;
        skipped.extend(collector.skipped.drain(..).map(|error| error.in_file(file)));
        skipped.truncate(MAX_LISTED_SKIPS);
        Ok(())
    })?;
    Ok(skipped)
}
