//! The few facts of a game that are counted.

use std::hash::{DefaultHasher, Hash, Hasher};

use shakmaty::{ByColor, KnownOutcome};

use crate::formats::pgn::{Award, GameText};
use crate::play::Conditions;
use crate::record::Game;
use crate::start::Start;

/// No player's rating is higher. Sites write 0 or a question mark for none.
const HIGHEST_RATING: f64 = 9999.0;

/// The `Termination` tags that match runners give to a fault.
const FORFEITS: [&str; 4] = ["time forfeit", "abandoned", "stalled connection", "illegal move"];

pub(super) struct GameFacts {
    /// The position at the end of its opening.
    pub start: Start,
    /// On the board, and as it counts. `None` if the game has no result.
    pub results: Option<(KnownOutcome, KnownOutcome)>,
    pub ratings: Option<ByColor<u32>>,
    pub players: Option<PlayerFacts>,
    pub is_copy: bool,
    pub award: Option<Award>,
}

pub(super) struct PlayerFacts {
    pub names: ByColor<String>,
    pub is_forfeit: bool,
    /// For a game from a file, its round and a hash of its players and moves, if it has any.
    pub in_file: Option<(String, Option<u64>)>,
}

impl GameFacts {
    /// Names cost time, so they are read only `with_players`.
    pub(super) fn of_pgn(text: &GameText, with_players: bool) -> Result<GameFacts, String> {
        let game = text.parse()?;
        let recorded = game.result()?;
        let (award, result) = (game.award(recorded), recorded.outcome().known());
        let rating = |tag| {
            let rating = game.tags.get(tag)?.trim().parse::<f64>().ok()?;
            (1.0..=HIGHEST_RATING).contains(&rating).then(|| rating.round() as u32)
        };
        let player = |tag| game.tags.get(tag).unwrap_or("?").to_owned();
        Ok(GameFacts {
            start: Start::from_position(&game.after_book()?),
            results: result.map(|result| {
                (game.board_result().and_then(|board| board.known()).unwrap_or(result), result)
            }),
            ratings: rating("WhiteElo")
                .zip(rating("BlackElo"))
                .map(|(white, black)| ByColor { white, black }),
            players: with_players.then(|| {
                let names = ByColor { white: player("White"), black: player("Black") };
                let mut hasher = DefaultHasher::new();
                (&names, game.tags.get("FEN")).hash(&mut hasher);
                let plies = game.move_words().inspect(|word| word.hash(&mut hasher)).count();
                let in_file = Some((player("Round"), (plies > 0).then(|| hasher.finish())));
                let ending = game.tags.get("Termination").unwrap_or_default().to_lowercase();
                PlayerFacts { names, is_forfeit: FORFEITS.contains(&ending.as_str()), in_file }
            }),
            is_copy: false,
            award,
        })
    }

    pub(super) fn of_match(
        game: &Game,
        conditions: &Conditions,
        is_copy: bool,
    ) -> Result<GameFacts, String> {
        let start = game
            .start
            .clone()
            .named(&game.id)
            .after(&game.opening())
            .map_err(|error| error.to_string())?;
        Ok(GameFacts {
            start,
            results: Some((game.on_board, conditions.rules.score(game.on_board))),
            ratings: None,
            players: Some(PlayerFacts {
                names: game.players().map(|player| conditions.name(player).to_owned()),
                is_forfeit: game.termination.is_forfeit(),
                in_file: None,
            }),
            is_copy,
            award: None,
        })
    }
}
