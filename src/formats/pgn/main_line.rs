//! Finding the moves and comments of a game's main line.

use std::ops::Range;

use super::tokens::{Token, Tokens};
use super::whitespace::skip_space;

/// Remarks that stand among the moves without braces.
const REMARKS: [&str; 9] =
    ["ep", "tn", "rr", "ch", "mate", "checkmate", "stalemate", "draw", "resigns"];

/// The ASCII bytes that separate words: white space, control characters and `!$,.?`.
const SEPARATORS: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte.is_ascii() {
        table[byte as usize] = matches!(byte, 0..=b' ' | b'!' | b'$' | b',' | b'.' | b'?' | 0x7f);
        byte += 1;
    }
    table
};
/// The other separators in UTF-8: the no-break space, the ellipsis, the thin space, the narrow
/// no-break space and the byte order mark.
const UTF_8_SEPARATORS: &[&[u8]] =
    &[b"\xc2\xa0", b"\xe2\x80\xa6", b"\xe2\x80\x89", b"\xe2\x80\xaf", b"\xef\xbb\xbf"];
/// The other separators in Windows-1252: the no-break space and the ellipsis.
const WINDOWS_1252_SEPARATORS: &[&[u8]] = &[b"\xa0", b"\x85"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum MainLineItem {
    /// A word that is meant as a move, whether or not it can be read as one.
    Move,
    Comment,
    Result,
    /// The text ends inside a comment or variation.
    Unclosed,
}

/// An iterator over the items of the main line, each with its span. It leaves out move numbers,
/// annotation marks and variations.
#[derive(Clone)]
pub(super) struct MainLine<'a> {
    text: &'a [u8],
    tokens: Tokens<'a>,
    /// What is left of the last [`Token::Words`].
    words: Range<usize>,
    /// The comment that follows those words, if it has been scanned already.
    comment: Option<Range<usize>>,
    variation_depth: usize,
}

impl<'a> MainLine<'a> {
    pub(super) fn new(text: &'a [u8]) -> MainLine<'a> {
        MainLine { text, tokens: Tokens::new(text), words: 0..0, comment: None, variation_depth: 0 }
    }

    /// Returns only the moves, as they are spelt.
    pub(super) fn moves(self) -> impl Iterator<Item = &'a [u8]> {
        let text = self.text;
        self.filter(|(item, _)| *item == MainLineItem::Move).map(move |(_, span)| &text[span])
    }

    /// Takes the next move from `self.words`, and returns its span.
    fn next_move(&mut self) -> Option<Range<usize>> {
        loop {
            let gap = self.text[self.words.clone()].iter().position(|&byte| !is_separator(byte))?;
            let start = self.words.start + gap;
            let rest = &self.text[start..self.words.end];
            let length = rest.iter().position(|&byte| is_separator(byte)).unwrap_or(rest.len());
            let mut word = &rest[..length];
            self.words.start = start + length;
            if !word.is_ascii()
                && let Some(separator) = find_non_ascii_separator(word)
            {
                word = &word[..separator.start];
                self.words.start = start + separator.end;
            }
            if has_joined_en_passant(word, &self.text[start + word.len()..]) {
                word = &word[..word.len() - 1];
            }
            if let Some(offset) = move_offset(word) {
                return Some(start + offset..self.end_with_promotion(start + word.len()));
            }
        }
    }

    /// Extends a move that ends at `end` over a promotion in parentheses, as in `e8(Q)`.
    fn end_with_promotion(&self, end: usize) -> usize {
        match self.text[end - 1..] {
            [b'1' | b'8', b'(', b'A'..=b'Z', b')', ..] => end + "(Q)".len(),
            _ => end,
        }
    }
}

impl Iterator for MainLine<'_> {
    type Item = (MainLineItem, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(span) = self.next_move() {
                return Some((MainLineItem::Move, span));
            }
            self.words = 0..0;
            if let Some(comment) = self.comment.take() {
                // After one comment, the next move is likely to have a comment too.
                if let Some((words, next_comment)) = self.tokens.words_and_comment() {
                    self.words = words;
                    self.comment = Some(next_comment);
                }
                return Some((MainLineItem::Comment, comment));
            }
            let Some((token, span)) = self.tokens.next() else {
                if self.variation_depth == 0 {
                    return None;
                }
                self.variation_depth = 0;
                return Some((MainLineItem::Unclosed, self.text.len()..self.text.len()));
            };
            match token {
                Token::UnclosedComment => return Some((MainLineItem::Unclosed, span)),
                Token::OpenVariation => self.variation_depth += 1,
                Token::CloseVariation => {
                    self.variation_depth = self.variation_depth.saturating_sub(1);
                }
                _ if self.variation_depth > 0 => {}
                Token::Words => self.words = span,
                Token::Comment => self.comment = Some(span),
                Token::Result => return Some((MainLineItem::Result, span)),
                // A tag among the moves is refused like any other word that is not a move.
                Token::Tag(_) | Token::BadTag => return Some((MainLineItem::Move, span)),
            }
        }
    }
}

#[inline]
fn is_separator(byte: u8) -> bool {
    SEPARATORS[usize::from(byte)]
}

/// Returns whether a word ends in the `e` of `e.p.`, which its dot has cut off from the `rest`.
#[inline]
fn has_joined_en_passant(word: &[u8], rest: &[u8]) -> bool {
    matches!(word, [.., b'3' | b'6' | b'+' | b'#', b'e' | b'E'])
        && matches!(rest, [b'.', b'p' | b'P', ..] | [b'.', b' ', b'p' | b'P', ..])
}

fn find_non_ascii_separator(word: &[u8]) -> Option<Range<usize>> {
    let is_utf_8 = str::from_utf8(word).is_ok();
    let separators = if is_utf_8 { UTF_8_SEPARATORS } else { WINDOWS_1252_SEPARATORS };
    for start in 0..word.len() {
        for separator in separators {
            if word[start..].starts_with(separator) {
                return Some(start..start + separator.len());
            }
        }
    }
    None
}

/// Returns the offset of the move in a word, or `None` if the word is not meant as a move. The
/// offset is 0 unless a move number is run together with the move, as in `12Nf3`.
fn move_offset(word: &[u8]) -> Option<usize> {
    // Most moves look like `Nf3` or `e4`, and need no further checks.
    if let [b'A'..=b'Z' | b'a'..=b'z', b'a'..=b'h' | b'x', b'1'..=b'8', ..]
    | [b'a'..=b'h', b'1'..=b'8', ..] = word
    {
        return Some(0);
    }
    let digits = word.iter().take_while(|byte| byte.is_ascii_digit()).count();
    match &word[digits..] {
        // Digits alone are a move number or an annotation glyph, except for this null move.
        [] => (word == b"0000").then_some(0),
        // These are null moves too.
        b"--" | b"@@@@" | b"<>" => Some(digits),
        // Castling may be written with zeros, and with any dash of UTF-8 or Windows-1252.
        [b'-' | 0x96 | 0x97, ..] | [0xe2, 0x80, 0x93 | 0x94, ..] | [0xe2, 0x88, 0x92, ..]
            if word[0] == b'0' =>
        {
            Some(0)
        }
        rest => {
            let is_remark =
                REMARKS.iter().any(|remark| rest.eq_ignore_ascii_case(remark.as_bytes()));
            // A single letter is a mark, such as the N for a novelty or a part of `e.p.`.
            let is_mark = rest.iter().filter(|byte| byte.is_ascii_alphanumeric()).count() < 2;
            if is_remark || is_mark { None } else { Some(digits) }
        }
    }
}

/// Returns the number that a text begins with, if a dot follows that number.
pub(super) fn first_move_number(text: &[u8]) -> Option<u32> {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    if text.get(skip_space(text, digits)) != Some(&b'.') {
        return None;
    }
    str::from_utf8(&text[..digits]).ok()?.parse().ok()
}
