//! The words of a game's main line.
//!
//! pgn-reader passes over a word that is no move, which would shift every later one, and does not
//! tell where a word stands. So it reads the tags, and the moves are scanned here.

use std::ops::Range;

use shakmaty::Outcome;
use shakmaty::san::SanPlus;

use crate::text::decode;

pub(super) enum Word {
    Move(SanPlus),
    Result(Outcome),
    /// Meant as a move, and none.
    Garbled,
    /// The text ends inside a comment or variation.
    Unclosed,
}

/// Yields each word with its place, leaving out numbers, marks, comments and variations.
pub(super) struct MainLine<'a> {
    text: &'a [u8],
    at: usize,
    depth: usize,
}

const ENDS_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] =
            matches!(byte, 0..=b'!' | b'$' | b'(' | b')' | b'.' | b';' | b'?' | b'{');
        byte += 1;
    }
    table
};

impl MainLine<'_> {
    pub(super) fn new(text: &[u8]) -> MainLine<'_> {
        MainLine { text, at: 0, depth: 0 }
    }
}

impl Iterator for MainLine<'_> {
    type Item = (Word, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        while let Some(&byte) = self.text.get(self.at) {
            let (start, rest) = (self.at, &self.text[self.at..]);
            self.at += 1;
            if !ENDS_WORD[usize::from(byte)] {
                self.at = start
                    + rest
                        .iter()
                        .position(|&byte| ENDS_WORD[usize::from(byte)])
                        .unwrap_or(rest.len());
                if self.depth == 0
                    && let Some(word) = read_word(&self.text[start..self.at])
                {
                    return Some((word, start..self.at));
                }
            } else if byte == b'{' || byte == b';' {
                let end = memchr::memchr(if byte == b'{' { b'}' } else { b'\n' }, rest);
                self.depth += usize::from(end.is_none() && byte == b'{');
                self.at = start + end.map_or(rest.len(), |end| end + 1);
            } else if byte == b'(' || byte == b')' {
                self.depth =
                    if byte == b'(' { self.depth + 1 } else { self.depth.saturating_sub(1) };
            }
        }
        (std::mem::take(&mut self.depth) > 0).then_some((Word::Unclosed, self.at..self.at))
    }
}

/// Where the moves from a book end: after the last move whose comment begins with the word `book`,
/// unless a move with another comment comes first.
pub(super) fn end_of_book(text: &[u8]) -> usize {
    if memchr::memmem::find(text, b"ook").is_none() {
        return 0;
    }
    let mut end = 0;
    for (_, span) in
        MainLine::new(text).filter(|(word, _)| matches!(word, Word::Move(_) | Word::Garbled))
    {
        let is_mark = |byte: &&u8| {
            byte.is_ascii_whitespace() || byte.is_ascii_digit() || b"!?$".contains(byte)
        };
        let after = &text[span.end..];
        let Some(comment) = after[after.iter().take_while(is_mark).count()..].strip_prefix(b"{")
        else {
            continue;
        };
        let first_word =
            comment.trim_ascii_start().split(|byte| !byte.is_ascii_alphabetic()).next();
        if !first_word.is_some_and(|word| word.eq_ignore_ascii_case(b"book")) {
            break;
        }
        end = span.end;
    }
    end
}

fn read_word(word: &[u8]) -> Option<Word> {
    let as_move = |text: &[u8]| Some(SanPlus::from_ascii(text).map_or(Word::Garbled, Word::Move));
    match word {
        // Single letters are marks such as the N for a novelty, or parts of `e.p.`.
        [b'A'..=b'Z' | b'a'..=b'z', _, ..] | b"--" => {
            as_move(word.strip_suffix(b"*").unwrap_or(word))
        }
        _ if word.iter().all(u8::is_ascii_digit) => None,
        [b'0', b'-', b'0', ..] => as_move(decode(word).replace('0', "O").as_bytes()),
        _ if word
            .windows(2)
            .any(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit()) =>
        {
            Some(Word::Garbled)
        }
        _ => read_result(&decode(word)).map(Word::Result),
    }
}

/// Reads a result, also as a word processor spells it.
pub(super) fn read_result(text: &str) -> Option<Outcome> {
    text.parse()
        .or_else(|_| text.replace('½', "1/2").replace('–', "-").replace(' ', "").parse())
        .ok()
}
