//! The tags of a game.

use std::io;
use std::ops::ControlFlow;

use pgn_reader::{RawTag, Reader, Visitor};

use crate::text::decode;

/// Names and values in one text, since a file may hold millions of games.
#[derive(Debug, Clone)]
pub(crate) struct Tags {
    text: String,
    /// Where each name begins, where its value begins, and where that ends.
    bounds: Vec<[usize; 3]>,
}

/// The name and value of a line that is one tag as programs write it, with nothing escaped. Nearly
/// all are, and reading them so takes a fraction of the time.
fn plain_tag(line: &str) -> Option<(&str, &str)> {
    let inner = line.strip_prefix('[')?.strip_suffix("\"]")?;
    let (name, rest) =
        inner.split_at(inner.bytes().position(|byte| !byte.is_ascii_alphanumeric())?);
    rest.strip_prefix(" \"")
        .filter(|value| memchr::memchr2(b'"', b'\\', value.as_bytes()).is_none())
        .map(|value| (name, value))
}

impl Tags {
    pub(super) fn read(section: &[u8]) -> io::Result<Tags> {
        let mut tags =
            Tags { text: String::with_capacity(section.len()), bounds: Vec::with_capacity(24) };
        let section = decode(section);
        if section
            .lines()
            .try_for_each(|line| plain_tag(line).map(|(name, value)| tags.push(name, value)))
            .is_some()
        {
            return Ok(tags);
        }
        tags.text.clear();
        tags.bounds.clear();
        let mut reader =
            Reader::build(section.as_bytes()).set_supported_tag_line_length(section.len()).finish();
        while reader.read_game(&mut tags)?.is_some() {}
        Ok(tags)
    }

    fn push(&mut self, name: &str, value: &str) {
        let start = self.text.len();
        self.text.extend([name, value]);
        self.bounds.push([start, start + name.len(), self.text.len()]);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.bounds
            .iter()
            .map(|&[name, value, end]| (&self.text[name..value], &self.text[value..end]))
    }

    pub(crate) fn get(&self, wanted: &str) -> Option<&str> {
        self.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value)
    }
}

impl Visitor for Tags {
    type Tags = ();
    type Movetext = ();
    type Output = ();

    fn begin_tags(&mut self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn tag(&mut self, (): &mut (), name: &[u8], value: RawTag<'_>) -> ControlFlow<()> {
        self.push(&decode(name.trim_ascii()), &decode(&value.decode()));
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<()> {
        ControlFlow::Break(())
    }

    fn end_game(&mut self, (): ()) {}
}
