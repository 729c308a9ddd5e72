//! Writes a command's results to a file or to standard output.

use std::io::{self, Write};

use crate::evaluate::Results;
use crate::formats::{Cell, Exporter, Format, Output, RowWriter, VariantTag};
use crate::start::{Castling, Schedule, Starts};

/// The number of decimals to which shares are rounded in CSV and JSON rows.
pub(crate) const SHARE_DECIMALS: i32 = 4;

/// A function that writes the whole content of an output.
type WriteContent<'a> = &'a mut dyn FnMut(&mut dyn Write) -> io::Result<()>;

/// Writes to `output` like [`Output::write`]. That function is large and generic, so all commands
/// call it through this one, and it is compiled once for them.
pub(crate) fn write_to(output: &Output, content: WriteContent<'_>) -> anyhow::Result<()> {
    Ok(output.write(content)?)
}

/// Writes rows under the given column names, as a table, CSV, JSON or JSON Lines.
pub(crate) fn write_rows(
    out: &mut dyn Write,
    format: Format,
    columns: &[&str],
    rows: impl IntoIterator<Item = Vec<Cell>>,
) -> io::Result<()> {
    write_all(RowWriter::new(out, format, columns)?, &mut rows.into_iter())
}

/// Writes rows as a table, without as many of the `spare` columns as would make it too wide.
pub(crate) fn write_table(
    out: &mut dyn Write,
    columns: &[&str],
    spare: &[&str],
    rows: impl IntoIterator<Item = Vec<Cell>>,
) -> io::Result<()> {
    write_all(RowWriter::new(out, Format::Table, columns)?.sparing(spare), &mut rows.into_iter())
}

fn write_all(
    mut writer: RowWriter<&mut dyn Write>,
    rows: &mut dyn Iterator<Item = Vec<Cell>>,
) -> io::Result<()> {
    for cells in rows {
        writer.write(&cells)?;
    }
    writer.finish()?;
    Ok(())
}

/// An output that has been checked, and the way in which results are written to it.
pub(crate) struct Destination {
    pub output: Output,
    pub format: Format,
    pub castling: Castling,
    pub variant_tag: VariantTag,
}

impl Destination {
    pub(crate) fn new(output: Output, format: Format) -> Destination {
        Destination { output, format, castling: Castling::Xfen, variant_tag: VariantTag::default() }
    }

    pub(crate) fn write(&self, content: WriteContent<'_>) -> anyhow::Result<()> {
        write_to(&self.output, content)
    }

    pub(crate) fn write_rows(
        &self,
        columns: &[&str],
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> anyhow::Result<()> {
        let mut rows = rows.into_iter();
        self.write(&mut |out| write_rows(out, self.format, columns, &mut rows))
    }

    pub(crate) fn write_starts(&self, starts: &Starts) -> anyhow::Result<()> {
        self.write(&mut |out| self.exporter(starts, 0).write_starts(out, starts.iter()))?;
        self.warn_of_book_name(starts);
        Ok(())
    }

    pub(crate) fn write_schedule(&self, schedule: &Schedule) -> anyhow::Result<()> {
        let exporter = self.exporter(&schedule.starts(), 0);
        self.write(&mut |out| exporter.write_schedule(out, schedule))?;
        if matches!(self.format, Format::Fen | Format::Svg) {
            note!(
                "note: {} has no place for rounds; PGN, EPD, CSV and JSON keep them",
                self.format
            );
        }
        Ok(())
    }

    pub(crate) fn write_results(&self, results: &Results) -> anyhow::Result<()> {
        let starts = results.starts();
        let exporter = self.exporter(&starts, results.line_count());
        self.write(&mut |out| exporter.write_rows(out, results.rows()))?;
        if self.format == Format::Table && !results.is_empty() {
            note!("{}", key_to_evaluations(results));
        }
        self.warn_of_book_name(&starts);
        Ok(())
    }

    /// Says which file `what` was written to. Nothing is said of standard output.
    pub(crate) fn announce(&self, what: &str) {
        if let Some(path) = self.output.path() {
            note!("Wrote {what} to {}", path.display());
        }
    }

    fn exporter(&self, starts: &Starts, line_count: usize) -> Exporter {
        Exporter::new(self.format, self.castling)
            .with_variant_tag(self.variant_tag)
            .with_columns(starts.have_openings(), line_count)
    }

    /// Warns if other tools could not use the written file as a book, because of its name.
    pub(crate) fn warn_of_book_name(&self, starts: &Starts) {
        let Some(path) = self.output.path() else { return };
        let Some(name) = path.file_name() else { return };
        if !path.is_file() {
            return;
        }
        let name = name.to_string_lossy();
        if let Some(warning) = self.format.book_name_warning(&name, starts) {
            note!("warning: {name}: {warning}");
        }
    }
}

/// Says what the columns of a table of evaluations mean.
fn key_to_evaluations(results: &Results) -> String {
    let first_row = results.rows().next().and_then(Result::ok);
    let chance = if first_row.is_some_and(|row| row.chance.is_some()) {
        " chance: how likely a deeper search is to agree."
    } else {
        ""
    };
    format!(
        "Key: value ± error: White's lead in pawns.{chance} forecast: White wins/draws/Black wins, \
         between {}. --format csv has more.",
        results.model().players()
    )
}
