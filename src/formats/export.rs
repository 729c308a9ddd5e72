//! Writing starts, with or without their evaluations.
//!
//! FEN, EPD, PGN and SVG are written as one [`BookEntry`] for each start. The other formats have
//! rows and columns. Each `..._columns` function here has a `..._cells` function that must yield
//! the same fields in the same order.

use std::io::{self, Write};

use shakmaty::Color;
use shakmaty::uci::UciMove;

use super::book_entry::{BookEntry, EVALUATION_OPCODES, EVALUATION_TAGS};
use super::san::FirstMove;
use super::{Cell, Format, RowWriter, VariantTag, csv_columns};
use crate::record::Row;
use crate::start::{Castling, Schedule, Start};
use crate::text::pawns_or_estimate;

pub(super) const START_COLUMNS: &[&str] = &["id", "white", "black", "fen"];
const EVALUATION_COLUMNS: &[&str] =
    &["cp", "mate", "value", "error", "chance", "wdl", "depth", "nodes", "pv", "engine", "limit"];
const BEACON_COLUMNS: &[&str] = &["beacon", "pool_sha256"];
pub(super) const OPENING_COLUMNS: &[&str] = &["start", "start_fen", "moves"];
pub(super) const LINES_COLUMN: &str = "lines";
/// This column comes last, so that programs which count the columns before it keep working.
pub(super) const ESTIMATED_COLUMN: &str = "estimated";
/// The columns of an evaluated start in a table, which is for people to read.
const TABLE_COLUMNS: &[&str] =
    &["id", "pieces", "value", "error", "chance", "forecast", "depth", "fen"];
/// The columns that a table leaves out if it is too wide: numbers that the id repeats, and the depth.
const SPARE_COLUMNS: &[&str] = &["white", "black", "depth"];

/// Writes starts or evaluated starts in any [`Format`].
///
/// ```
/// use fractal960::{Castling, Exporter, Format, Set};
///
/// let mut book = Vec::new();
/// let exporter = Exporter::new(Format::Fen, Castling::Shredder);
/// exporter.write_starts(&mut book, Set::Chess960.starts().iter())?;
/// assert!(book.starts_with(b"bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1\n"));
/// # Ok::<_, std::io::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Exporter {
    format: Format,
    castling: Castling,
    /// Whether there are columns for the opening that leads to a start.
    has_openings: bool,
    /// How many of a start's best first moves have columns.
    lines: usize,
    variant_tag: VariantTag,
}

impl Exporter {
    /// Returns an exporter that writes this format, with these castling letters in its FENs.
    pub fn new(format: Format, castling: Castling) -> Exporter {
        Exporter {
            format,
            castling,
            has_openings: false,
            lines: 0,
            variant_tag: VariantTag::default(),
        }
    }

    /// Returns the same exporter, with this name for Chess960 in PGN.
    #[must_use]
    pub fn with_variant_tag(self, variant_tag: VariantTag) -> Exporter {
        Exporter { variant_tag, ..self }
    }

    /// Returns the same exporter, with columns for openings and for the best `lines` first moves.
    /// Otherwise a table or CSV has those columns only if its first row needs them.
    #[must_use]
    pub fn with_columns(self, has_openings: bool, lines: usize) -> Exporter {
        Exporter { has_openings, lines, ..self }
    }

    /// Writes starts without evaluations.
    ///
    /// # Errors
    ///
    /// Fails if writing fails.
    pub fn write_starts(
        self,
        out: &mut dyn Write,
        starts: impl IntoIterator<Item = Start>,
    ) -> io::Result<()> {
        self.write_unevaluated(out, &mut starts.into_iter())
    }

    /// Writes starts with their rounds and any beacons. FEN and SVG have no place for either.
    ///
    /// # Errors
    ///
    /// Fails if writing fails.
    pub fn write_schedule(self, out: &mut dyn Write, schedule: &Schedule) -> io::Result<()> {
        let entries = schedule.entries();
        if self.writes_book() {
            for entry in entries {
                self.write_entry(out, BookEntry::of_scheduled(entry))?;
            }
            return Ok(());
        }
        let has_beacons =
            self.format != Format::Table && entries.iter().any(|entry| entry.beacon.is_some());
        let fitted = self.with_columns(schedule.starts().have_openings(), 0);
        let mut columns = vec!["round"];
        columns.extend(fitted.unevaluated_columns());
        if has_beacons {
            columns.extend(BEACON_COLUMNS);
        }
        let mut writer = RowWriter::new(out, self.format, &columns)?.sparing(SPARE_COLUMNS);
        for entry in entries {
            let mut cells = vec![entry.round.into()];
            cells.extend(fitted.unevaluated_cells(&entry.start));
            if has_beacons {
                let beacon = entry.beacon.as_ref();
                cells.push(beacon.map(|beacon| beacon.text.clone()).into());
                cells.push(beacon.map(|beacon| beacon.pool_sha256.clone()).into());
            }
            writer.write(&cells)?;
        }
        writer.finish()?;
        Ok(())
    }

    /// Writes evaluated starts, such as those from [`Results::rows`](crate::Results::rows).
    ///
    /// # Errors
    ///
    /// Fails if writing fails, or if one of the rows is an error.
    pub fn write_rows<E>(
        self,
        out: &mut dyn Write,
        rows: impl IntoIterator<Item = Result<Row, E>>,
    ) -> io::Result<()>
    where
        E: Into<Box<dyn std::error::Error + Send + Sync>>,
    {
        self.write_evaluated(out, &mut rows.into_iter().map(|row| row.map_err(io::Error::other)))
    }

    /// Does the work of [`Exporter::write_starts`], and is compiled only once.
    fn write_unevaluated(
        self,
        out: &mut dyn Write,
        starts: &mut dyn Iterator<Item = Start>,
    ) -> io::Result<()> {
        if self.writes_book() {
            for start in starts {
                self.write_entry(out, BookEntry::of_start(&start))?;
            }
            return Ok(());
        }
        let mut starts = starts.peekable();
        let fitted = self.fitted_to(starts.peek(), 0);
        let mut writer =
            RowWriter::new(out, self.format, &fitted.unevaluated_columns())?.sparing(SPARE_COLUMNS);
        for start in starts {
            writer.write(&fitted.unevaluated_cells(&start))?;
        }
        writer.finish()?;
        Ok(())
    }

    /// Does the work of [`Exporter::write_rows`], and is compiled only once.
    fn write_evaluated(
        self,
        out: &mut dyn Write,
        rows: &mut dyn Iterator<Item = io::Result<Row>>,
    ) -> io::Result<()> {
        if self.writes_book() {
            for row in rows {
                self.write_entry(out, BookEntry::of_row(&row?))?;
            }
            return Ok(());
        }
        let mut rows = rows.peekable();
        let fitted = match rows.peek() {
            Some(Ok(first)) => {
                self.fitted_to(Some(&first.start), first.lines.as_ref().map_or(0, Vec::len))
            }
            _ => self.fitted_to(None, 0),
        };
        let mut writer = RowWriter::with_owned_names(out, self.format, fitted.evaluated_columns())?
            .sparing(SPARE_COLUMNS);
        for row in rows {
            writer.write(&fitted.evaluated_cells(&row?))?;
        }
        writer.finish()?;
        Ok(())
    }

    /// Returns the names of the fields that an evaluation adds to those of its start.
    pub(super) fn evaluation_names(self) -> Vec<String> {
        match self.format {
            Format::Epd => EVALUATION_OPCODES.map(String::from).into(),
            Format::Pgn => EVALUATION_TAGS.map(String::from).into(),
            _ => {
                let fitted = self.fitted_to(None, 0);
                let of_start = fitted.unevaluated_columns();
                let mut names = fitted.evaluated_columns();
                names.retain(|name| !of_start.contains(&name.as_str()));
                names
            }
        }
    }

    /// Returns the fields that an export has for one start: its columns, its EPD operations or its
    /// PGN tags. `is_evaluated` asks for the columns of an evaluation even if there is no `row`.
    /// Those are then empty, and so are all columns if there is no `start`.
    pub(super) fn fields(
        self,
        start: Option<&Start>,
        row: Option<&Row>,
        is_evaluated: bool,
    ) -> Vec<(String, Cell)> {
        if self.writes_book() {
            let Some(start) = start else { return Vec::new() };
            let entry = row.map_or(BookEntry::of_start(start), BookEntry::of_row);
            let fields = match self.format {
                Format::Epd => entry.operations(&start.fen(self.castling)),
                Format::Pgn => entry.tags(self.castling, self.variant_tag),
                _ => Vec::new(),
            };
            return fields.into_iter().map(|(name, text)| (name.into(), text.into())).collect();
        }
        let fitted = self.fitted_to(None, 0);
        if let Some(row) = row {
            return fitted
                .evaluated_columns()
                .into_iter()
                .zip(fitted.evaluated_cells(row))
                .collect();
        }
        let start_columns = fitted.unevaluated_columns();
        let start_cells = start.map(|start| fitted.unevaluated_cells(start)).unwrap_or_default();
        let columns = if is_evaluated {
            fitted.evaluated_columns()
        } else {
            start_columns.iter().copied().map(String::from).collect()
        };
        let mut fields = Vec::new();
        for name in columns {
            let index = start_columns.iter().position(|&column| column == name);
            let is_optional = name == LINES_COLUMN || OPENING_COLUMNS.contains(&name.as_str());
            let cell = match index.and_then(|index| start_cells.get(index)) {
                Some(cell) => cell.clone(),
                None if is_optional => Cell::Absent,
                None => Cell::Null,
            };
            fields.push((name, cell));
        }
        fields
    }

    fn writes_book(self) -> bool {
        matches!(self.format, Format::Fen | Format::Epd | Format::Pgn | Format::Svg)
    }

    fn write_entry(self, out: &mut dyn Write, entry: BookEntry<'_>) -> io::Result<()> {
        entry.write(out, self.format, self.castling, self.variant_tag)
    }

    /// Adds the columns that the first row needs, given its start and its number of lines.
    fn fitted_to(self, first_start: Option<&Start>, first_lines: usize) -> Exporter {
        let lines = self.lines.max(first_lines);
        // JSON leaves out the fields that a row lacks, so any row may have an opening and lines.
        if matches!(self.format, Format::Json | Format::Jsonl) {
            return self.with_columns(true, lines.max(1));
        }
        let has_opening = first_start.is_some_and(|start| start.opening().is_some());
        self.with_columns(self.has_openings || has_opening, lines)
    }

    fn unevaluated_columns(self) -> Vec<&'static str> {
        let mut columns = START_COLUMNS.to_vec();
        if self.format == Format::Csv {
            columns.extend(csv_columns::RANK_COLUMNS);
        }
        columns.extend(self.opening_columns());
        columns
    }

    fn unevaluated_cells(self, start: &Start) -> Vec<Cell> {
        let mut cells = Vec::with_capacity(START_COLUMNS.len() + OPENING_COLUMNS.len());
        cells.extend(self.start_cells(start));
        if self.format == Format::Csv {
            cells.extend(csv_columns::rank_cells(start));
        }
        cells.extend(self.opening_cells(start));
        cells
    }

    fn evaluated_columns(self) -> Vec<String> {
        let leading = match self.format {
            Format::Table => TABLE_COLUMNS.to_vec(),
            _ => [START_COLUMNS, EVALUATION_COLUMNS].concat(),
        };
        let mut columns: Vec<String> = leading.into_iter().map(String::from).collect();
        match self.format {
            Format::Table => {}
            Format::Csv => columns.extend(csv_columns::evaluation_columns(self.lines)),
            _ => columns.push("forecast".into()),
        }
        columns.extend(self.opening_columns().iter().copied().map(String::from));
        if self.lines > 0 {
            columns.push(LINES_COLUMN.into());
        }
        if self.format != Format::Table {
            columns.push(ESTIMATED_COLUMN.into());
        }
        columns
    }

    fn evaluated_cells(self, row: &Row) -> Vec<Cell> {
        let mut cells = match self.format {
            Format::Table => self.table_cells(row),
            _ => self.start_cells(&row.start).into_iter().chain(evaluation_cells(row)).collect(),
        };
        match self.format {
            Format::Table => {}
            Format::Csv => csv_columns::push_evaluation_cells(&mut cells, row, self.lines),
            _ => cells.push(Cell::Json(serde_json::json!(row.forecast))),
        }
        cells.extend(self.opening_cells(&row.start));
        if self.lines > 0 {
            cells.push(self.lines_cell(row));
        }
        if self.format != Format::Table {
            cells.push(row.evaluation.is_estimate().into());
        }
        cells
    }

    fn opening_columns(self) -> &'static [&'static str] {
        if !self.has_openings {
            &[]
        } else if self.format == Format::Table {
            &["opening"]
        } else {
            OPENING_COLUMNS
        }
    }

    fn opening_cells(self, start: &Start) -> Vec<Cell> {
        if !self.has_openings {
            return Vec::new();
        }
        let Some(opening) = start.opening() else {
            return vec![Cell::Absent; self.opening_columns().len()];
        };
        let initial = opening.start();
        if self.format == Format::Table {
            return vec![format!("{}: {}", initial.id(), opening.in_san()).into()];
        }
        vec![initial.id().into(), initial.fen(self.castling).into(), moves_cell(opening.moves())]
    }

    /// Returns the cells of [`START_COLUMNS`].
    fn start_cells(self, start: &Start) -> [Cell; 4] {
        [
            start.id().into(),
            start.number(Color::White).into(),
            start.number(Color::Black).into(),
            start.fen(self.castling).into(),
        ]
    }

    /// Returns the cells of [`TABLE_COLUMNS`].
    fn table_cells(self, row: &Row) -> Vec<Cell> {
        let evaluation = &row.evaluation;
        // The id of a position without a name or number is its FEN, which has its own column.
        let id = row.start.id();
        let id = if id == row.start.fen(Castling::Xfen) { Cell::Null } else { id.into() };
        let error = match row.error {
            Some(centipawns) => format!("±{:.2}", centipawns / 100.0),
            None => "unknown".to_owned(),
        };
        let forecast =
            row.forecast.map(|shares| in_percent([shares.white, shares.draw, shares.black]));
        let value = match evaluation.value() {
            Some(value) => pawns_or_estimate(value, evaluation.is_estimate()),
            None => evaluation.score().to_string(),
        };
        // Back ranks or an opening say in less room what the FEN would.
        let needs_fen = row.start.ranks().is_none() && row.start.opening().is_none();
        vec![
            id,
            pieces_beside_id(&row.start).into(),
            value.into(),
            error.into(),
            row.chance.map(|chance| format!("{:.0}%", 100.0 * chance)).into(),
            forecast.into(),
            if_searched(row, evaluation.depth().into()),
            needs_fen.then(|| row.start.fen(self.castling)).into(),
        ]
    }

    /// Returns the cell with a row's best first moves.
    fn lines_cell(self, row: &Row) -> Cell {
        if matches!(self.format, Format::Table | Format::Csv) {
            return row.first_moves_in_words().into();
        }
        match FirstMove::all_of(row) {
            Some(moves) => Cell::Json(serde_json::json!(moves)),
            None => Cell::Absent,
        }
    }
}

/// Returns a start's back ranks, unless its id already spells them.
fn pieces_beside_id(start: &Start) -> Option<String> {
    let (white, black) = start.ranks()?;
    let white = white.to_string();
    if start.id().starts_with(&white) {
        return None;
    }
    let black = black.to_string();
    Some(if white == black { white } else { format!("{white}/{}", black.to_lowercase()) })
}

/// Returns the cells of [`EVALUATION_COLUMNS`].
fn evaluation_cells(row: &Row) -> [Cell; EVALUATION_COLUMNS.len()] {
    let evaluation = &row.evaluation;
    let wdl = evaluation
        .wdl()
        .map(|wdl| Cell::List(vec![wdl.win.into(), wdl.draw.into(), wdl.loss.into()]));
    [
        if_searched(row, evaluation.score().cp().into()),
        evaluation.score().mate().into(),
        evaluation.value().into(),
        row.error.map(|error| Cell::rounded(error, 1)).into(),
        row.chance.map(|chance| Cell::rounded(chance, 3)).into(),
        wdl.into(),
        if_searched(row, evaluation.depth().into()),
        evaluation.nodes().into(),
        moves_cell(evaluation.pv()),
        row.engine.to_string().into(),
        row.limit.to_string().into(),
    ]
}

/// Returns `cell`, or an empty cell if the row is an estimate and so has no score or depth.
fn if_searched(row: &Row, cell: Cell) -> Cell {
    if row.evaluation.is_estimate() { Cell::Null } else { cell }
}

fn moves_cell(moves: &[UciMove]) -> Cell {
    Cell::List(moves.iter().map(|uci| uci.to_string().into()).collect())
}

/// Formats the shares of wins, draws and losses as `30/50/20%`.
fn in_percent([wins, draws, losses]: [f64; 3]) -> String {
    format!("{:.0}/{:.0}/{:.0}%", 100.0 * wins, 100.0 * draws, 100.0 * losses)
}
