//! Lines that engines send.
//!
//! vampirc-uci reads `id` lines. `info` and `bestmove` are scanned here, because that crate has
//! no rule for `wdl` and drops the rest of such a line, panics on `depth 256`, reads `mate 200` as
//! -56, does not know `bestmove (none)`, and is fifty times slower.

use std::str::FromStr;

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position};
use vampirc_uci::UciMessage;

use super::UciOption;
use crate::score::{ForMover, Score, Wdl};

/// One line from an engine.
#[derive(Debug, PartialEq)]
pub(crate) enum Reply<'a> {
    Name(String),
    Option(UciOption),
    UciOk,
    ReadyOk,
    Info(Info<'a>),
    /// The move and the reply to ponder on, as the engine spelt them. They may be no moves at all.
    BestMove(&'a str, Option<&'a str>),
    /// The engine cannot do what it was told, and will give no answer: Lc0's `error`, or
    /// Stockfish's `CRITICAL ERROR`, after which some builds stay alive and mute.
    Error(&'a str),
    /// An `info string`.
    Remark,
    /// A banner, or anything else outside the protocol.
    Chatter,
}

/// What we use of an `info` line. A field that cannot be read is left out.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Info<'a> {
    pub depth: Option<u32>,
    pub seldepth: Option<u32>,
    pub multipv: Option<u32>,
    pub score: Option<ForMover<Score>>,
    /// The score is only a lower or upper bound.
    pub bound: bool,
    pub wdl: Option<ForMover<Wdl>>,
    pub nodes: Option<u64>,
    /// The rest of the line after `pv`, unread since most lines are soon superseded.
    pv: &'a str,
}

/// Larger scores are cut to this, so that sums of them cannot overflow.
const LARGEST_SCORE: i64 = 1_000_000;
/// No real handshake line is longer, and the grammar for them is slow.
const LONGEST_HANDSHAKE_LINE: usize = 16 * 1024;

/// Words between any white space, with access to what is left.
struct Words<'a>(&'a str);

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let text = self.0.trim_ascii_start();
        let end = text.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(text.len());
        let word;
        (word, self.0) = text.split_at(end);
        (!word.is_empty()).then_some(word)
    }
}

impl Words<'_> {
    /// Takes the next word only if it is a number, so that a missing value costs no keyword.
    fn number<T: FromStr>(&mut self) -> Option<T> {
        let mut ahead = Words(self.0);
        let number = ahead.next()?.parse().ok()?;
        *self = ahead;
        Some(number)
    }

    fn score(&mut self, kind: fn(i32) -> Score) -> Option<ForMover<Score>> {
        Some(ForMover(kind(self.number::<i64>()?.clamp(-LARGEST_SCORE, LARGEST_SCORE) as i32)))
    }

    fn wdl(&mut self) -> Option<ForMover<Wdl>> {
        let wdl = Wdl { win: self.number()?, draw: self.number()?, loss: self.number()? };
        (wdl.win.max(wdl.draw).max(wdl.loss) <= 1000).then_some(ForMover(wdl))
    }
}

impl Reply<'_> {
    pub(crate) fn scan(line: &str) -> Reply<'_> {
        let mut words = Words(line.trim_start_matches('\u{feff}'));
        match words.next() {
            Some("info") => scan_info(words),
            Some("bestmove") => Reply::BestMove(
                words.next().unwrap_or_default(),
                words.skip_while(|&word| word != "ponder").nth(1),
            ),
            Some("readyok") => Reply::ReadyOk,
            Some("uciok") => Reply::UciOk,
            Some("error") => Reply::Error(words.0.trim()),
            _ if line.len() > LONGEST_HANDSHAKE_LINE => Reply::Chatter,
            Some("id") => match vampirc_uci::parse_one(&format!("id{}", words.0.trim_end())) {
                UciMessage::Id { name: Some(name), .. } => {
                    Reply::Name(crate::text::excerpt(name.trim()))
                }
                _ => Reply::Chatter,
            },
            Some("option") => UciOption::scan(line).map_or(Reply::Chatter, Reply::Option),
            _ => Reply::Chatter,
        }
    }
}

fn scan_info(mut words: Words<'_>) -> Reply<'_> {
    let mut info = Info::default();
    while let Some(word) = words.next() {
        match word {
            "depth" => info.depth = words.number(),
            "seldepth" => info.seldepth = words.number(),
            "multipv" => info.multipv = words.number(),
            "nodes" => info.nodes = words.number(),
            "cp" => info.score = words.score(Score::Cp),
            "mate" => info.score = words.score(Score::Mate),
            "lowerbound" | "upperbound" => info.bound = true,
            "wdl" => info.wdl = words.wdl(),
            "pv" => {
                info.pv = words.0;
                // The protocol allows fields after the moves, though few engines put any there.
                if !info.pv.contains(['s', 'o', 'p', 'w']) {
                    break;
                }
            }
            "string" if words.0.contains("CRITICAL ERROR") => return Reply::Error(words.0.trim()),
            "string" if info == Info::default() => return Reply::Remark,
            "string" => break,
            _ => {}
        }
    }
    Reply::Info(info)
}

impl Info<'_> {
    /// The score, if it is exact and belongs to the best line.
    pub(crate) fn exact_score(&self) -> Option<ForMover<Score>> {
        self.score.filter(|_| !self.bound && self.multipv.unwrap_or(1) <= 1)
    }

    /// The line as far as its first move that cannot be played from `position`, if it has one.
    pub(crate) fn illegal_pv(&self, position: &Chess) -> Option<&str> {
        // Other fields may follow the moves, but none has a name like this.
        let is_meant_as_move = |word: &&str| word.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
        let (mut position, mut words) = (position.clone(), Words(self.pv));
        while let Some(word) = words.next().filter(is_meant_as_move) {
            match word.parse::<UciMove>().ok().and_then(|step| step.to_move(&position).ok()) {
                Some(played) => position.play_unchecked(played),
                None => return Some(self.pv[..self.pv.len() - words.0.len()].trim()),
            }
        }
        None
    }

    /// The line's moves, up to the first word that is none.
    pub(crate) fn pv(&self) -> impl Iterator<Item = UciMove> {
        Words(self.pv).map_while(|word| word.parse().ok())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn info(line: &str) -> Info<'_> {
        match Reply::scan(line) {
            Reply::Info(info) => info,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_bound_after_wdl_is_seen() {
        let line =
            info("info depth 12 multipv 1 score cp 31 wdl 60 935 5 lowerbound nodes 5001 pv e2e4");
        assert_eq!((line.exact_score(), line.nodes), (None, Some(5001)));
        assert_eq!(line.wdl, Some(ForMover(Wdl { win: 60, draw: 935, loss: 5 })));
    }

    #[test]
    fn only_line_one_has_the_exact_score() {
        assert_eq!(info("info multipv 10 score cp 5").exact_score(), None);
        assert_eq!(info("info multipv 1 score cp 5").exact_score(), Some(ForMover(Score::Cp(5))));
    }

    #[test]
    fn large_numbers_keep_their_meaning() {
        let line = info("info depth 256 score mate 200 nodes 99999999999999");
        assert_eq!((line.depth, line.score), (Some(256), Some(ForMover(Score::Mate(200)))));
    }

    #[test]
    fn odd_spacing_order_and_words_are_tolerated() {
        let line = info("  info\tdepth 3 colour blue pv e2e4  e7e5 score cp -7 nodes \r");
        assert_eq!((line.depth, line.score), (Some(3), Some(ForMover(Score::Cp(-7)))));
        assert_eq!(line.pv().count(), 2);
    }

    #[test]
    fn a_line_is_cut_at_its_first_illegal_move() {
        let illegal = |line| info(line).illegal_pv(&Chess::new()).map(str::to_owned);
        assert_eq!(illegal("info pv e2e4 e7e5 nodes 123"), None);
        assert_eq!(illegal("info pv e2e4 e2e4 d2d4").unwrap(), "e2e4 e2e4");
        assert_eq!(illegal("info pv e2e4 e7e9").unwrap(), "e2e4 e7e9");
    }

    #[test]
    fn a_score_inside_a_string_is_none() {
        assert_eq!(Reply::scan("info string depth 9 score cp 900"), Reply::Remark);
    }

    #[test]
    fn names_keep_their_letters() {
        assert_eq!(Reply::scan("id name Grüße 1.0 \r"), Reply::Name("Grüße 1.0".into()));
    }

    proptest! {
        #![proptest_config(crate::seed::property_tests())]

        #[test]
        fn noise_between_fields_leaves_the_score(cp in -30_000..30_000i32, noise in "( [x-zé0-9-]{1,30}){0,6}") {
            let line = format!("info{noise} score cp {cp}{noise} pv e2e4{noise}");
            prop_assert_eq!(info(&line).exact_score(), Some(ForMover(Score::Cp(cp))));
        }
    }
}
