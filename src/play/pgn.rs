//! A played game as PGN, with the tags and comments that other match runners write.

use std::io::{self, Write};

use shakmaty::{Color, Position};

use super::{Conditions, MatchRecord};
use crate::formats::pgn::{self, Movetext, VariantTag};
use crate::record::{Game, MoveInfo, Ply, Termination};
use crate::score::{ForMover, Score};
use crate::start::Castling;

/// How the games of a match are written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PgnStyle {
    /// Comments also have the time left, the nodes and the selective depth, as fastchess names them.
    pub details: bool,
    /// The name for Chess960.
    pub variant_tag: VariantTag,
}

impl MatchRecord {
    /// Writes its [games](Self::games) as PGN, and gives their number.
    ///
    /// # Errors
    ///
    /// If writing fails, or the store cannot be read.
    pub fn write_pgn(&self, out: &mut dyn Write, style: PgnStyle) -> io::Result<u64> {
        self.games().try_fold(0, |count, game| {
            write_game(out, &game.map_err(io::Error::other)?, &self.plan().conditions, style)
                .map(|()| count + 1)
        })
    }
}

pub(super) fn write_game(
    out: &mut dyn Write,
    game: &Game,
    conditions: &Conditions,
    style: PgnStyle,
) -> io::Result<()> {
    let result = conditions.rules.score(game.on_board).as_str();
    let player = |side| conditions.players.get(game.players()[side]);
    let name = |side| conditions.name(game.players()[side]).to_owned();
    let date = jiff::Timestamp::from_second(game.begun)
        .map_or("????.??.??".into(), |begun| begun.strftime("%Y.%m.%d").to_string());
    let mut tags = vec![
        ("Event", "fractal960 match".into()),
        ("Site", "?".into()),
        ("Date", date),
        ("Round", format!("{}.{}", game.number / 2 + 1, game.number % 2 + 1)),
        ("White", name(Color::White)),
        ("Black", name(Color::Black)),
        ("Result", result.into()),
    ];
    let (first, book) = game.start.with_moves();
    tags.extend(pgn::start_tags(first, Castling::Xfen, style.variant_tag));
    tags.extend([("Start", game.id.clone()), (pgn::RULES, conditions.rules.to_string())]);
    tags.extend(
        (result != game.on_board.as_str()).then(|| (pgn::BOARD_RESULT, game.on_board.to_string())),
    );
    match Color::ALL.map(|side| {
        conditions
            .time_control(game.players()[side], side)
            .map_or("-".into(), |control| control.to_string())
    }) {
        [white, black] if white == black => tags.push(("TimeControl", white)),
        [white, black] => tags.extend([("WhiteTimeControl", white), ("BlackTimeControl", black)]),
    }
    for (tag, side) in [("WhiteLimit", Color::White), ("BlackLimit", Color::Black)] {
        tags.extend(
            player(side).and_then(|player| player.limit).map(|limit| (tag, limit.to_string())),
        );
    }
    tags.extend([
        ("PlyCount", (book.len() + game.plies.len()).to_string()),
        ("Termination", standard_termination(game.termination).into()),
        (pgn::ENDING, game.termination.name().into()),
    ]);

    let mut moves = Movetext::new(first.position());

    for Ply { played, info } in game.all_plies() {
        let played = played.to_move(moves.position()).map_err(|_| {
            io::Error::other(format!("the store's game {} is damaged", game.number + 1))
        })?;
        moves.play(played);
        moves.own_comment(|text| match info {
            Some(info) => write_comment(text, info, style.details),
            None => text.push_str("book"),
        });
    }
    if let Some(fault) = &game.fault {
        let side = moves.position().turn().fold_wb("White", "Black");
        moves.comment(&crate::text::excerpt(&format!(
            "{side} forfeits: {}",
            fault.split(". Its last words").next().unwrap_or_default()
        )));
    }
    pgn::write_game(out, &tags, moves, result)
}

/// `+0.31/14 0.120s`, from the mover's side. A mate is counted in plies, as cutechess and fastchess
/// do.
fn write_comment(text: &mut String, info: MoveInfo, details: bool) {
    if let Some(ForMover(score)) = info.score {
        let (sign, size, decimals) = match score {
            Score::Cp(cp) => (if cp < 0 { "-" } else { "+" }, cp.unsigned_abs().into(), 2),
            Score::Mate(moves @ 1..) => ("+M", 2 * u64::from(moves.unsigned_abs()) - 1, 0),
            Score::Mate(moves) => ("-M", 2 * u64::from(moves.unsigned_abs()), 0),
        };
        write_figure(text, sign, size, decimals, "");
        write_figure(text, "/", info.depth.into(), 0, " ");
    }
    write_figure(text, "", info.milliseconds, 3, "s");
    if details {
        let figures = [
            (", tl=", info.time_left, 3, "s"),
            (", n=", info.nodes, 0, ""),
            (", sd=", info.seldepth.map(u64::from), 0, ""),
        ];
        for (name, figure, decimals, unit) in figures {
            figure.into_iter().for_each(|figure| write_figure(text, name, figure, decimals, unit));
        }
    }
}

/// Writes a number whose last digits are `decimals`, since `format!` is slow for something that
/// every ply needs.
fn write_figure(text: &mut String, before: &str, figure: u64, decimals: usize, after: &str) {
    let mut digits = itoa::Buffer::new();
    let digits = digits.format(figure);
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals));
    text.extend([before, if whole.is_empty() { "0" } else { whole }]);
    if decimals > 0 {
        text.extend([".", &"000"[..decimals - fraction.len()], fraction]);
    }
    text.push_str(after);
}

fn standard_termination(termination: Termination) -> &'static str {
    match termination {
        Termination::Rule(_) => "normal",
        Termination::Resignation
        | Termination::DrawAdjudication
        | Termination::MaxMoves
        | Termination::Tablebase => "adjudication",
        Termination::TimeForfeit => "time forfeit",
        Termination::Crash => "abandoned",
        Termination::Stall => "stalled connection",
        Termination::IllegalMove => "illegal move",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_are_spelt_as_other_runners_do() {
        let comment = |score: Option<Score>, details| {
            let info = MoveInfo {
                score: score.map(ForMover),
                depth: 14,
                milliseconds: 20,
                time_left: Some(9880),
                nodes: Some(7),
                ..MoveInfo::default()
            };
            let mut text = String::new();
            write_comment(&mut text, info, details);
            text
        };
        let scores = [Score::Cp(0), Score::Cp(-105), Score::Mate(3), Score::Mate(-3)];
        assert_eq!(
            scores.map(|score| comment(Some(score), false)),
            ["+0.00/14 0.020s", "-1.05/14 0.020s", "+M5/14 0.020s", "-M6/14 0.020s"]
        );
        assert_eq!(comment(None, true), "0.020s, tl=9.880s, n=7");
    }
}
