//! Parsing one game's tags and result, and replaying its moves.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::ops::Range;

use itertools::Itertools;
use shakmaty::{Chess, Outcome, Position};

use super::book_end::end_of_book;
use super::main_line::{MainLine, MainLineItem, first_move_number};
use super::move_spelling::{MoveError, read_move};
use super::move_visitor::{MoveCollector, MoveVisitor};
use super::recorded_result::{RecordedResult, read_result};
use super::tags::{BOARD_RESULT_TAG, Tags, ends_like_tag};
use super::tokens::{Token, Tokens};
use super::variant;
use crate::formats::dashes::with_plain_dashes;
use crate::start::StartError;
use crate::text::{decode, excerpt, plain};

/// A function that parses a FEN. Callers differ in how strict they are about castling rights.
pub(crate) type FenReader = fn(&str) -> Result<Chess, StartError>;

/// A game whose start is legal, and whose moves have not been checked yet.
#[derive(Debug)]
pub(crate) struct PgnGame<'a> {
    pub tags: Tags,
    pub start: Chess,
    /// The comments that stand before the last tag.
    comments_among_tags: Vec<&'a [u8]>,
    /// All the text after the last tag.
    moves: &'a [u8],
    /// The span in `moves` of the game termination marker, which is the result after the last move.
    marker: Option<Range<usize>>,
}

/// How much a game has besides its tags and its main line.
pub(crate) struct AnnotationCounts {
    pub comments: usize,
    pub variations: usize,
}

/// Why a game's moves cannot be followed to their end.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ReplayError {
    /// A word cannot be played. `numbered_word` has the move number too, as in `12... Qz9`.
    #[error("{reason} move {numbered_word}")]
    BadMove { reason: MoveError, numbered_word: String },
    #[error("a comment or variation is opened and not closed")]
    Unclosed,
}

impl ReplayError {
    #[cold]
    fn bad_move(reason: MoveError, word: &[u8], position: &Chess) -> ReplayError {
        let dots = position.turn().fold_wb(".", "...");
        let numbered_word = format!("{}{dots} {}", position.fullmoves(), excerpt(&decode(word)));
        ReplayError::BadMove { reason, numbered_word }
    }

    pub(crate) fn is_null_move(&self) -> bool {
        matches!(self, ReplayError::BadMove { reason: MoveError::Null, .. })
    }
}

impl<'a> PgnGame<'a> {
    /// Reads the tags and the start of the game in `text`, and finds its termination marker.
    pub(crate) fn parse(text: &'a [u8], read_fen: FenReader) -> Result<PgnGame<'a>, String> {
        let section = TagSection::parse(text)?;
        let moves = text[section.end..].trim_ascii();
        let has_tags = section.end > 0;
        if !has_tags
            && let Some(number) = first_move_number(moves)
            && number != 1
        {
            return Err(format!("moves from number {number} stand outside any game"));
        }
        Ok(PgnGame {
            start: read_start(&section.tags, read_fen)?,
            marker: find_marker(moves, &section.tags),
            tags: section.tags,
            comments_among_tags: section.comments,
            moves,
        })
    }

    /// Plays the main line to a visitor that stands at the game's start.
    pub(crate) fn replay(&self, visitor: &mut impl MoveVisitor) -> Result<(), ReplayError> {
        self.replay_part(self.before_marker(), visitor)
    }

    /// Plays the moves that came from a book. No later move is checked.
    pub(crate) fn book(&self) -> Result<MoveCollector, String> {
        let book_moves = &self.moves[..end_of_book(self.moves)];
        let mut played = MoveCollector::new(self.start.clone());
        self.replay_part(book_moves, &mut played).map_err(|error| error.to_string())?;
        Ok(played)
    }

    fn replay_part(&self, moves: &[u8], visitor: &mut impl MoveVisitor) -> Result<(), ReplayError> {
        let is_dutch = LazyCell::new(|| self.is_dutch());
        for (item, span) in MainLine::new(moves) {
            match item {
                MainLineItem::Move => {
                    let word = &moves[span];
                    match read_move(word, visitor.position(), || *is_dutch) {
                        Ok(played) => visitor.play(played),
                        Err(MoveError::Null) if visitor.play_null_move() => {}
                        Err(reason) => {
                            return Err(ReplayError::bad_move(reason, word, visitor.position()));
                        }
                    }
                }
                MainLineItem::Unclosed => return Err(ReplayError::Unclosed),
                MainLineItem::Comment | MainLineItem::Result => {}
            }
        }
        Ok(())
    }

    /// Returns whether a `P` in this game is a Dutch knight (paard), and not a pawn. That is so if
    /// some pawn move has no letter, and no move has an `N`.
    fn is_dutch(&self) -> bool {
        self.move_words().any(|word| word[0].is_ascii_lowercase())
            && self.move_words().all(|word| word[0] != b'N')
    }

    /// Returns the span of the termination marker in the `text` that the game was parsed from. For
    /// a game without a marker, that is the empty span after its last word.
    #[cfg(feature = "board")]
    pub(super) fn marker_span(&self, text: &[u8]) -> Range<usize> {
        let end = text.trim_ascii_end().len();
        let moves_start = end - self.moves.len();
        match &self.marker {
            Some(marker) => moves_start + marker.start..moves_start + marker.end,
            None => end..end,
        }
    }

    fn before_marker(&self) -> &[u8] {
        match &self.marker {
            Some(marker) => &self.moves[..marker.start],
            None => self.moves,
        }
    }

    fn after_marker(&self) -> &[u8] {
        match &self.marker {
            Some(marker) => &self.moves[marker.end..],
            None => &[],
        }
    }

    /// Returns the result at the end of the moves, as it is spelt.
    pub(crate) fn marker_text(&self) -> Option<Cow<'_, str>> {
        let marker = self.marker.clone()?;
        Some(decode(&self.moves[marker]))
    }

    /// Returns the result at the end of the moves.
    pub(crate) fn marker_result(&self) -> RecordedResult {
        self.marker_text().and_then(|text| read_result(&text)).unwrap_or(RecordedResult::UNKNOWN)
    }

    /// Returns the result in the `Result` tag, or else the result at the end of the moves. No move
    /// is checked.
    pub(crate) fn result(&self) -> Result<RecordedResult, String> {
        let tag = self.tags.get("Result").unwrap_or_default();
        match read_result(tag) {
            Some(RecordedResult::UNKNOWN) => Ok(self.marker_result()),
            Some(result) => Ok(result),
            None => Err(format!("`{}` cannot be read as a result", excerpt(tag))),
        }
    }

    /// Returns whether the moves tell of another result than the `recorded` one: by the result at
    /// their end, or by a last move that is written as a mate. No move is checked.
    pub(crate) fn contradicts(&self, recorded: Outcome) -> bool {
        let after_moves = self.marker_result().outcome();
        if after_moves.is_known() && after_moves != recorded {
            return true;
        }
        if memchr::memchr(b'#', self.moves).is_none() {
            return false;
        }
        let Some((plies_before, last_move)) = self.move_words().enumerate().last() else {
            return false;
        };
        let last_mover = self.start.turn() ^ (plies_before % 2 == 1);
        last_move.ends_with(b"#") && recorded.winner() != Some(last_mover)
    }

    /// Returns the draw on the board that an Armageddon game records beside Black's win.
    pub(crate) fn board_result(&self) -> Option<Outcome> {
        self.tags.get(BOARD_RESULT_TAG).and_then(read_result).map(RecordedResult::outcome)
    }

    /// Returns the moves of the main line, as they are spelt. No move is checked.
    pub(crate) fn move_words(&self) -> impl Iterator<Item = &[u8]> {
        MainLine::new(self.before_marker()).moves()
    }

    pub(crate) fn annotations(&self) -> AnnotationCounts {
        let mut counts =
            AnnotationCounts { comments: self.comments_among_tags.len(), variations: 0 };
        // A quick search spares the games of a plain book the scan.
        if memchr::memchr3(b'{', b'(', b';', self.moves).is_none() {
            return counts;
        }
        for (token, span) in Tokens::new(self.moves) {
            let is_promotion = matches!(self.moves[span.end..], [b'A'..=b'Z', b')', ..]);
            counts.comments += usize::from(token == Token::Comment);
            counts.variations += usize::from(token == Token::OpenVariation && !is_promotion);
        }
        counts
    }

    /// Returns the moves with all comments and variations, but without the termination marker.
    pub(crate) fn movetext(&self) -> String {
        let mut text = String::new();
        for comment in &self.comments_among_tags {
            text.push_str(&decode_lines(comment));
            text.push('\n');
        }
        let moves = [self.before_marker().trim_ascii(), self.after_marker()].concat();
        text.push_str(&decode_lines(moves.trim_ascii()));
        text
    }
}

/// Decodes each line on its own, because a file may mix encodings from line to line.
pub(super) fn decode_lines(text: &[u8]) -> String {
    text.split(|&byte| byte == b'\n').map(decode).join("\n")
}

/// The beginning of a game, up to the end of its last tag.
struct TagSection<'a> {
    tags: Tags,
    comments: Vec<&'a [u8]>,
    /// The offset after the last tag, or 0 if the game has no tags.
    end: usize,
}

impl<'a> TagSection<'a> {
    fn parse(text: &'a [u8]) -> Result<TagSection<'a>, String> {
        let mut section = TagSection { tags: Tags::new(), comments: Vec::new(), end: 0 };
        let mut comments_before_last_tag = 0;
        for (token, span) in Tokens::new(text) {
            match token {
                Token::Tag(tag) => {
                    section.tags.push(text, tag);
                    section.end = span.end;
                    comments_before_last_tag = section.comments.len();
                }
                Token::Comment => section.comments.push(&text[span]),
                Token::Words if !is_damaged_tag(text, &span) => break,
                // A tag is never passed over, because it may be the FEN that sets up the game.
                Token::BadTag | Token::Words => {
                    let line = excerpt(&decode(rest_of_line(text, span.start)));
                    return Err(format!("`{line}` cannot be read as a tag"));
                }
                _ => break,
            }
        }
        // The comments after the last tag belong to the moves.
        section.comments.truncate(comments_before_last_tag);
        Ok(section)
    }
}

/// Returns the name and the span of each tag that a game begins with.
pub(crate) fn tag_spans(game: &[u8]) -> Vec<(&[u8], Range<usize>)> {
    let mut spans = Vec::new();
    for (token, span) in Tokens::new(game) {
        match token {
            Token::Tag(tag) => spans.push((&game[tag.name], span)),
            Token::Comment => {}
            _ => break,
        }
    }
    spans
}

/// Returns the trimmed text from `start` to the end of its line.
fn rest_of_line(text: &[u8], start: usize) -> &[u8] {
    text[start..].split(|&byte| byte == b'\n').next().unwrap_or_default().trim_ascii()
}

/// Returns whether the words at `span` are meant as a tag, and not as the first moves.
fn is_damaged_tag(text: &[u8], span: &Range<usize>) -> bool {
    let line = rest_of_line(text, span.start);
    // A line of moves also ends like a tag if it has a comment that quotes one.
    line.starts_with(b"[")
        || (ends_like_tag(line) && !line.contains(&b'{'))
        || ends_like_tag(&text[span.clone()])
}

/// Returns the position that the tags set up.
fn read_start(tags: &Tags, read_fen: FenReader) -> Result<Chess, String> {
    if let Some(variant) = tags.all("Variant").find(|variant| !variant::is_chess(variant)) {
        return Err(format!("the variant `{}` is neither chess nor Chess960", excerpt(variant)));
    }
    let mut fens = tags.all("FEN").map(str::trim).filter(|fen| !fen.is_empty());
    let Some(fen) = fens.next() else {
        if tags.get("SetUp") == Some("1") {
            return Err("the game has the tag [SetUp \"1\"], but no FEN tag".into());
        }
        return Ok(Chess::new());
    };
    if fens.any(|other| other != fen) {
        return Err("the game has two different FEN tags".into());
    }
    read_fen(&with_plain_dashes(&plain(fen))).map_err(|error| error.to_string())
}

/// Returns the span of the result at the end of the moves.
fn find_marker(moves: &[u8], tags: &Tags) -> Option<Range<usize>> {
    if let Some(marker) = standard_marker(moves) {
        return Some(marker);
    }
    let (token, span) = Tokens::new(moves).filter(|(token, _)| *token != Token::Comment).last()?;
    match token {
        Token::Result => Some(span),
        Token::Words => marker_among_words(moves, span, tags),
        _ => None,
    }
}

/// Finds a standard result at the very end of the moves. Nearly every game ends with one, and this
/// saves tokenizing the whole game.
fn standard_marker(moves: &[u8]) -> Option<Range<usize>> {
    let word = last_word(moves);
    if !matches!(word, b"1-0" | b"0-1" | b"1/2-1/2" | b"*") {
        return None;
    }
    let last_line = moves.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let may_be_in_comment =
        last_line.starts_with(b"#") || last_line.iter().any(|byte| matches!(byte, b';' | b'%'));
    if may_be_in_comment { None } else { Some(moves.len() - word.len()..moves.len()) }
}

/// Finds an arbiter's result, such as `0-0` or `+/-`, at the end of the words at `span`. Such a
/// word may also be a move or a mark, so it counts only if the `Result` tag agrees, or if there is
/// no readable tag and the word stands alone. `1/2` can mean nothing else, and always counts.
fn marker_among_words(moves: &[u8], span: Range<usize>, tags: &Tags) -> Option<Range<usize>> {
    let words = moves[span.clone()].trim_ascii_end();
    let word = last_word(words);
    let result = read_result(&decode(word)).filter(|result| result.half_points().is_some())?;
    let is_confirmed = match tags.get("Result").and_then(read_result) {
        Some(in_tag) => in_tag == result,
        None => span.start == 0 && word.len() == words.len(),
    };
    let end = span.start + words.len();
    if is_confirmed || word == b"1/2" { Some(end - word.len()..end) } else { None }
}

fn last_word(text: &[u8]) -> &[u8] {
    text.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::super::GameText;
    use super::super::split::GameSplitter;
    use crate::start::{Castling, fen};

    fn text(pgn: &str) -> GameText {
        GameSplitter::new(&mut pgn.as_bytes()).next().unwrap().unwrap()
    }

    fn last_fen(pgn: &str) -> Result<String, String> {
        let text = text(pgn);
        let game = text.parse()?;
        let mut position = game.start.clone();
        game.replay(&mut position).map_err(|error| error.to_string())?;
        Ok(fen::write(&position, Castling::Xfen))
    }

    #[test]
    fn annotations_and_zeros_are_read() {
        let pgn = "[FEN \"4k3/8/8/8/8/8/8/5K1R w H - 0 1\"]\n[variant \"Chess 960\"]\n\n\
                   1.0-0!? $1 {[%clk 0:01:00]} (1. Kg1 zz9) 1... Kd7 +- ; Kd8\n*";
        assert_eq!(last_fen(pgn).unwrap(), "8/3k4/8/8/8/8/8/5RK1 w - - 2 2");
    }

    #[test]
    fn a_comment_may_quote_a_tag_on_the_first_line_of_moves() {
        assert_eq!(
            last_fen("[White \"a\"]\n\n1. e4 {as in [Event \"b\"]\n} e5 *"),
            last_fen("1. e4 e5 *")
        );
    }

    #[test]
    fn a_word_that_is_not_a_move_is_not_passed_over() {
        assert_eq!(last_fen("1. e4 e5 2. Qz9 *").unwrap_err(), "illegal move 2. Qz9");
        assert_eq!(last_fen("1. e4 Cf6 2. d4 *").unwrap_err(), "illegal move 1... Cf6");
        assert_eq!(last_fen("1. e4 Ke7 2. Qz9 *").unwrap_err(), "illegal move 1... Ke7");
    }

    #[test]
    fn a_p_is_a_knight_only_in_a_dutch_game() {
        let english = last_fen("1. e4 e5 2. Nf3 Nc6 3. c3 *");
        assert!(english.is_ok());
        assert_eq!(last_fen("1. e4 e5 2. Pf3 Pc6 3. c3 *"), english);
        assert_eq!(last_fen("1. Pe4 Pe5 2. Nf3 Nc6 3. Pc3 *"), english);
    }

    #[test]
    fn a_start_that_cannot_be_read_is_never_the_classical_one() {
        let fen = "\"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"";
        for tags in [
            format!("[FEN {fen}"),
            format!("FEN {fen}]"),
            format!("[SetUp \"1\"]\n[FNE {fen}]"),
            format!("[FEN {fen}]\n[FEN 7]"),
        ] {
            for pgn in [
                format!("{tags}\n[White \"a\"]\n\n1. e4 *"),
                format!("[White \"a\"]\n{tags}\n\n1. e4 *"),
            ] {
                assert!(last_fen(&pgn).is_err(), "{pgn}");
            }
        }
        assert!(text(&format!("[White \"a\"][FEN {fen}\n\n1. e4 *")).parse().is_err());
        assert!(text(&format!("[White \"a\"] FEN {fen}][Black \"b\"] 1. e4 *")).parse().is_err());
        assert!(last_fen("2. d4 *").unwrap_err().contains("outside any game"));
    }

    #[test]
    fn what_is_left_open_is_refused() {
        for pgn in ["1. e4 {oops e5 *", "1. e4 (1. d4 e5 *"] {
            assert!(last_fen(pgn).unwrap_err().contains("not closed"), "{pgn}");
        }
    }

    #[test]
    fn the_opening_ends_after_the_last_book_move() {
        let plies = |moves: &str| text(moves).parse().unwrap().book().unwrap().moves.len();
        assert_eq!(plies("1. e4 {book} e5 {book} 2. Nf3 {+0.3/9} Qz9 {book} *"), 2);
        assert_eq!(plies("1. e4 { book, mb=+0+0+0+0+0, } e5 {Book} 2. Nf3 {book}"), 3);
        assert_eq!(plies("1. e4 e5 2. Nf3 $1 {book} (2. d4 {book} d5) Nc6 *"), 3);
        assert_eq!(plies("1. e4 {a textbook move} e5 {bookish} *"), 0);
        assert_eq!(plies("1. e4 e5 (1... c5 {book}) *"), 0);
    }

    #[test]
    fn other_variants_are_refused() {
        assert!(last_fen("[Variant \"Atomic\"]\n\n1. e4 *").unwrap_err().contains("Atomic"));
    }

    #[test]
    fn the_movetext_loses_only_its_result() {
        assert_eq!(
            text("1. e4 {1-0} (1. d4) e5 1-0").parse().unwrap().movetext(),
            "1. e4 {1-0} (1. d4) e5"
        );
    }
}
