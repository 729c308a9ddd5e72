//! Writing starts, with or without their evaluations.

use std::io::{self, Write};
use std::path::Path;

use shakmaty::Color;

use super::lines::{FirstMove, movetext};
use super::{Cell, Records, VariantTag, pgn};
use crate::record::Row;
use crate::score::ForMover;
use crate::start::{Castling, Start, Starts};
use crate::text::{one_line, pawns};

/// A file format.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// Aligned columns, for reading
    #[default]
    Table,
    /// One FEN to a line
    Fen,
    /// One position to a line, with operations such as id and ce
    Epd,
    /// Portable Game Notation
    Pgn,
    /// Comma-separated values, with a header
    Csv,
    /// An array of rows
    Json,
    /// One JSON row to a line
    Jsonl,
    /// A diagram of one start
    Svg,
}

impl Format {
    /// Why OpenBench could not use a book of `starts` in this format under this name, if it could
    /// not. It goes by the name alone.
    pub fn book_name_warning(self, file_name: &str, starts: &Starts) -> Option<&'static str> {
        let says_chess960 =
            ["FRC", "960", "FISCHER"].iter().any(|word| file_name.to_uppercase().contains(word));
        match self {
            Format::Fen if !file_name.to_lowercase().contains(".epd") => {
                Some("OpenBench and fastchess take a book only as .epd or .pgn")
            }
            Format::Fen | Format::Epd | Format::Pgn if !says_chess960 && starts.need_chess960() => {
                Some(
                    "OpenBench plays a book as Chess960 only if its name contains FRC, 960 or Fischer, and these starts need that",
                )
            }
            _ => None,
        }
    }

    /// The format that a file's name announces, also if it is packed.
    pub fn of_path(path: &Path) -> Option<Format> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        match name
            .split('.')
            .skip(1)
            .filter(|extension| !super::output::PACKINGS.contains(extension))
            .last()?
        {
            "txt" => Some(Format::Table),
            "ndjson" => Some(Format::Jsonl),
            extension => crate::text::variant_named(extension),
        }
    }
}

const START_COLUMNS: &[&str] = &["id", "white", "black", "fen"];
const ROW_COLUMNS: &[&str] = &[
    "id", "white", "black", "fen", "cp", "mate", "value", "error", "chance", "wdl", "depth",
    "nodes", "pv", "engine", "limit",
];
const CSV_FORECAST_COLUMNS: &[&str] = &["forecast_white", "forecast_draw", "forecast_black"];
const OPENING_COLUMNS: &[&str] = &["start", "start_fen", "moves"];
const ROW_TABLE_COLUMNS: &[&str] =
    &["id", "value", "error", "chance", "score", "depth", "win/draw/loss", "forecast", "fen"];

/// Writes starts or evaluated starts in any [`Format`].
///
/// ```
/// use fractal960::{Castling, Exporter, Format, Set};
///
/// let mut book = Vec::new();
/// Exporter::new(Format::Fen, Castling::Shredder).write_starts(&mut book, Set::Chess960.starts().iter())?;
/// assert!(book.starts_with(b"bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1\n"));
/// # Ok::<_, std::io::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Exporter {
    format: Format,
    castling: Castling,
    has_openings: bool,
    has_lines: bool,
    variant_tag: VariantTag,
}

impl Exporter {
    /// An exporter that writes FENs with these castling letters.
    pub fn new(format: Format, castling: Castling) -> Exporter {
        Exporter {
            format,
            castling,
            has_openings: false,
            has_lines: false,
            variant_tag: VariantTag::default(),
        }
    }

    /// The same exporter, with this name for Chess960 in PGN.
    #[must_use]
    pub fn with_variant_tag(self, variant_tag: VariantTag) -> Exporter {
        Exporter { variant_tag, ..self }
    }

    /// The same exporter, with columns for openings and for first moves. Without this, a table or
    /// CSV has them only if its first row needs them.
    #[must_use]
    pub fn with_columns(self, has_openings: bool, has_lines: bool) -> Exporter {
        Exporter { has_openings, has_lines, ..self }
    }

    /// Adds the columns that the first row needs. JSON may have them in any row.
    fn fitted_to(self, start: Option<&Start>, has_lines: bool) -> Exporter {
        let is_json = matches!(self.format, Format::Json | Format::Jsonl);
        let has_opening = start.is_some_and(|start| start.opening().is_some());
        self.with_columns(
            self.has_openings || has_opening || is_json,
            self.has_lines || has_lines || is_json,
        )
    }

    fn opening_columns(self) -> &'static [&'static str] {
        match self.format {
            _ if !self.has_openings => &[],
            Format::Table => &["opening"],
            _ => OPENING_COLUMNS,
        }
    }

    fn opening_cells(self, start: &Start) -> Vec<Cell> {
        match start.opening().filter(|_| self.has_openings) {
            None => vec![Cell::Absent; self.opening_columns().len()],
            Some(opening) if self.format == Format::Table => {
                vec![format!("{}: {}", opening.start().id(), opening.in_san()).into()]
            }
            Some(opening) => {
                let moves = opening.moves().iter().map(|step| step.to_string().into()).collect();
                vec![
                    opening.start().id().into(),
                    opening.start().fen(self.castling).into(),
                    Cell::List(moves),
                ]
            }
        }
    }

    fn lines_cell(self, row: &Row) -> Option<Cell> {
        self.has_lines.then(|| match self.format {
            Format::Table | Format::Csv => row.first_moves_in_words().into(),
            _ => FirstMove::of(row)
                .map_or(Cell::Absent, |moves| Cell::Json(serde_json::json!(moves))),
        })
    }

    /// Writes starts alone.
    pub fn write_starts(
        self,
        out: &mut dyn Write,
        starts: impl IntoIterator<Item = Start>,
    ) -> io::Result<()> {
        if self.is_book() {
            return starts.into_iter().try_for_each(|start| self.write_entry(out, &start, None));
        }
        let mut starts = starts.into_iter().peekable();
        let fitted = self.fitted_to(starts.peek(), false);
        let mut records =
            Records::new(out, self.format, &[START_COLUMNS, fitted.opening_columns()].concat())?;
        for start in starts {
            records.write(
                &self
                    .start_cells(&start)
                    .into_iter()
                    .chain(fitted.opening_cells(&start))
                    .collect::<Vec<_>>(),
            )?;
        }
        records.finish().map(drop)
    }

    /// Writes evaluated starts, such as [`Results::rows`](crate::Results::rows) gives.
    ///
    /// # Errors
    ///
    /// If writing fails, or one of the rows is an error.
    pub fn write_rows<E>(
        self,
        out: &mut dyn Write,
        rows: impl IntoIterator<Item = Result<Row, E>>,
    ) -> io::Result<()>
    where
        E: Into<Box<dyn std::error::Error + Send + Sync>>,
    {
        let mut rows = rows.into_iter().map(|row| row.map_err(io::Error::other)).peekable();
        if self.is_book() {
            return rows.try_for_each(|row| {
                row.and_then(|row| self.write_entry(out, &row.start, Some(&row)))
            });
        }
        let is_table = self.format == Format::Table;
        let first = rows.peek().and_then(|row| row.as_ref().ok());
        let fitted = self
            .fitted_to(first.map(|row| &row.start), first.is_some_and(|row| row.lines.is_some()));
        let mut columns = match self.format {
            Format::Table => ROW_TABLE_COLUMNS.to_vec(),
            Format::Csv => [ROW_COLUMNS, CSV_FORECAST_COLUMNS].concat(),
            _ => [ROW_COLUMNS, &["forecast"]].concat(),
        };
        columns.extend(fitted.opening_columns().iter().chain(fitted.has_lines.then_some(&"lines")));
        let mut records = Records::new(out, self.format, &columns)?;
        for row in rows {
            let row = row?;
            let mut cells = if is_table { self.table_cells(&row) } else { self.row_cells(&row) };
            cells.extend(
                fitted.opening_cells(&row.start).into_iter().chain(fitted.lines_cell(&row)),
            );
            records.write(&cells)?;
        }
        records.finish().map(drop)
    }

    fn is_book(self) -> bool {
        matches!(self.format, Format::Fen | Format::Epd | Format::Pgn | Format::Svg)
    }

    fn start_cells(self, start: &Start) -> [Cell; 4] {
        let [white, black] = Color::ALL.map(|side| start.number(side).into());
        [start.id().into(), white, black, start.fen(self.castling).into()]
    }

    fn row_cells(self, row: &Row) -> Vec<Cell> {
        let found = &row.evaluation;
        let rest = [
            found.score().cp().into(),
            found.score().mate().into(),
            found.value().into(),
            row.error.map(|error| Cell::rounded(error, 1)).into(),
            row.chance.map(|chance| Cell::rounded(chance, 3)).into(),
            found
                .wdl()
                .map(|wdl| Cell::List(vec![wdl.win.into(), wdl.draw.into(), wdl.loss.into()]))
                .into(),
            found.depth().into(),
            found.nodes().into(),
            Cell::List(found.pv().iter().map(|step| step.to_string().into()).collect()),
            row.engine.to_string().into(),
            row.limit.to_string().into(),
        ];
        let shares = row.forecast.map(|forecast| [forecast.white, forecast.draw, forecast.black]);
        let forecast = match self.format {
            Format::Csv => {
                (0..3).map(|result| shares.map(|shares| shares[result]).into()).collect()
            }
            _ => vec![Cell::Json(serde_json::json!(row.forecast))],
        };
        self.start_cells(&row.start).into_iter().chain(rest).chain(forecast).collect()
    }

    fn table_cells(self, row: &Row) -> Vec<Cell> {
        let found = &row.evaluation;
        let in_percent = |shares: [f64; 3]| {
            format!("{:.0}/{:.0}/{:.0}%", 100.0 * shares[0], 100.0 * shares[1], 100.0 * shares[2])
        };
        vec![
            Some(row.start.id()).filter(|id| *id != row.start.fen(Castling::Xfen)).into(),
            found.value().map(pawns).into(),
            row.error.map_or("unknown".into(), |error| format!("±{:.2}", error / 100.0)).into(),
            row.chance.map(|chance| format!("{:.0}%", 100.0 * chance)).into(),
            found.score().to_string().into(),
            found.depth().into(),
            found
                .wdl()
                .map(|wdl| {
                    in_percent([wdl.win, wdl.draw, wdl.loss].map(|share| f64::from(share) / 1000.0))
                })
                .into(),
            row.forecast
                .map(|forecast| in_percent([forecast.white, forecast.draw, forecast.black]))
                .into(),
            row.start.fen(self.castling).into(),
        ]
    }

    fn write_entry(self, out: &mut dyn Write, start: &Start, row: Option<&Row>) -> io::Result<()> {
        match self.format {
            Format::Epd => self.write_epd(out, start, row),
            Format::Pgn => self.write_pgn(out, start, row),
            Format::Svg => out.write_all(super::diagram::svg(start).as_bytes()),
            _ => writeln!(out, "{}", start.fen(self.castling)),
        }
    }

    fn write_epd(self, out: &mut dyn Write, start: &Start, row: Option<&Row>) -> io::Result<()> {
        let fen = start.fen(self.castling);
        let mut fields = fen.rsplitn(3, ' ');
        let [fullmoves, halfmoves, position] = [(); 3].map(|()| fields.next().unwrap_or_default());
        out.write_all(position.as_bytes())?;
        // The standard wants operations in ASCII order.
        if let Some(Row { evaluation, .. }) = row {
            write!(out, " acd {}; acn {};", evaluation.depth(), evaluation.nodes())?;
            // A mated side would get -32767, which the standard keeps for illegal positions.
            if evaluation.score().mate() != Some(0) {
                write!(
                    out,
                    " ce {};",
                    ForMover::from_white(evaluation.score(), start.turn()).centipawns()
                )?;
            }
        }
        if (halfmoves, fullmoves) != ("0", "1") {
            write!(out, " fmvn {fullmoves}; hmvc {halfmoves};")?;
        }
        writeln!(
            out,
            " id \"{}\";",
            one_line(&start.id()).replace('\\', "\\\\").replace('"', "\\\"")
        )
    }

    fn write_pgn(self, out: &mut dyn Write, start: &Start, row: Option<&Row>) -> io::Result<()> {
        let (first, moves) = start.with_moves();
        let mut tags = vec![("Event", format!("Starting Position {}", first.id()))];
        let unknown = [
            ("Site", "?"),
            ("Date", "????.??.??"),
            ("Round", "?"),
            ("White", "?"),
            ("Black", "?"),
            ("Result", "*"),
        ];
        tags.extend(unknown.map(|(name, value)| (name, value.to_owned())));
        tags.extend(pgn::start_tags(first, self.castling, self.variant_tag));
        if let Some(row) = row {
            let value =
                row.evaluation.value().map_or_else(|| row.evaluation.score().to_string(), pawns);
            tags.extend([
                ("Annotator", format!("{} at {}", row.engine, row.limit)),
                ("Evaluation", value),
            ]);
            tags.extend(row.forecast.map(|forecast| ("Forecast", forecast.to_string())));
        }
        pgn::write_game(out, &tags, movetext(first, moves), "*")
    }
}
