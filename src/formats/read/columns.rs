//! Choosing the column of a table, or the field of JSON, that holds the starts.
//!
//! A column is used only if its contents fit. A FEN is preferred to a back rank, and that to a
//! number, since a number can mean anything: it is taken for a start only under a name that says so.

use itertools::Itertools;

use super::line::is_position;
use crate::start::BackRank;
use crate::text::excerpt;

/// Names that can mean nothing but a start, the most telling first. Case and punctuation are ignored.
pub(super) const CLEAR_NAMES: [&str; 20] = [
    "fen",
    "epd",
    "start",
    "startfen",
    "startpos",
    "startposition",
    "startingposition",
    "startid",
    "startnumber",
    "positionid",
    "positionnumber",
    "sp",
    "spno",
    "spid",
    "spnumber",
    "idn",
    "scharnagl",
    "chess960",
    "chess960id",
    "frc",
];
/// Names that may also mean a place in a ranking, or the number of a row.
const DOUBTFUL_NAMES: [&str; 4] = ["position", "number", "rank", "id"];
/// So many values of a column are looked at.
const SAMPLE: usize = 200;
const LONGEST_VALUE: usize = 200;
const MOST_NAMED: usize = 8;

/// How a text gives a start, the least telling first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Kind {
    Number,
    Rank,
    Fen,
}

impl Kind {
    /// By its form alone, so that a faulty FEN is refused with its line.
    pub(super) fn of(text: &str) -> Option<Kind> {
        let text = text.trim().trim_start_matches(['\'', '"']);
        if is_position(text) {
            let board = text.split([' ', '_']).next().unwrap_or_default();
            let is_board = board.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'/');
            return (is_board && board.matches('/').count() > 5).then_some(Kind::Fen);
        }
        let sides = || {
            text.strip_suffix(".0").unwrap_or(text).trim_end_matches('-').split('/').map(str::trim)
        };
        if sides().all(|side| side.parse::<u64>().is_ok()) {
            Some(Kind::Number)
        } else {
            sides().all(|side| side.parse::<BackRank>().is_ok()).then_some(Kind::Rank)
        }
    }
}

/// A column, with its first values.
#[derive(Debug, Clone, Default)]
pub(super) struct Column {
    /// Its heading or its number from 1. In JSON it is the path to the field.
    pub label: String,
    /// Its heading in lower case and without punctuation.
    pub name: String,
    pub values: Vec<String>,
}

/// A name as it is compared.
pub(super) fn simple_name(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(super) fn is_known_name(name: &str) -> bool {
    CLEAR_NAMES.contains(&name) || DOUBTFUL_NAMES.contains(&name) || name == "white"
}

impl Column {
    pub(super) fn new(label: &str, name: &str) -> Column {
        Column { label: excerpt(label), name: simple_name(name), values: Vec::new() }
    }

    pub(super) fn add(&mut self, value: &str) {
        if self.values.len() < SAMPLE && !value.is_empty() {
            self.values.push(value.chars().take(LONGEST_VALUE).collect());
        }
    }

    /// Its commonest kind, if at least half its values have any.
    pub(super) fn kind(&self) -> Option<Kind> {
        let counts = self.values.iter().filter_map(|value| Kind::of(value)).counts();
        let fits = 2 * counts.values().sum::<usize>() >= self.values.len();
        counts
            .into_iter()
            .max_by_key(|&(kind, count)| (count, kind))
            .map(|(kind, _)| kind)
            .filter(|_| fits)
    }

    /// Whether it has only numbers that name a start as they stand.
    fn is_in_range(&self) -> bool {
        self.values
            .iter()
            .flat_map(|value| value.split('/'))
            .all(|side| side.parse::<f64>().is_ok_and(|number| number < 960.0))
    }

    /// Whether it is 1, 2, 3 and so on.
    pub(super) fn counts_rows(&self) -> bool {
        self.values.iter().zip(1..).all(|(value, row)| value.parse() == Ok(row))
    }
}

/// The places of the columns to read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Choice {
    /// Each value of each is a start.
    Each(Vec<usize>),
    /// White's rank and Black's.
    Sides(usize, usize),
}

impl Choice {
    pub(super) fn places(&self) -> Vec<usize> {
        match *self {
            Choice::Each(ref places) => places.clone(),
            Choice::Sides(white, black) => vec![white, black],
        }
    }

    pub(super) fn describe(&self, columns: &[Column]) -> String {
        match self {
            Choice::Each(places) => labels(places.iter().map(|&place| &columns[place])),
            Choice::Sides(white, black) => {
                format!("`{}/{}`", columns[*white].label, columns[*black].label)
            }
        }
    }

    /// Its first starts, as text that is equal where they are.
    fn sample(&self, columns: &[Column]) -> Vec<String> {
        let texts = match *self {
            Choice::Each(ref places) => columns[places[0]].values.clone(),
            Choice::Sides(white, black) => columns[white]
                .values
                .iter()
                .zip(&columns[black].values)
                .map(|(white, black)| format!("{white}/{black}"))
                .collect(),
        };
        texts
            .into_iter()
            .map(|text| text.parse::<crate::start::Start>().map_or(text, |start| start.to_string()))
            .collect()
    }
}

fn labels<'a>(columns: impl ExactSizeIterator<Item = &'a Column>) -> String {
    let more = if columns.len() > MOST_NAMED { " and more" } else { "" };
    format!(
        "{}{more}",
        columns.take(MOST_NAMED).map(|column| format!("`{}`", column.label)).format(", ")
    )
}

/// The columns that a user `asked` for: a heading or a number from 1, two of those around a slash
/// for White and Black, or `all` that fit best.
pub(super) fn find(columns: &[Column], asked: &str) -> Result<Choice, String> {
    let places = |asked: &str| {
        let by_label = columns
            .iter()
            .positions(|column| column.label.eq_ignore_ascii_case(asked.trim()))
            .collect_vec();
        let by_name = columns
            .iter()
            .positions(|column| !column.name.is_empty() && column.name == simple_name(asked))
            .collect_vec();
        let by_number = asked
            .trim()
            .parse()
            .ok()
            .filter(|number| (1..=columns.len()).contains(number))
            .map(|number| number - 1);
        [by_label, by_name, by_number.into_iter().collect()]
            .into_iter()
            .find(|places| !places.is_empty())
    };
    let sides = || {
        let (white, black) = asked.split_once('/')?;
        Some(Choice::Sides(places(white)?[0], places(black)?[0]))
    };
    let all = || {
        let best = columns.iter().filter_map(Column::kind).max().filter(|_| asked == "all")?;
        Some(Choice::Each(columns.iter().positions(|column| column.kind() == Some(best)).collect()))
    };
    places(asked).map(Choice::Each).or_else(sides).or_else(all).ok_or_else(|| {
        format!("it has no column `{}`; it has {}", excerpt(asked), labels(columns.iter()))
    })
}

/// The one reading of these columns, or why there is not just one.
pub(super) fn choose(columns: &[Column]) -> Result<Choice, String> {
    let kinds = columns.iter().map(Column::kind).collect_vec();
    let best = kinds.iter().flatten().max().copied();
    let fitting = kinds.iter().positions(|&kind| kind.is_some() && kind == best).collect_vec();
    let named = |name: &str| {
        fitting.iter().copied().filter(|&place| columns[place].name == name).collect_vec()
    };
    let singly = |places: Vec<usize>| {
        places.into_iter().map(|place| Choice::Each(vec![place])).collect_vec()
    };
    let side = |side: &str| {
        fitting.iter().copied().find(|&place| {
            let column = &columns[place];
            match best {
                Some(Kind::Rank) => column.name.contains(side),
                _ => column.name == side && column.is_in_range(),
            }
        })
    };
    let sides = side("white").zip(side("black")).map(|(white, black)| Choice::Sides(white, black));
    let readings = match best {
        // Reading it will name the first line that is no start.
        None => singly(
            columns
                .iter()
                .positions(|column| is_known_name(&column.name))
                .filter(|&place| {
                    columns[place].values.first().is_some_and(|first| Kind::of(first).is_some())
                })
                .take(1)
                .collect(),
        ),
        Some(Kind::Fen) => {
            let by_name =
                ["fen", "epd", "position"].into_iter().map(named).find(|places| !places.is_empty());
            singly(by_name.unwrap_or_else(|| fitting.clone()))
        }
        Some(Kind::Rank) => sides.map_or_else(|| singly(fitting.clone()), |sides| vec![sides]),
        Some(Kind::Number) => {
            let clear = singly(CLEAR_NAMES.into_iter().flat_map(named).collect())
                .into_iter()
                .chain(sides)
                .collect_vec();
            if clear.is_empty() { singly(doubtful(columns, &fitting)) } else { clear }
        }
    };
    match &readings[..] {
        [] => Err(format!(
            "no column of {} is known to hold starts. Those are FENs, back ranks, or numbers under a name such as {}",
            labels(columns.iter()),
            "`start`, `sp`, `number`, `id`, or `white` and `black`"
        )),
        [first, others @ ..]
            if others.iter().all(|other| other.sample(columns) == first.sample(columns)) =>
        {
            Ok(first.clone())
        }
        all => Err(format!(
            "the starts may be in {}",
            all.iter().take(MOST_NAMED).map(|reading| reading.describe(columns)).format(" or in ")
        )),
    }
}

/// The columns of numbers that may be meant, where none has a clear name.
fn doubtful(columns: &[Column], numbers: &[usize]) -> Vec<usize> {
    let (named, others): (Vec<usize>, Vec<usize>) =
        numbers.iter().partition(|&&place| DOUBTFUL_NAMES.contains(&&*columns[place].name));
    let may_be_ranking =
        |place: &usize| columns[*place].counts_rows() || columns[*place].name == "rank";
    match named.iter().copied().filter(|place| !may_be_ranking(place)).collect_vec() {
        likely if !likely.is_empty() || named.is_empty() => likely,
        _ => named
            .into_iter()
            .chain(others.into_iter().filter(|&place| columns[place].is_in_range()))
            .collect(),
    }
}
