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

impl Tags {
    pub(super) fn read(section: &[u8]) -> io::Result<Tags> {
        let mut tags =
            Tags { text: String::with_capacity(section.len()), bounds: Vec::with_capacity(24) };
        let section = decode(section);
        let mut reader =
            Reader::build(section.as_bytes()).set_supported_tag_line_length(section.len()).finish();
        while reader.read_game(&mut tags)?.is_some() {}
        Ok(tags)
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
        let start = self.text.len();
        self.text += &decode(name.trim_ascii());
        let middle = self.text.len();
        self.text += &decode(&value.decode());
        self.bounds.push([start, middle, self.text.len()]);
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<()> {
        ControlFlow::Break(())
    }

    fn end_game(&mut self, (): ()) {}
}
