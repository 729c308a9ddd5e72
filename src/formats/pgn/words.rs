//! The words of a game's main line.

use std::ops::Range;

use super::is_space;
use super::tokens::{Token, Tokens};

/// Remarks that stand among moves without braces.
const REMARKS: [&str; 9] =
    ["ep", "tn", "rr", "ch", "mate", "checkmate", "stalemate", "draw", "resigns"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Word {
    /// Meant as a move, whether or not it is one.
    Move,
    Comment,
    Result,
    /// The text ends inside a comment or variation.
    Unclosed,
}

/// Yields each word with its place, leaving out numbers, marks and variations.
#[derive(Clone)]
pub(super) struct MainLine<'a> {
    text: &'a [u8],
    tokens: Tokens<'a>,
    /// What is left of the last [`Token::Words`].
    words: Range<usize>,
    /// The comment that follows those, if it has been read.
    comment: Option<Range<usize>>,
    depth: usize,
}

const PARTS_WORDS: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = matches!(byte, 0..=b'!' | b'$' | b',' | b'.' | b'?' | 0x7f);
        byte += 1;
    }
    table
};

/// Spaces and dots outside ASCII, and the byte order mark.
const UTF_8_GAPS: &[&[u8]] =
    &[b"\xc2\xa0", b"\xe2\x80\xa6", b"\xe2\x80\x89", b"\xe2\x80\xaf", b"\xef\xbb\xbf"];
const WINDOWS_1252_GAPS: &[&[u8]] = &[b"\xa0", b"\x85"];

impl<'a> MainLine<'a> {
    pub(super) fn new(text: &'a [u8]) -> MainLine<'a> {
        MainLine { text, tokens: Tokens::new(text), words: 0..0, comment: None, depth: 0 }
    }

    /// Its moves as they are spelt.
    pub(super) fn moves(self) -> impl Iterator<Item = &'a [u8]> {
        let text = self.text;
        self.filter(|(word, _)| *word == Word::Move).map(move |(_, span)| &text[span])
    }

    fn next_move(&mut self) -> Option<Range<usize>> {
        let parts = |byte: &u8| PARTS_WORDS[usize::from(*byte)];
        loop {
            let start = self.words.start
                + self.text[self.words.clone()].iter().position(|byte| !parts(byte))?;
            let rest = &self.text[start..self.words.end];
            let mut word = &rest[..rest.iter().position(parts).unwrap_or(rest.len())];
            self.words.start = start + word.len();
            if !word.is_ascii()
                && let Some(gap) = wide_gap(word)
            {
                (word, self.words.start) = (&word[..gap.start], start + gap.end);
            }
            if let Some(number) = number_before_move(word) {
                return Some(start + number..self.with_promotion(start + word.len()));
            }
        }
    }

    /// The end of a move that ends at `end`, but for a piece in parentheses as in `e8(Q)`.
    fn with_promotion(&self, end: usize) -> usize {
        match self.text[end - 1..] {
            [b'1' | b'8', b'(', b'A'..=b'Z', b')', ..] => end + 3,
            _ => end,
        }
    }
}

fn wide_gap(word: &[u8]) -> Option<Range<usize>> {
    let gaps = if str::from_utf8(word).is_ok() { UTF_8_GAPS } else { WINDOWS_1252_GAPS };
    (0..word.len()).find_map(|at| {
        gaps.iter().find(|gap| word[at..].starts_with(gap)).map(|gap| at..at + gap.len())
    })
}

/// If the word is meant as a move, the length of any number that is run together with it.
fn number_before_move(word: &[u8]) -> Option<usize> {
    if let [b'A'..=b'Z' | b'a'..=b'z', b'a'..=b'h' | b'x', b'1'..=b'8', ..]
    | [b'a'..=b'h', b'1'..=b'8', ..] = word
    {
        return Some(0);
    }
    let number = word.iter().take_while(|byte| byte.is_ascii_digit()).count();
    match &word[number..] {
        [] => (word == b"0000").then_some(0),
        b"--" | b"@@@@" | b"<>" => Some(number),
        // Castling with zeros, and any dash in UTF-8 or Windows-1252.
        [b'-' | 0x96 | 0x97, ..] | [0xe2, 0x80, 0x93 | 0x94, ..] | [0xe2, 0x88, 0x92, ..]
            if word[0] == b'0' =>
        {
            Some(0)
        }
        // A single letter is a mark, such as the N for a novelty or a part of `e.p.`.
        rest => {
            let is_remark =
                REMARKS.iter().any(|remark| rest.eq_ignore_ascii_case(remark.as_bytes()));
            let has_text = rest.iter().filter(|byte| byte.is_ascii_alphanumeric()).count() > 1;
            (has_text && !is_remark).then_some(number)
        }
    }
}

impl Iterator for MainLine<'_> {
    type Item = (Word, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(span) = self.next_move() {
                return Some((Word::Move, span));
            }
            self.words = 0..0;
            if let Some(comment) = self.comment.take() {
                if let Some([words, next]) = self.tokens.commented_words() {
                    (self.words, self.comment) = (words, Some(next));
                }
                return Some((Word::Comment, comment));
            }
            let Some((token, span)) = self.tokens.next() else {
                let end = self.text.len();
                return (std::mem::take(&mut self.depth) > 0).then_some((Word::Unclosed, end..end));
            };
            match token {
                Token::Unclosed => return Some((Word::Unclosed, span)),
                Token::Open => self.depth += 1,
                Token::Close => self.depth = self.depth.saturating_sub(1),
                _ if self.depth > 0 => {}
                Token::Words => self.words = span,
                Token::Comment => self.comment = Some(span),
                Token::Result => return Some((Word::Result, span)),
                Token::Tag(_) | Token::BadTag => return Some((Word::Move, span)),
            }
        }
    }
}

/// The number that a text begins with, if a dot follows it.
pub(super) fn first_move_number(text: &[u8]) -> Option<u32> {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let next = text[digits..].iter().find(|&&byte| !is_space(byte));
    str::from_utf8(&text[..digits]).ok()?.parse().ok().filter(|_| next == Some(&b'.'))
}

/// Where the moves from a book end: after the last move whose comment begins with the word `book`,
/// unless a move with another comment comes first.
pub(super) fn end_of_book(text: &[u8]) -> usize {
    if memchr::memmem::find(text, b"ook").is_none() {
        return 0;
    }
    let (mut end, mut last_move) = (0, None);
    for (word, span) in MainLine::new(text) {
        match (word, last_move.take()) {
            (Word::Move, _) => last_move = Some(span.end),
            (Word::Comment, Some(move_end)) if text[span.start] == b'{' => {
                let first_word = text[span][1..]
                    .trim_ascii_start()
                    .split(|byte| !byte.is_ascii_alphabetic())
                    .next();
                if !first_word.is_some_and(|word| word.eq_ignore_ascii_case(b"book")) {
                    break;
                }
                end = move_end;
            }
            _ => {}
        }
    }
    end
}
