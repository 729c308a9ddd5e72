//! The few facts of a game that are counted.

use std::hash::{DefaultHasher, Hash, Hasher};

use itertools::Itertools;
use shakmaty::{ByColor, Color, KnownOutcome, Position};

use super::GameFilter;
use crate::formats::pgn::{Award, GameText, MoveVisitor, PgnGame, RULES_TAG};
use crate::play::{Conditions, EVENT_NAME, START_TAG};
use crate::record::Game;
use crate::start::Start;

/// A larger number in a rating tag is not a rating.
const MAX_RATING: f64 = 9999.0;

/// What is counted of a game, whether it comes from PGN or from a stored match.
pub(super) struct GameFacts {
    /// The position at the end of the game's opening.
    pub start: Start,
    /// The result; `None` if the game has none.
    pub result: Option<BoardAndScoredResult>,
    /// The players' ratings, if the game has both.
    pub ratings: Option<ByColor<u32>>,
    pub players: Option<PlayerFacts>,
    /// Whether the game is a copy of an earlier game of its match.
    pub is_copy: bool,
    /// The points that were given for a round that was not played, or by an arbiter.
    pub award: Option<Award>,
    /// Whether the game has moves. It is known only for a game with an award.
    pub was_played: bool,
    /// Whether the moves tell of another result than the one that counts.
    pub has_conflict: bool,
    /// Whether the game begins from the classical position with moves of which none is marked as a
    /// book move.
    pub lacks_book_marks: bool,
}

/// A game's result on the board, and its result as it is scored. They differ under Armageddon.
#[derive(Clone, Copy)]
pub(super) struct BoardAndScoredResult {
    pub on_board: KnownOutcome,
    pub scored: KnownOutcome,
}

/// What the results by player need to know of a game.
pub(super) struct PlayerFacts {
    pub names: ByColor<String>,
    /// Whether a player's fault ended the game.
    pub is_forfeit: bool,
    /// Each side's limit, time control and rules in words, or an empty text if no limit is known.
    pub limits: ByColor<String>,
    /// `None` for a game of a stored match, whose pairs and copies are already known.
    pub pairing_clues: Option<PairingClues>,
}

/// What is needed to find the partner and the repeats of a game from a file.
pub(super) struct PairingClues {
    /// The `Round` tag.
    pub round: String,
    /// The id of the start, in a game from one of our own matches. The two games of such a pair
    /// share their start, but each may have a varied opening of its own.
    pub own_start: Option<String>,
    /// A hash of the players, the `FEN` tag and the moves; `None` if the game has no moves.
    pub signature: Option<u64>,
}

impl GameFacts {
    /// Reads the facts of a PGN game. What `filter` does not keep is not read, to save time.
    pub(super) fn of_pgn(text: &GameText, filter: GameFilter) -> Result<GameFacts, String> {
        let game = text.parse()?;
        let recorded = game.result()?;
        let mut award = game.award(recorded);
        let has_conflict = award.is_none()
            && recorded.outcome().is_known()
            && game.contradicts(recorded.outcome());
        // Some runners call an illegal move a rules infraction. That is a loss like any other.
        award.take_if(|award| {
            award.bye.is_none() && matches!(&*award.text, "1-0" | "0-1") && game.ended_by_fault()
        });
        let has_moves = || game.move_words().next().is_some();

        let book = game.book()?;
        let start = if filter.keep_openings {
            Start::from_position(&game.start)
                .after(&book.moves)
                .map_err(|error| error.to_string())?
        } else {
            Start::from_position(book.position())
        };
        let is_classical = *game.start.board() == shakmaty::Board::new();
        let result = recorded.outcome().known().map(|scored| {
            let on_board = game.board_result().and_then(|outcome| outcome.known());
            BoardAndScoredResult { on_board: on_board.unwrap_or(scored), scored }
        });
        Ok(GameFacts {
            start,
            result,
            ratings: both_ratings(&game),
            players: filter.keep_players.then(|| PlayerFacts::of_pgn(&game)),
            is_copy: false,
            was_played: award.is_some() && has_moves(),
            has_conflict,
            lacks_book_marks: is_classical && book.moves.is_empty() && has_moves(),
            award,
        })
    }

    pub(super) fn of_match(
        game: &Game,
        conditions: &Conditions,
        is_copy: bool,
    ) -> Result<GameFacts, String> {
        let before_opening = game.start.clone().named(&game.id);
        let start = before_opening.after(&game.opening()).map_err(|error| error.to_string())?;
        Ok(GameFacts {
            start,
            result: Some(BoardAndScoredResult {
                on_board: game.on_board,
                scored: conditions.rules.score(game.on_board),
            }),
            ratings: None,
            players: Some(PlayerFacts {
                names: game.players().map(|player| conditions.name(player).to_owned()),
                is_forfeit: game.termination.is_forfeit(),
                limits: ByColor::new_with(|side| {
                    let player = game.players()[side];
                    let limit = conditions.players.get(player).and_then(|player| player.limit);
                    describe_limits(
                        limit.map(|limit| limit.to_string()).as_deref(),
                        conditions
                            .time_control(player, side)
                            .map(|time| time.to_string())
                            .as_deref(),
                        Some(&conditions.rules.to_string()),
                    )
                }),
                pairing_clues: None,
            }),
            is_copy,
            was_played: true,
            has_conflict: false,
            lacks_book_marks: false,
            award: None,
        })
    }
}

impl PlayerFacts {
    fn of_pgn(game: &PgnGame<'_>) -> PlayerFacts {
        let names = ByColor::new_with(|side| game.player(side));
        let clues = PairingClues {
            round: game.tags.get("Round").unwrap_or("?").trim().to_owned(),
            own_start: own_start(game),
            signature: signature(game, &names),
        };
        PlayerFacts {
            names,
            is_forfeit: game.ended_by_fault(),
            limits: ByColor::new_with(|side| limits_in_tags(game, side)),
            pairing_clues: Some(clues),
        }
    }
}

fn own_start(game: &PgnGame<'_>) -> Option<String> {
    if game.tags.get("Event") != Some(EVENT_NAME) {
        return None;
    }
    game.tags.get(START_TAG).map(str::to_owned)
}

fn limits_in_tags(game: &PgnGame<'_>, side: Color) -> String {
    let own_time = game.tags.get(side.fold_wb("WhiteTimeControl", "BlackTimeControl"));
    let time = own_time.or(game.tags.get("TimeControl"));
    describe_limits(
        game.tags.get(side.fold_wb("WhiteLimit", "BlackLimit")),
        time.filter(|time| !matches!(*time, "" | "-" | "?" | "inf")),
        game.tags.get(RULES_TAG),
    )
}

/// Returns the text for [`PlayerFacts::limits`]. It does not name the standard rules, since other
/// runners do not.
fn describe_limits(limit: Option<&str>, time: Option<&str>, rules: Option<&str>) -> String {
    let rules = rules.filter(|&rules| rules != "standard");
    [limit, time, rules].into_iter().flatten().join(", ")
}

fn both_ratings(game: &PgnGame<'_>) -> Option<ByColor<u32>> {
    Some(ByColor { white: rating(game, "WhiteElo")?, black: rating(game, "BlackElo")? })
}

/// Returns the rating in a tag. Sites write 0 or a question mark for a player who has none.
fn rating(game: &PgnGame<'_>, tag: &str) -> Option<u32> {
    let rating = game.tags.get(tag)?.trim().parse::<f64>().ok()?;
    (1.0..=MAX_RATING).contains(&rating).then(|| rating.round() as u32)
}

/// Returns the hash for [`PairingClues::signature`].
fn signature(game: &PgnGame<'_>, names: &ByColor<String>) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    names.hash(&mut hasher);
    game.tags.get("FEN").hash(&mut hasher);
    let mut has_moves = false;
    for word in game.move_words() {
        word.hash(&mut hasher);
        has_moves = true;
    }
    has_moves.then(|| hasher.finish())
}
