//! A JSON array of rows, or one row after another, read without holding them all.

use std::fmt;
use std::io::{BufRead, BufReader, Read};

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::{BadLine, Book};
use crate::formats::input::LONGEST_LINE;
use crate::text::decode;

/// Tells JSON from PGN, whose tags and comments use the same brackets.
pub(super) fn begins(sample: &str) -> bool {
    let mut marks = sample.chars().filter(|letter| !letter.is_whitespace());
    matches!(
        (marks.next(), marks.next()),
        (Some('['), Some('{' | '"' | ']' | '0'..='9')) | (Some('{'), Some('"'))
    )
}

pub(super) fn read(text: &mut dyn BufRead, book: &mut Book) -> Result<(), BadLine> {
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(Utf8 {
        text,
        ready: Default::default(),
    }));
    while json.end().is_err() {
        Rows(book).deserialize(&mut json).map_err(|error| {
            let cause = error.to_string();
            (
                error.line().max(1) as u64,
                cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause).to_owned(),
            )
        })?;
    }
    Ok(())
}

/// Repairs JSON that an editor saved as Latin-1, one row at a time.
struct Utf8<'a> {
    text: &'a mut dyn BufRead,
    ready: std::io::Cursor<Vec<u8>>,
}

impl Read for Utf8<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        if self.ready.fill_buf()?.is_empty() {
            let mut row = Vec::new();
            self.text.take(2 * LONGEST_LINE as u64).read_until(b'}', &mut row)?;
            self.ready = std::io::Cursor::new(decode(&row).into_owned().into_bytes());
        }
        self.ready.read(buffer)
    }
}

/// Adds every start in a value to the book.
struct Rows<'a>(&'a mut Book);

impl<'de> DeserializeSeed<'de> for Rows<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Rows<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a start, or a row with a `fen`")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rows: A) -> Result<(), A::Error> {
        while rows.next_element_seed(Rows(self.0))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut row: Vec<(String, Value)> = Vec::new();
        while let Some(entry) = entries.next_entry()? {
            row.push(entry);
        }
        let field =
            |name: &str| match &row.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?.1 {
                Value::String(text) => Some(text.clone()),
                Value::Number(number) => Some(number.to_string()),
                Value::Array(words) if name == "moves" => {
                    Some(itertools::join(words.iter().filter_map(Value::as_str), " "))
                }
                _ => None,
            };
        self.0.add_row(field).map_err(de::Error::custom)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.0.parse(text).map(|start| self.0.add(start)).map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<(), E> {
        self.visit_str(&number.to_string())
    }
}
