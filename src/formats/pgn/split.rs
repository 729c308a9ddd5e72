//! Cutting a stream of PGN into games, so that each has a line number and can be read on any core.

use std::io::BufRead;

use super::{GameText, LONGEST_GAME};
use crate::formats::input::read_line;

const BOM: &[u8] = b"\xef\xbb\xbf";
const RESULTS: [&str; 5] = ["1-0", "0-1", "1/2-1/2", "½-½", "*"];

fn is_tag(line: &[u8]) -> bool {
    line.starts_with(b"[")
        && line[1..].trim_ascii_start().first().is_some_and(u8::is_ascii_alphabetic)
        && (line.contains(&b'"') || line.ends_with(b"]"))
}

/// Whether a text that begins so is PGN.
pub(crate) fn begins(sample: &str) -> bool {
    let is_first_move = |line: &str| {
        line.strip_prefix("1.").is_some_and(|rest| {
            rest.trim_start().starts_with(char::is_alphabetic)
                && rest.split_whitespace().next().is_some_and(|word| word.len() < 8)
        })
    };
    sample
        .lines()
        .map(str::trim)
        .take(30)
        .any(|line| is_tag(line.as_bytes()) || is_first_move(line))
}

/// The games of a text, or the line at which reading failed and why.
pub(crate) struct Games<'a> {
    text: &'a mut dyn BufRead,
    line: Vec<u8>,
    line_number: u64,
    /// `line` belongs to the next game.
    held_back: bool,
}

impl<'a> Games<'a> {
    pub(crate) fn new(text: &'a mut dyn BufRead) -> Games<'a> {
        Games { text, line: Vec::new(), line_number: 0, held_back: false }
    }

    fn advance(&mut self) -> Result<bool, (u64, String)> {
        if std::mem::take(&mut self.held_back) {
            return Ok(true);
        }
        self.line.clear();
        self.line_number += 1;
        Ok(read_line(self.text, &mut self.line)
            .map_err(|error| (self.line_number, error.to_string()))?
            > 0)
    }

    fn read(&mut self) -> Result<Option<GameText>, (u64, String)> {
        // Room for a usual game, which saves growing line by line.
        let mut game =
            GameText { line: 0, tags: Vec::with_capacity(512), moves: Vec::with_capacity(1000) };
        let (mut in_comment, mut ended, mut after_blank) = (false, false, false);
        while self.advance()? {
            let line = self.line.strip_prefix(BOM).unwrap_or(&self.line).trim_ascii();
            let follows_blank = std::mem::replace(&mut after_blank, line.is_empty());
            // A comment that is never closed must not swallow the games after it.
            let is_tag =
                is_tag(line) && (!in_comment || (follows_blank && line.starts_with(b"[Event ")));
            let is_move = !in_comment && line.first().is_some_and(u8::is_ascii_digit);
            let repeats_tag = || {
                line.split_inclusive(|&byte| byte == b' ').next().is_some_and(|name| {
                    game.tags.split(|&byte| byte == b'\n').any(|tag| tag.starts_with(name))
                })
            };
            if (is_tag && (!game.moves.is_empty() || (follows_blank && repeats_tag())))
                || (ended && is_move)
            {
                self.held_back = true;
                break;
            }
            let is_remark = !in_comment && matches!(line.first(), Some(b'%' | b'#'));
            // Text between games, such as a title, belongs to neither.
            let is_outside = (ended && !in_comment && !line.starts_with(b"{"))
                || (game.line == 0 && !is_tag && !line.starts_with(b"1."));
            if line.is_empty() || is_remark || is_outside {
                continue;
            }
            if game.line == 0 {
                game.line = self.line_number;
            }
            let (tags, moves) = line.split_at(if is_tag { end_of_tags(line) } else { 0 });
            for (part, text) in [(&mut game.tags, tags), (&mut game.moves, moves.trim_ascii())] {
                if !text.is_empty() {
                    part.extend_from_slice(text);
                    part.push(b'\n');
                }
            }
            in_comment = ends_in_comment(moves, in_comment);
            ended |= !in_comment
                && !moves.contains(&b';')
                && RESULTS.iter().any(|result| moves.ends_with(result.as_bytes()));
            if game.tags.len() + game.moves.len() > LONGEST_GAME {
                return Err((game.line, "the game is longer than the limit of 16 MiB".into()));
            }
        }
        Ok((game.line > 0).then_some(game))
    }
}

/// Where the tags on a line end; moves may follow them there.
fn end_of_tags(line: &[u8]) -> usize {
    if line.ends_with(b"]") {
        line.len()
    } else {
        memchr::memmem::rfind(line, b"\"]").map_or(line.len(), |at| at + 2)
    }
}

fn ends_in_comment(line: &[u8], mut in_comment: bool) -> bool {
    for at in memchr::memchr3_iter(b'{', b'}', b';', line) {
        match line[at] {
            b';' if !in_comment => break,
            b';' => {}
            brace => in_comment = brace == b'{',
        }
    }
    in_comment
}

impl Iterator for Games<'_> {
    type Item = Result<GameText, (u64, String)>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_of_games(text: &str) -> Vec<u64> {
        Games::new(&mut text.as_bytes()).map(|game| game.unwrap().line).collect()
    }

    #[test]
    fn a_game_needs_neither_moves_nor_tags_nor_blank_lines() {
        assert_eq!(
            lines_of_games(
                "[Event \"a\"]\n\n[Event \"b\"]\n1. e4 *\n[Event \"c\"]\n*\n1. d4 1-0\n"
            ),
            [1, 3, 5, 7]
        );
    }

    #[test]
    fn a_tag_without_quotes_ends_no_game() {
        assert_eq!(lines_of_games("[Event \"a\"]\n[Round 1]\n[White \"b\"]\n\n1. e4 *\n"), [1]);
    }

    #[test]
    fn a_tag_inside_a_comment_begins_no_game() {
        assert_eq!(
            lines_of_games("[Event \"a\"]\n\n1. e4 {see\n[Event \"b\"]\n1-0\n} e5 *\n"),
            [1]
        );
    }

    #[test]
    fn an_unclosed_comment_costs_only_its_own_game() {
        assert_eq!(
            lines_of_games("[Event \"a\"]\n\n1. e4 {oops *\n\n[Event \"b\"]\n\n1. d4 *\n"),
            [1, 5]
        );
    }
}
