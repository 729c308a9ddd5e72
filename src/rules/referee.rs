//! Following a game move by move.

use shakmaty::uci::UciMove;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{Chess, EnPassantMode, Move, Position, attacks};

use super::{Ending, FIFTY_MOVE_PLIES, Reason, Rules};

/// The plies without a capture or pawn move after which a game is drawn without a claim.
const SEVENTY_FIVE_MOVE_PLIES: u32 = 150;

/// Follows a game and says when it is over.
///
/// ```
/// use fractal960::shakmaty::{Color, san::San};
/// use fractal960::{Reason, Referee, RuleSet, Rules, Start};
///
/// let start: Start = "4k3/4P3/3K4/8/8/8/8/8 w - - 0 1".parse()?;
/// let mut referee = Referee::new(Rules::new(RuleSet::Extreme), start.position());
/// referee.play("Ke6".parse::<San>()?.to_move(referee.position())?);
///
/// let ending = referee.ending().unwrap();
/// assert_eq!((ending.outcome.winner(), ending.reason), (Some(Color::White), Reason::Stalemate));
/// # Ok::<_, Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Referee {
    rules: Rules,
    position: Chess,
    /// Every position since the last capture or pawn move, this one last.
    hashes: Vec<Zobrist64>,
    occurrences: usize,
}

/// A move that cannot be played in its position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the move {0} is illegal")]
pub struct IllegalMove(pub UciMove);

fn hash(position: &Chess) -> Zobrist64 {
    position.zobrist_hash(EnPassantMode::Legal)
}

impl Referee {
    /// A referee for a game that begins at `position`.
    pub fn new(rules: Rules, position: Chess) -> Referee {
        Referee { rules, hashes: vec![hash(&position)], occurrences: 1, position }
    }

    /// The position that the game has reached.
    pub fn position(&self) -> &Chess {
        &self.position
    }

    /// Plays a move if it is legal.
    ///
    /// # Errors
    ///
    /// If it is not. The game then stays as it was.
    pub fn try_play(&mut self, played: Move) -> Result<(), IllegalMove> {
        if !self.position.is_legal(played) {
            return Err(IllegalMove(UciMove::from_chess960(played)));
        }
        self.play(played);
        Ok(())
    }

    /// Plays a move without checking it. It must be legal in [`Self::position`].
    pub fn play(&mut self, played: Move) {
        let updated = self.hashes.last().and_then(|&last| {
            self.position.update_zobrist_hash(last, played, EnPassantMode::Legal)
        });
        self.position.play_unchecked(played);
        if played.is_zeroing() {
            self.hashes.clear();
        }
        let current = updated.unwrap_or_else(|| hash(&self.position));
        // Longer runs end a game, so looking further back would only cost time.
        let recent =
            &self.hashes[self.hashes.len().saturating_sub(2 * FIFTY_MOVE_PLIES as usize)..];
        self.occurrences = 1 + recent.iter().filter(|&&earlier| earlier == current).count();
        self.hashes.push(current);
    }

    /// The game as it would stand after a legal move.
    pub(crate) fn after(&self, played: Move) -> Referee {
        let mut after = self.clone();
        after.play(played);
        after
    }

    /// How often the position has occurred, this time included.
    pub fn occurrences(&self) -> usize {
        self.occurrences
    }

    /// How the game has ended, if it has. Threefold repetition and fifty moves end it at once.
    pub fn ending(&self) -> Option<Ending> {
        self.without_moves()
            .or_else(|| self.rules.by_material(&self.position))
            .or_else(|| self.claimable_draw())
    }

    pub(crate) fn without_moves(&self) -> Option<Ending> {
        let is_stuck = !self.king_can_step() && self.position.legal_moves().is_empty();
        is_stuck.then(|| self.rules.without_moves(&self.position))
    }

    /// It usually can, which spares a list of all moves.
    fn king_can_step(&self) -> bool {
        let (position, board) = (&self.position, self.position.board());
        board.king_of(position.turn()).is_some_and(|king| {
            let (enemy, others) = (!position.turn(), board.occupied().without(king));
            let mut steps = attacks::king_attacks(king).without(position.us()).into_iter();
            steps.any(|to| position.king_attackers(to, enemy, others).is_empty())
        })
    }

    /// A draw that a player may claim, and may also play on from.
    pub(crate) fn claimable_draw(&self) -> Option<Ending> {
        self.draw(3, FIFTY_MOVE_PLIES)
    }

    /// An ending that no player can waive, given that there is a legal move.
    pub(crate) fn forced_ending(&self) -> Option<Ending> {
        self.rules.by_material(&self.position).or_else(|| self.draw(5, SEVENTY_FIVE_MOVE_PLIES))
    }

    fn draw(&self, occurrences: usize, plies: u32) -> Option<Ending> {
        let by_repetition = (self.occurrences() >= occurrences).then_some(Reason::Repetition);
        let reason =
            by_repetition.or((self.position.halfmoves() >= plies).then_some(Reason::FiftyMoves));
        reason.map(|reason| Ending::new(None, reason))
    }
}
