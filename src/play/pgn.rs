//! A played game as PGN, with the tags and comments that other match runners write.

use std::io::{self, Write};

use shakmaty::{Color, Position};

use super::Conditions;
use crate::formats::pgn::{self, Movetext};
use crate::record::{Game, MoveInfo, Ply, Termination};
use crate::score::{ForMover, Score};
use crate::start::Castling;

pub(super) fn write_game(
    out: &mut dyn Write,
    game: &Game,
    conditions: &Conditions,
) -> io::Result<()> {
    let result = conditions.rules.score(game.on_board).as_str();
    let player = |side| conditions.players.get(game.players()[side]);
    let name = |side| player(side).map_or("?".into(), |player| player.name.clone());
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
    tags.extend(pgn::start_tags(first, Castling::Xfen));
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
    let book = book.iter().map(|&played| Ply { played, info: None });
    for Ply { played, info } in book.chain(game.plies.iter().copied()) {
        let played = played.to_move(moves.position()).map_err(|_| {
            io::Error::other(format!("the store's game {} is damaged", game.number + 1))
        })?;
        moves.play(played);
        moves.comment(&info.map_or("book".into(), comment));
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
fn comment(MoveInfo { score, depth, milliseconds, .. }: MoveInfo) -> String {
    let (seconds, thousandths) = (milliseconds / 1000, milliseconds % 1000);
    let score = match score {
        None => return format!("{seconds}.{thousandths:03}s"),
        Some(ForMover(Score::Cp(cp))) => crate::text::pawns(cp),
        Some(ForMover(Score::Mate(moves @ 1..))) => format!("+M{}", 2 * i64::from(moves) - 1),
        Some(ForMover(Score::Mate(moves))) => format!("-M{}", -2 * i64::from(moves)),
    };
    format!("{score}/{depth} {seconds}.{thousandths:03}s")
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
