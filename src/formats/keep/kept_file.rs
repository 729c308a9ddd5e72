//! A file of starts that is read again, so that its rows can be written back.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::arrange::RowArranger;
use super::editor::RowEditor;
use super::error::{KeepError, unsuitable};
use super::evaluations::EvaluationQueue;
use super::options::{FieldPolicy, RewriteOptions, RewriteSummary};
use super::piece_source::PieceSource;
use super::plan::RewritePlan;
use super::rewrite::{DROPPED, Rewriter, UNEVALUATED};
use crate::formats::input::{BUFFER_BYTES, Input};
use crate::formats::read::{MappedFile, open_spooled, read_mapped};
use crate::formats::{Format, ReadError, ReadOptions, StartFile};
use crate::record::Row;
use crate::start::Starts;

/// A file of starts whose own rows can be written back: filtered, sorted, or with evaluations.
///
/// The rows are not held in memory, but read again. A position that the file repeats is one start,
/// and all its rows are written.
///
/// ```
/// use fractal960::formats::{KeptFile, ReadOptions, RewriteOptions};
/// use fractal960::start::Filter;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("starts.csv");
/// std::fs::write(&path, "start,note\n518,too well known\n0,\"sharp, they say\"\n")?;
/// let mut file = KeptFile::read(&path, &ReadOptions::default())?;
/// let kept = file.content().starts.filter(|start| Filter::NotClassical.accepts(start));
///
/// let mut out = Vec::new();
/// file.write_starts(&mut out, &kept, &RewriteOptions::default())?;
/// assert_eq!(out, b"start,note\n0,\"sharp, they say\"\n");
/// # Ok::<_, Box<dyn std::error::Error>>(())
/// ```
pub struct KeptFile {
    input: Input,
    path: PathBuf,
    /// The length and the checksum that the file had before it was read. A pipe has none.
    checksum: Option<(u64, u32)>,
    mapped: MappedFile,
    removes_castling: bool,
}

impl KeptFile {
    /// Reads a file as [`StartFile::read`] does. The path `-` means standard input.
    ///
    /// # Errors
    ///
    /// Fails for the same reasons as [`read_starts`](crate::read_starts).
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<KeptFile, ReadError> {
        let path = path.as_ref().to_owned();
        // If the file cannot be read, opening it says why.
        let checksum =
            if path != Path::new("-") && path.is_file() { checksum(&path).ok() } else { None };
        let mut input = open_spooled(&path)?;
        let mapped = read_mapped(&mut input, options)?;
        input.close_for_now();
        Ok(KeptFile { input, path, checksum, mapped, removes_castling: false })
    }

    /// Returns the file's starts, and the notes on how it was read.
    pub fn content(&self) -> &StartFile {
        &self.mapped.file
    }

    /// Returns the same file, with starts that have no castling rights.
    #[must_use]
    pub fn without_castling(mut self) -> KeptFile {
        self.mapped.file.starts = self.mapped.file.starts.without_castling();
        self.removes_castling = true;
        self
    }

    /// Checks that the rows can be written with these options, so that no work is done in vain.
    ///
    /// # Errors
    ///
    /// Fails if the file does not have one row for each start, or if the format cannot hold them.
    pub fn check(&self, options: &RewriteOptions) -> Result<(), KeepError> {
        self.plan(options)?;
        Ok(())
    }

    /// Writes the rows of the `kept` starts, and whatever stands between the rows. `kept` must come
    /// from the starts of [`KeptFile::content`] by filtering, sampling, evaluating or selecting.
    ///
    /// # Errors
    ///
    /// Fails as [`KeptFile::check`] does, if the file has changed since it was read, or if writing
    /// fails.
    pub fn write_starts(
        &mut self,
        out: &mut dyn Write,
        kept: &Starts,
        options: &RewriteOptions,
    ) -> Result<RewriteSummary, KeepError> {
        self.write(out, kept, None, options)
    }

    /// Like [`KeptFile::write_starts`], but with an evaluation for each of the `kept` starts, in
    /// their order. [`Results::starts`](crate::Results::starts) and
    /// [`Results::rows`](crate::Results::rows) give the two.
    ///
    /// # Errors
    ///
    /// Fails as [`KeptFile::write_starts`] does, or if one of the rows is an error.
    pub fn write_rows<E>(
        &mut self,
        out: &mut dyn Write,
        kept: &Starts,
        rows: impl IntoIterator<Item = Result<Row, E>>,
        options: &RewriteOptions,
    ) -> Result<RewriteSummary, KeepError>
    where
        E: Into<Box<dyn std::error::Error + Send + Sync>>,
    {
        let mut rows = rows.into_iter().map(|row| row.map_err(io::Error::other));
        self.write(out, kept, Some(EvaluationQueue::new(&mut rows)), options)
    }

    fn write(
        &mut self,
        out: &mut dyn Write,
        kept: &Starts,
        evaluations: Option<EvaluationQueue<'_>>,
        options: &RewriteOptions,
    ) -> Result<RewriteSummary, KeepError> {
        let plan = self.plan(options)?;
        let ranks = self.ranks(kept, options)?;
        if options.replaces_input && ranks.iter().all(|&rank| rank == DROPPED) {
            return Err(KeepError::NothingKept(self.input.name.clone()));
        }
        self.check_unchanged()?;

        let name = self.input.name.clone();
        let mut source = PieceSource::new(&mut self.input, &self.mapped.rows, plan, options)?;
        let mut editor = None;
        let mut repeated = Vec::new();
        if options.fields != FieldPolicy::Unchanged {
            let has_openings = self.mapped.row_starts.has_openings();
            let editor =
                editor.insert(RowEditor::new(plan, options, has_openings, evaluations.is_some()));
            source.for_each(&mut |piece| {
                editor.survey(piece);
                Ok(())
            })?;
            repeated =
                self.mapped.repeats.iter().map(|repeat| repeat.first).sorted().dedup().collect();
        }
        let mut rewriter = Rewriter {
            name: &name,
            mapped: &self.mapped,
            options,
            removes_castling: self.removes_castling,
            ranks,
            repeated,
            editor,
            evaluations,
            arranger: RowArranger::new(out, source.encoding, plan.target(), options.is_sorted)?,
            start_count: 0,
            repeat_count: 0,
            summary: RewriteSummary {
                format: plan.format,
                has_left_out_text: source.has_left_out_text,
                ..RewriteSummary::default()
            },
        };
        source.for_each(&mut |piece| rewriter.add(piece))?;
        let Rewriter { arranger, editor, mut summary, .. } = rewriter;
        if arranger.is_unsortable() {
            return Err(unsuitable(
                &name,
                "sorting would move rows of its JSON out of their lists",
            ));
        }
        arranger.finish()?;
        self.input.close_for_now();
        self.check_unchanged()?;
        summary.renamed = editor.map(|editor| Vec::from_iter(editor.renamed)).unwrap_or_default();
        Ok(summary)
    }

    fn plan(&self, options: &RewriteOptions) -> Result<RewritePlan, KeepError> {
        let name = &self.input.name;
        if let Some(obstacle) = self.mapped.rows.obstacle {
            return Err(unsuitable(name, obstacle));
        }
        let plan = RewritePlan::new(&self.mapped.rows, Format::of_path(&self.path), options)
            .map_err(|format| KeepError::Format { file: name.clone(), format })?;
        if self.removes_castling
            && options.fields == FieldPolicy::AsExported
            && plan.format == Format::Pgn
            && self.mapped.row_starts.has_openings()
        {
            return Err(unsuitable(name, "removing the castling rights would drop its moves"));
        }
        Ok(plan)
    }

    /// Returns the rank of each of the file's distinct starts.
    fn ranks(&self, kept: &Starts, options: &RewriteOptions) -> Result<Vec<u32>, KeepError> {
        let all = &self.mapped.file.starts;
        let indices_of = |starts: &Starts| {
            starts.indices_in(all).ok_or_else(|| KeepError::ForeignStarts(self.input.name.clone()))
        };
        let mut ranks = vec![DROPPED; all.len()];
        if let Some(unevaluated) = &options.unevaluated {
            for index in indices_of(unevaluated)? {
                ranks[index as usize] = UNEVALUATED;
            }
        }
        for (index, rank) in indices_of(kept)?.into_iter().zip(0..) {
            ranks[index as usize] = rank;
        }
        Ok(ranks)
    }

    /// Fails if the file was changed, or if an editor has put another file in its place.
    fn check_unchanged(&self) -> Result<(), KeepError> {
        if self.checksum.is_some() && checksum(&self.path).ok() != self.checksum {
            return Err(KeepError::Changed(self.input.name.clone()));
        }
        Ok(())
    }
}

impl std::fmt::Debug for KeptFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("KeptFile").field("path", &self.path).finish_non_exhaustive()
    }
}

fn checksum(path: &Path) -> io::Result<(u64, u32)> {
    let mut file = BufReader::with_capacity(BUFFER_BYTES, File::open(path)?);
    let mut hasher = crc32fast::Hasher::new();
    let mut length = 0;
    loop {
        let chunk = file.fill_buf()?;
        let chunk_length = chunk.len();
        if chunk_length == 0 {
            return Ok((length, hasher.finalize()));
        }
        hasher.update(chunk);
        length += chunk_length as u64;
        file.consume(chunk_length);
    }
}
