//! Finding where the moves from an opening book end.
//!
//! Match runners and interfaces mark those moves in four ways:
//!
//! - Each book move, or the last, has a comment that begins with `book`.
//! - The last has a comment such as `End of opening`.
//! - Each has the comment of a search that never ran, such as `+0.00/1 0s`.
//! - They have no comment, and the engines' moves have one such as `+0.31/14`.

use super::main_line::{MainLine, MainLineItem};

/// A comment with one of these phrases follows the last book move.
const END_PHRASES: [&str; 5] =
    ["end of opening", "end of book", "last book move", "end of the opening", "end of the book"];

/// What a comment says about the move before it.
enum MoveOrigin {
    Book,
    LastOfBook,
    /// The comment has a score of zero at a depth of 0 or 1.
    EmptySearch,
    Search {
        depth: u32,
    },
    Unknown,
}

/// Returns the offset in a game's moves at which its book moves end. That is 0 if none is marked.
pub(super) fn end_of_book(text: &[u8]) -> usize {
    // A quick search spares the games without comments the scan.
    if memchr::memchr(b'{', text).is_none() {
        return 0;
    }
    let mut marked_end = 0;
    let mut move_ends = Vec::new();
    let mut is_after_move = false;
    for (item, span) in MainLine::new(text) {
        if item == MainLineItem::Move {
            move_ends.push(span.end);
        } else if is_after_move && item == MainLineItem::Comment && text[span.start] == b'{' {
            let move_end = move_ends.last().copied().unwrap_or_default();
            match origin(&text[span.start + 1..span.end]) {
                MoveOrigin::Book => marked_end = move_end,
                MoveOrigin::LastOfBook => return move_end,
                MoveOrigin::EmptySearch => {}
                // In a match at depth 1, a score of zero comes from a real search.
                MoveOrigin::Search { depth: 2.. } if marked_end == 0 => {
                    // A single move is more likely that of an engine that gave no real score.
                    if let [.., _, last_book_move, _] = move_ends[..] {
                        return last_book_move;
                    }
                    break;
                }
                MoveOrigin::Search { .. } | MoveOrigin::Unknown => break,
            }
        }
        is_after_move = item == MainLineItem::Move;
    }
    marked_end
}

fn origin(comment: &[u8]) -> MoveOrigin {
    let comment = String::from_utf8_lossy(comment).to_ascii_lowercase();
    let mut words = comment.split(|letter: char| !letter.is_ascii_alphanumeric());
    if END_PHRASES.iter().any(|phrase| comment.contains(phrase)) {
        return MoveOrigin::LastOfBook;
    }
    if words.find(|word| !word.is_empty()) == Some("book") {
        return MoveOrigin::Book;
    }
    match score_and_depth(&comment) {
        Some((0.0, 0 | 1)) => MoveOrigin::EmptySearch,
        Some((_, depth)) => MoveOrigin::Search { depth },
        None => MoveOrigin::Unknown,
    }
}

/// Reads the beginning of a comment such as `+0.31/14 0.120s`.
fn score_and_depth(comment: &str) -> Option<(f64, u32)> {
    let first_word = comment.split([' ', ',', '}', '\r', '\n']).find(|word| !word.is_empty())?;
    let (score, depth) = first_word.split_once('/')?;
    // Without a point this is more likely a result or a date, as in `1/2`.
    if !score.contains('.') {
        return None;
    }
    Some((score.parse().ok()?, depth.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn book_plies(moves: &str) -> usize {
        let book = &moves.as_bytes()[..end_of_book(moves.as_bytes())];
        MainLine::new(book).moves().count()
    }

    #[test]
    fn every_way_of_marking_a_book_is_known() {
        for moves in [
            "1. e4 {book} e5 {(Book)} 2. Nf3 {+0.3/9} *",
            "1. e4 e5 {End of opening} 2. Nf3 {0.3/12} *",
            "1. e4 {book} e5 { Last book move } 2. Nf3 {book} *",
            "1. e4 {+0.00/1 0s} e5 {+0.00/1 0s} 2. Nf3 {-0.41/25 12s} *",
            "1. e4 {0.00/0 0} e5 {0.00/0 0} 2. Nf3 {+0.00/25 12} *",
            "1. e4 e5 2. Nf3 {+0.31/14 0.120s} Nc6 {-0.20/13 0.100s} *",
        ] {
            assert_eq!(book_plies(moves), 2, "{moves}");
        }
    }

    #[test]
    fn other_comments_mark_no_book() {
        for moves in [
            "1. e4 {+0.00/1 0.001s} e5 {+0.00/1 0.000s} 2. Nf3 {+0.31/1 0.000s} *",
            "1. e4 {+0.31/14} e5 {+0.00/1} 2. Nf3 {+0.31/14} *",
            "1. e4 {+0.00/1 0s} e5 {-0.20/9 0.1s} *",
            "1. e4 e5 2. Nf3 {[%clk 0:03:00]} *",
            "1. e4 e5 2. Nf3 {1/2 was offered} *",
            "1. e4 e5 2. Nf3 {1-0, a book win} *",
        ] {
            assert_eq!(book_plies(moves), 0, "{moves}");
        }
    }
}
