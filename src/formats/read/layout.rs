//! Telling a table from a list of starts, and finding a table's separator and heading.

use itertools::Itertools;

use super::cells::{csv_reader, decode_cells};
use super::column_choice::ColumnChoice;
use super::columns::{Column, StartNotation, may_name_starts, normalise, surest_columns};
use super::start_line::{is_comment, is_position, split_entries};
use crate::text::plain;

/// The heading is looked for in this many lines, because a title and notes may stand above it.
const TOP_LINES: usize = 30;
/// The samples of a table's columns come from at most this many rows.
const MAX_SAMPLED_ROWS: usize = 1000;
/// Columns beyond this many are not sampled.
const MAX_COLUMNS: usize = 2000;
/// The separators other than a space. If two are equally common in a line, the later one wins.
const SEPARATORS: [u8; 4] = *b",|;\t";

/// How the lines of a text are to be read.
pub(super) enum TextLayout {
    /// Each line has any number of starts, after the skipped lines, which end with a heading.
    List {
        skipped_lines: usize,
    },
    Table(TableLayout),
}

/// The shape of a table, and a sample of its columns.
pub(super) struct TableLayout {
    /// The number of lines before the first row.
    pub skipped_lines: usize,
    pub separator: u8,
    /// The number of cells in the heading, or 0 if there is no heading.
    pub heading_cells: usize,
    pub columns: Vec<Column>,
}

/// A line near the top of a text, which is neither blank nor a comment.
struct TopLine<'a> {
    /// The number of lines above this line.
    index: usize,
    text: &'a str,
}

impl TextLayout {
    /// Returns the layout of a text that begins with the whole lines in `sample`. `requested` is
    /// the column that the user has asked for, if any.
    pub(super) fn detect(sample: &str, requested: Option<&str>) -> TextLayout {
        let top = top_lines(sample);
        // A title may hold a number, but no back rank or FEN, so no heading comes after those.
        let first_sure_start =
            top.iter().position(|line| surest_notation(line.text) > Some(StartNotation::Number));
        let named_heading = top[..first_sure_start.unwrap_or(top.len())]
            .iter()
            .find(|line| names_start_column(line.text, requested));
        let heading = named_heading.or_else(|| line_above_starts(&top, first_sure_start));
        let Some(first_line) = heading.or(top.first()) else {
            return TextLayout::List { skipped_lines: 0 };
        };
        let skipped_lines = heading.map_or(0, |heading| heading.index + 1);
        let rows = top.iter().filter(|line| line.index >= skipped_lines);
        let rows = rows.map(|line| line.text).collect_vec();

        // Spaces separate nothing in a heading such as `Start position`, or in a list of FENs.
        let has_inner_spaces =
            named_heading.is_some() || rows.first().is_some_and(|row| is_position(&plain(row)));
        let separator = match find_separator(first_line.text) {
            Some(b' ') if has_inner_spaces => None,
            separator => separator,
        };
        let Some(separator) = separator else {
            // Numbers under an unknown heading may mean anything. As a table of one column they are
            // read only if the user asks for that column.
            if heading.is_some() && named_heading.is_none() && first_sure_start.is_none() {
                return TextLayout::Table(TableLayout::sample(sample, b',', heading));
            }
            return TextLayout::List { skipped_lines };
        };

        let table = TableLayout::sample(sample, separator, heading);
        if heading.is_some() || requested.is_some() || table.has_distinct_columns(&rows) {
            TextLayout::Table(table)
        } else {
            TextLayout::List { skipped_lines: 0 }
        }
    }
}

impl TableLayout {
    /// Samples the columns from the rows of `sample` that follow the heading.
    fn sample(sample: &str, separator: u8, heading: Option<&TopLine<'_>>) -> TableLayout {
        let mut names = Vec::new();
        let mut skipped_lines = 0;
        if let Some(heading) = heading {
            names = split_cells(heading.text, Some(separator));
            skipped_lines = heading.index + 1;
        }
        let mut columns = Vec::new();
        add_columns(&mut columns, names.len(), &names);
        // Each line is split on its own, so that a stray quote hides no later row.
        let lines = sample.lines().skip(skipped_lines).filter(|line| !is_comment(line));
        for line in lines.take(MAX_SAMPLED_ROWS) {
            let cells = split_cells(line, Some(separator));
            add_columns(&mut columns, cells.len(), &names);
            // Tables that were joined into one file repeat their heading.
            if cells == names {
                continue;
            }
            for (column, cell) in columns.iter_mut().zip(&cells) {
                column.sample(cell);
            }
        }
        TableLayout { skipped_lines, separator, heading_cells: names.len(), columns }
    }

    /// Guesses which columns hold the starts.
    pub(super) fn guess_columns(&self) -> Result<ColumnChoice, String> {
        let guess = ColumnChoice::guess(&self.columns);
        // Without a heading, a column that counts the rows may be row numbers or more starts.
        if guess.is_err()
            && self.heading_cells == 0
            && matches!(surest_columns(&self.columns), Some((StartNotation::Number, _)))
        {
            return Err("the table has no heading, so the starts may be in one column, such as \
                        `1` or `2`, or in `all`"
                .into());
        }
        guess
    }

    /// Returns whether rows without a heading have columns with different meanings, and so are not
    /// just a list with several starts on each line.
    fn has_distinct_columns(&self, top_rows: &[&str]) -> bool {
        let used = self.columns.iter().filter(|column| !column.values.is_empty()).collect_vec();
        if used.len() < 2 {
            return false;
        }
        let notations = used.iter().map(|column| column.notation()).collect_vec();
        if notations[1..].contains(&Some(StartNotation::Fen)) {
            return true;
        }
        // What follows a FEN in the first column is that FEN's EPD operations.
        if notations[0] == Some(StartNotation::Fen) {
            return false;
        }
        if !top_rows.iter().map(|row| count_filled_cells(row, self.separator)).all_equal() {
            return false;
        }
        let has_several_rows = used[0].values.len() > 1;
        if notations.iter().all_equal() {
            has_several_rows && used[0].counts_rows()
        } else {
            has_several_rows || used[0].counts_rows()
        }
    }
}

/// Adds columns until there are `count`. A column without a name is labelled with its number.
fn add_columns(columns: &mut Vec<Column>, count: usize, names: &[String]) {
    for index in columns.len()..count.min(MAX_COLUMNS) {
        columns.push(match names.get(index) {
            Some(name) if !name.is_empty() => Column::new(name, name),
            _ => Column::new(&(index + 1).to_string(), ""),
        });
    }
}

fn top_lines(sample: &str) -> Vec<TopLine<'_>> {
    sample
        .lines()
        .enumerate()
        .filter(|(_, text)| !is_blank(text) && !is_comment_line(text))
        .take(TOP_LINES)
        .map(|(index, text)| TopLine { index, text })
        .collect()
}

/// Returns whether a line is empty, or has only empty cells.
fn is_blank(line: &str) -> bool {
    plain(line).trim_matches([',', ';', '"', ' ']).is_empty()
}

fn is_comment_line(line: &str) -> bool {
    // A `#` in a cell of its own is the heading of a column of row numbers.
    let is_heading = ["#,", "#;", "#\t"].iter().any(|cell| line.starts_with(cell));
    !is_heading && is_comment(plain(line).trim_start_matches('"'))
}

/// Returns whether a line is a heading that names a column of starts, or the requested column.
fn names_start_column(line: &str, requested: Option<&str>) -> bool {
    if surest_notation(line).is_some() {
        return false;
    }
    let separator = find_separator(line).filter(|&separator| separator != b' ');
    split_cells(line, separator).iter().any(|cell| {
        may_name_starts(&normalise(cell))
            || requested.is_some_and(|requested| cell.eq_ignore_ascii_case(requested))
    })
}

/// Returns the line just above the first start, which is taken for a heading with unknown names.
fn line_above_starts<'a, 'text>(
    top: &'a [TopLine<'text>],
    first_sure_start: Option<usize>,
) -> Option<&'a TopLine<'text>> {
    let first_start = top.iter().position(|line| surest_notation(line.text).is_some());
    let line = [first_sure_start, first_start]
        .into_iter()
        .flatten()
        .filter_map(|start| top[..start].last())
        .find(|above| surest_notation(above.text).is_none())?;
    // A faulty start must not pass for a heading.
    if may_be_faulty_start(line.text) { None } else { Some(line) }
}

/// Returns whether a line has the shape of a position or a back rank, whether or not it is valid.
fn may_be_faulty_start(line: &str) -> bool {
    let line = line.trim();
    is_position(line) || (line.len() == 8 && line.chars().all(|c| "KQRBNkqrbn".contains(c)))
}

/// Returns the surest notation of any start on a line, whether it is read as a row or as a list.
fn surest_notation(line: &str) -> Option<StartNotation> {
    let cells = split_cells(line, find_separator(line));
    let as_row = cells.iter().filter_map(|cell| StartNotation::of(cell)).max();
    let as_list = split_entries(&plain(line))
        .first()
        .and_then(|entry| StartNotation::of(entry.split([';', ',']).next()?));
    as_row.max(as_list)
}

/// Returns the separator of a line's cells. Spaces separate cells only in a line that has no other
/// separator and no FEN.
fn find_separator(line: &str) -> Option<u8> {
    let outside_quotes: String = line.split('"').step_by(2).collect();
    let count = |separator: u8| outside_quotes.matches(char::from(separator)).count();
    let commonest = SEPARATORS.into_iter().max_by_key(|&separator| count(separator))?;
    if count(commonest) == 0 {
        let has_spaces = line.trim().contains(' ') && !line.contains('/');
        return has_spaces.then_some(b' ');
    }
    // Decimal commas can outnumber the semicolons between them, but not by much.
    if commonest == b',' && 2 * count(b';') > count(b',') {
        return Some(b';');
    }
    Some(commonest)
}

/// Returns the cells of a line. Without a separator, the whole line is one cell.
fn split_cells(line: &str, separator: Option<u8>) -> Vec<String> {
    let mut record = csv::ByteRecord::new();
    // Setting up a CSV reader takes far longer than reading a line, and only quotes need one.
    if let Some(separator) = separator
        && !line.is_empty()
        && !line.contains(['"', '\r', '\n'])
    {
        record.extend(line.as_bytes().split(|&byte| byte == separator));
        return decode_cells(&record, separator);
    }
    if let Some(separator) = separator
        && csv_reader(line.as_bytes(), separator).read_byte_record(&mut record).is_ok()
    {
        return decode_cells(&record, separator);
    }
    vec![plain(line).trim_matches('"').to_owned()]
}

fn count_filled_cells(row: &str, separator: u8) -> usize {
    let before_comment = row.split(" #").next().unwrap_or_default();
    split_cells(before_comment, Some(separator)).iter().filter(|cell| !cell.is_empty()).count()
}
