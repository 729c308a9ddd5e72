//! The one tokenizer, which decides where tags, comments, variations and results begin and end.
//!
//! It follows the standard's import format. pgn-reader passes over a word that is no move, which
//! would shift every later one, and over tags that it cannot read.

use std::ops::Range;

use memchr::{memchr, memchr2};

use super::is_space;
use super::outcome::read_result;
use super::tags::{TagSpans, scan_tag};
use crate::text::decode;

/// A comment that has run on this far into later games is taken to lack its brace.
pub(super) const LONGEST_QUOTATION: usize = 1 << 20;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Token {
    Tag(TagSpans),
    /// Begins like a tag, and is none. It runs to the end of its line.
    BadTag,
    /// In braces, after a semicolon, or a line that begins with `%` or `#`.
    Comment,
    /// A comment that runs to the end of the text, or up to the next game.
    Unclosed,
    Open,
    Close,
    Result,
    /// Moves with their numbers and marks, and whatever else stands between the other tokens.
    Words,
}

/// Yields each token with its place.
#[derive(Clone)]
pub(super) struct Tokens<'a> {
    text: &'a [u8],
    pub at: usize,
}

const fn byte_set(members: &[u8]) -> [bool; 256] {
    let (mut set, mut place) = ([false; 256], 0);
    while place < members.len() {
        set[members[place] as usize] = true;
        place += 1;
    }
    set
}

/// The bytes at which another token may begin, or which stand in the middle of a result. The last
/// two end a long dash in UTF-8 and in Windows-1252.
const MAY_END_WORDS: [bool; 256] = byte_set(b"{;[()*%#-:\x93\x96");

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a [u8]) -> Tokens<'a> {
        Tokens { text, at: 0 }
    }

    /// The place of the line end after `from`, or the end of the text.
    pub(super) fn line_end(&self, from: usize) -> usize {
        memchr(b'\n', &self.text[from..]).map_or(self.text.len(), |length| from + length)
    }

    /// Passes over words and a whole comment, if those come next, as they do for each move of an
    /// engine's game. That is quicker than yielding both.
    #[inline]
    pub(super) fn commented_words(&mut self) -> Option<[Range<usize>; 2]> {
        let rest = &self.text[self.at..];
        let open = rest.iter().position(|&byte| MAY_END_WORDS[usize::from(byte)])?;
        let close = (rest[open] == b'{').then(|| memchr2(b'}', b'{', &rest[open + 1..]))??;
        let [start, open, end] = [self.at, self.at + open, self.at + open + close + 2];
        (self.text[end - 1] == b'}' && close < LONGEST_QUOTATION).then(|| {
            self.at = end;
            [start..open, open..end]
        })
    }

    fn begins_line(&self, at: usize) -> bool {
        let before = self.text[..at].iter().rev().find(|&&byte| byte == b'\n' || !is_space(byte));
        before.is_none_or(|&byte| byte == b'\n')
    }

    /// The token at `start` and its end, unless that is in some words.
    fn other_token(&self, start: usize) -> Option<(Token, usize)> {
        Some(match self.text[start] {
            b'{' => self.comment(start),
            b';' => (Token::Comment, self.line_end(start)),
            b'%' | b'#' if self.begins_line(start) => (Token::Comment, self.line_end(start)),
            b'[' => self.bracket(start)?,
            b'(' => (Token::Open, start + 1),
            b')' => (Token::Close, start + 1),
            b'*' => (Token::Result, start + 1),
            _ => return None,
        })
    }

    fn comment(&self, start: usize) -> (Token, usize) {
        let mut checked = start + 1;
        loop {
            let brace = memchr2(b'}', b'{', &self.text[checked..]).map(|length| checked + length);
            let end = brace.unwrap_or(self.text.len());
            let closes = brace.is_some_and(|brace| self.text[brace] == b'}');
            // A comment may quote a whole game. But if a brace opens before any closes, that game
            // has comments of its own, and this one was left open.
            if (!closes || end - start > LONGEST_QUOTATION)
                && let Some(game) = self.next_game(checked..end)
            {
                return (Token::Unclosed, game);
            }
            match brace {
                Some(brace) if closes => return (Token::Comment, brace + 1),
                Some(brace) => checked = brace + 1,
                None => return (Token::Unclosed, end),
            }
        }
    }

    /// The first tag that begins a line after a blank one or a result.
    fn next_game(&self, within: Range<usize>) -> Option<usize> {
        let text = &self.text[within.clone()];
        let follows_game = |&end: &usize| {
            let line =
                text[..end].rsplit(|&byte| byte == b'\n').next().unwrap_or_default().trim_ascii();
            let last_word = line.rsplit(|&byte| is_space(byte)).next().unwrap_or_default();
            line.is_empty() || read_result(&decode(last_word)).is_some()
        };
        let mut tags = memchr::memmem::find_iter(text, b"\n[")
            .filter(follows_game)
            .map(|end| within.start + end + 1);
        tags.find(|&tag| scan_tag(self.text, tag).is_some_and(|spans| spans.is_quoted))
    }

    /// Among moves, brackets are also used for `[#]`, `[%clk 0:01]` and remarks.
    fn bracket(&self, start: usize) -> Option<(Token, usize)> {
        match (scan_tag(self.text, start), self.text.get(start + 1)) {
            (Some(spans), _) if spans.is_quoted || self.begins_line(start) => {
                Some((Token::Tag(spans.clone()), spans.end))
            }
            (_, Some(b'%' | b'#')) => {
                let end =
                    memchr2(b']', b'[', &self.text[start + 1..]).map(|length| start + 1 + length);
                end.filter(|&end| self.text[end] == b']').map(|end| (Token::Comment, end + 1))
            }
            _ => self.begins_line(start).then(|| (Token::BadTag, self.line_end(start))),
        }
    }

    /// The result, such as `1-0` or `½ : ½`, whose dash ends at `dash`.
    fn result_around(&self, dash: usize, earliest: usize) -> Option<Range<usize>> {
        let is_figure = |byte: &&u8| matches!(byte, b'0'..=b'2' | b'5' | b'/' | 0xc2 | 0xbd);
        let after = &self.text[dash + 1..];
        let gap = usize::from(after.first() == Some(&b' '));
        let end = dash + 1 + gap + after[gap..].iter().take(3).take_while(is_figure).count();
        if end == dash + 1 + gap {
            return None;
        }
        let before = &self.text[earliest..dash];
        let before = before.strip_suffix(b"\xe2\x80").unwrap_or(before);
        let before = before.strip_suffix(b" ").unwrap_or(before);
        let mut start =
            earliest + before.len() - before.iter().rev().take(3).take_while(is_figure).count();
        let mut end = end;
        if self.text[earliest..start].ends_with(b"0.") && self.text[end..].starts_with(b".5") {
            (start, end) = (start - 2, end + 2);
        }
        let is_apart = |byte: Option<&u8>| {
            byte.is_none_or(|byte| !byte.is_ascii_alphanumeric() && *byte != b'-')
        };
        // `0-0` is castling, unless the game's tag says otherwise.
        let is_result = read_result(&decode(&self.text[start..end]))
            .is_some_and(|result| result.half_points() != Some([0, 0]));
        (is_result && is_apart(self.text[earliest..start].last()) && is_apart(self.text.get(end)))
            .then_some(start..end)
    }

    /// Words up to the next other token, or a result if that comes first.
    fn words(&self, start: usize) -> (Token, usize) {
        let mut at = start + 1;
        while let Some(length) =
            self.text[at..].iter().position(|&byte| MAY_END_WORDS[usize::from(byte)])
        {
            at += length;
            match self.text[at] {
                b'-' | b':' | 0x93 | 0x96 => match self.result_around(at, start) {
                    Some(result) if result.start == start => return (Token::Result, result.end),
                    Some(result) => return (Token::Words, result.start),
                    None => {}
                },
                b'%' | b'#' | b'[' if self.other_token(at).is_none() => {}
                _ => return (Token::Words, at),
            }
            at += 1;
        }
        (Token::Words, self.text.len())
    }
}

impl Iterator for Tokens<'_> {
    type Item = (Token, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.at += self.text[self.at..].iter().take_while(|&&byte| is_space(byte)).count();
            // Files that were joined have a byte order mark in the middle.
            match self.text[self.at..] {
                [] => return None,
                [0xef, 0xbb, 0xbf, ..] => self.at += 3,
                _ => break,
            }
        }
        let start = self.at;
        let (token, end) = self.other_token(start).unwrap_or_else(|| self.words(start));
        self.at = end;
        Some((token, start..end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results(text: &str) -> Vec<&str> {
        Tokens::new(text.as_bytes())
            .filter(|(token, _)| *token == Token::Result)
            .map(|(_, span)| &text[span])
            .collect()
    }

    #[test]
    fn a_result_is_found_in_any_spelling_and_nothing_else_is_one() {
        for result in
            ["1-0", "0-1", "1/2-1/2", "½-½", "1–0", "½ : ½", "1 - 0", "0.5-0.5", "1/2-0", "*"]
        {
            assert_eq!(results(&format!("20. Qh4#{result}\n")), [result]);
        }
        assert_eq!(
            results("10.0-0 0-0-0 11. Ra1-a2 Ra1:a5 +/- {1-0} ; 0-1\n% *\n2021-01-01"),
            [""; 0]
        );
    }
}
