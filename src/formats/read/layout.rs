//! Telling a table from a list of starts, and finding its separator and its heading.

use itertools::Itertools;

use super::cells::{cells, reader};
use super::columns::{self, Choice, Column, Kind, is_known_name, simple_name};
use super::line::{entries, is_comment, is_position};
use crate::text::plain;

/// A title and notes may stand above the heading.
const HEADING_WITHIN: usize = 30;

/// How the lines of a text are to be read.
pub(super) enum Layout {
    /// Each has any number of starts, after so many lines of heading.
    List(usize),
    Table(Table),
}

pub(super) struct Table {
    /// The lines before the first row.
    pub skipped: usize,
    pub separator: u8,
    /// How many columns have a cell in the heading, if there is one.
    pub headings: usize,
    pub columns: Vec<Column>,
}

/// Spaces part cells only in a line that has no other separator and no FEN.
fn separator(line: &str) -> Option<u8> {
    let outside_quotes: String = line.split('"').step_by(2).collect();
    let count = |separator: &u8| outside_quotes.matches(char::from(*separator)).count();
    let commonest =
        b",|;\t".iter().copied().max_by_key(count).filter(|separator| count(separator) > 0);
    // A decimal comma is never the separator.
    let commonest = commonest
        .map(|found| if found == b',' && 2 * count(&b';') > count(&b',') { b';' } else { found });
    commonest.or((line.trim().contains(' ') && !line.contains('/')).then_some(b' '))
}

fn split(line: &str, separator: Option<u8>) -> Vec<String> {
    let mut record = csv::ByteRecord::new();
    match separator.filter(|&separator| {
        reader(line.as_bytes(), separator).read_byte_record(&mut record).is_ok()
    }) {
        Some(separator) => cells(&record, separator),
        None => vec![plain(line).trim_matches('"').to_owned()],
    }
}

fn best_kind(line: &str) -> Option<Kind> {
    let as_list =
        entries(&plain(line)).first().and_then(|entry| Kind::of(entry.split([';', ',']).next()?));
    split(line, separator(line)).iter().filter_map(|cell| Kind::of(cell)).chain(as_list).max()
}

/// `sample` is the beginning of the text, in whole lines. A user may have `asked` for a column.
pub(super) fn find(sample: &str, asked: Option<&str>) -> Layout {
    let is_blank = |line: &str| plain(line).trim_matches([',', ';', '"', ' ']).is_empty();
    let lines = sample.lines().enumerate().filter(|(_, line)| !is_blank(line)).collect_vec();
    // `#` begins a comment, or is the heading of a column of row numbers.
    let is_remark = |line: &str| {
        is_comment(plain(line).trim_start_matches('"'))
            && !["#,", "#;", "#\t"].iter().any(|heading| line.starts_with(heading))
    };
    let top = lines
        .iter()
        .filter(|(_, line)| !is_remark(line))
        .take(HEADING_WITHIN)
        .copied()
        .collect_vec();
    let names_starts = |line: &str| {
        let is_name = |cell: &String| {
            is_known_name(&simple_name(cell))
                || asked.is_some_and(|asked| cell.eq_ignore_ascii_case(asked))
        };
        let separator = separator(line).filter(|&separator| separator != b' ');
        best_kind(line).is_none() && split(line, separator).iter().any(is_name)
    };
    // A title may hold a number, but no rank or FEN.
    let first_clear = top.iter().position(|(_, line)| best_kind(line) > Some(Kind::Number));
    let named =
        top[..first_clear.unwrap_or(top.len())].iter().position(|(_, line)| names_starts(line));
    let first_start = top.iter().position(|(_, line)| best_kind(line).is_some());
    let heading = named.or_else(|| {
        let above = |row: Option<usize>| {
            row?.checked_sub(1).filter(|&above| best_kind(top[above].1).is_none())
        };
        // A faulty start must not pass for a heading.
        let may_be_start = |line: &str| {
            is_position(line.trim())
                || (line.trim().len() == 8
                    && line.trim().chars().all(|letter| "KQRBNkqrbn".contains(letter)))
        };
        above(first_clear).or(above(first_start)).filter(|&above| !may_be_start(top[above].1))
    });
    let Some(&(first, line)) = top.get(heading.unwrap_or(0)) else { return Layout::List(0) };
    let skipped = heading.map_or(0, |_| first + 1);
    let rows = || top.iter().filter(|(number, _)| *number >= skipped).map(|(_, line)| *line);
    let is_plain_fens = || rows().next().is_some_and(|row| is_position(&plain(row)));
    let Some(separator) = separator(line)
        .filter(|&separator| separator != b' ' || (named.is_none() && !is_plain_fens()))
    else {
        return match heading {
            Some(_) if named.is_none() && first_clear.is_none() => {
                Layout::Table(table(sample, skipped, b',', Some(line)))
            }
            _ => Layout::List(skipped),
        };
    };
    let table = table(sample, skipped, separator, heading.map(|_| line));
    let widths = rows().map(|row| {
        split(row.split(" #").next().unwrap_or_default(), Some(separator))
            .iter()
            .filter(|cell| !cell.is_empty())
            .count()
    });
    if heading.is_some() || asked.is_some() || table.has_unlike_columns(widths.dedup().count() == 1)
    {
        Layout::Table(table)
    } else {
        Layout::List(0)
    }
}

fn table(sample: &str, skipped: usize, separator: u8, heading: Option<&str>) -> Table {
    let names = heading.map(|line| split(line, Some(separator))).unwrap_or_default();
    let column = |place: usize| match names.get(place).filter(|name| !name.is_empty()) {
        Some(name) => Column::new(name, name),
        None => Column::new(&(place + 1).to_string(), ""),
    };
    let mut columns = (0..names.len().min(Table::MOST_COLUMNS)).map(column).collect_vec();
    // Line by line, so that a stray quote hides no row.
    for row in sample
        .lines()
        .skip(skipped)
        .filter(|line| !is_comment(line))
        .take(1000)
        .map(|line| split(line, Some(separator)))
    {
        columns.extend((columns.len()..row.len().min(Table::MOST_COLUMNS)).map(column));
        if row != names {
            columns.iter_mut().zip(&row).for_each(|(column, cell)| column.add(cell));
        }
    }
    Table { skipped, separator, headings: names.len(), columns }
}

impl Table {
    const MOST_COLUMNS: usize = 2000;

    /// Without a heading, numbers beside others that count the rows have two readings.
    pub(super) fn choose(&self) -> Result<Choice, String> {
        let best = self.columns.iter().filter_map(Column::kind).max();
        match columns::choose(&self.columns) {
            Err(_) if self.headings == 0 && best == Some(Kind::Number) => Err(
                "it has no heading, so the starts may be in one column, such as `1` or `2`, or \
                 in `all`"
                    .into(),
            ),
            choice => choice,
        }
    }

    /// Whether rows without a heading are more than a list. `is_even` if all have as many cells.
    fn has_unlike_columns(&self, is_even: bool) -> bool {
        let used = self.columns.iter().filter(|column| !column.values.is_empty()).collect_vec();
        let kinds = used.iter().map(|column| column.kind()).collect_vec();
        match kinds[..] {
            [] | [_] => false,
            // What follows a FEN is its operations, unless it is another.
            [Some(Kind::Fen), ref others @ ..] => others.contains(&Some(Kind::Fen)),
            _ if kinds.contains(&Some(Kind::Fen)) => true,
            _ if !is_even => false,
            _ if kinds.iter().all_equal() => used[0].values.len() > 1 && used[0].counts_rows(),
            _ => used[0].values.len() > 1 || used[0].counts_rows(),
        }
    }
}
