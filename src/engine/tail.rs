//! The end of what an engine has written, which explains its faults.

use std::collections::VecDeque;

use super::log::Stream;
use crate::text::{decode, excerpt};

const LAST_LINES: usize = 3;

/// The last bytes of a stream. All of it goes to the log, if there is one.
#[derive(Debug)]
pub(super) struct Tail {
    bytes: VecDeque<u8>,
    size: usize,
    is_cut: bool,
    log: Stream,
}

impl Tail {
    pub(super) fn new(size: usize, log: Stream) -> Tail {
        Tail { bytes: VecDeque::new(), size, is_cut: false, log }
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.log.push(bytes);
        self.is_cut |= self.bytes.len() + bytes.len() > self.size;
        self.bytes.extend(&bytes[bytes.len().saturating_sub(self.size)..]);
        self.bytes.drain(..self.bytes.len().saturating_sub(self.size));
    }

    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        self.is_cut = false;
    }

    /// It begins with dots if there was more.
    pub(super) fn text(&mut self) -> String {
        let dots = if self.is_cut { "..." } else { "" };
        format!("{dots}{}", decode(self.bytes.make_contiguous()))
    }
}

/// The last lines of a text, short enough for a message.
pub(super) fn last_lines(text: &str) -> impl Iterator<Item = String> {
    let lines = text.lines().rev().map(str::trim).filter(|line| !line.is_empty());
    lines.take(LAST_LINES).map(excerpt).collect::<Vec<_>>().into_iter().rev()
}
