//! A draw from any pool, by any means, for any rounds.

use super::error::{DrawError, check_count};
use super::throws::{self, Drawn, Throws};
use super::{Method, at_random, by_beacon, commitment};
use crate::start::{Beacon, Castling, Schedule, Scheduled, Starts};

/// What to draw. Begin with [`Lot::new`], and set the fields that should differ.
///
/// ```
/// use fractal960::draw::{Lot, Means, Rounds};
/// use fractal960::{Castling, Set};
///
/// let mut lot = Lot::new(Set::Antisym.starts());
/// lot.rounds = Some(Rounds::Only(1));
/// let first = lot.draw(Means::Beacon("4 11 19", Castling::Xfen))?;
///
/// (lot.rounds, lot.excluded) = (Some(Rounds::Only(2)), first.starts.clone());
/// let second = lot.draw(Means::Beacon("7 8 30", Castling::Xfen))?;
/// assert_ne!(second.starts.get(0), first.starts.get(0));
/// assert_eq!(second.schedule.unwrap().entries()[0].round, 2);
/// # Ok::<_, fractal960::draw::DrawError>(())
/// ```
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Lot {
    /// The starts to draw from, as they were published.
    pub pool: Starts,
    /// Those that are passed over, as by [`Starts::without`].
    pub excluded: Starts,
    /// How many starts to draw, or how many for each round.
    pub count: usize,
    /// The rounds to draw for, which makes the outcome a [`Schedule`].
    pub rounds: Option<Rounds>,
}

/// The rounds of a draw.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rounds {
    /// So many, from the first.
    All(u32),
    /// This one: the first start that is not excluded. If none is excluded, a seed or a beacon gives
    /// what it would give this round in a whole schedule.
    Only(u32),
}

/// What decides a draw.
#[non_exhaustive]
pub enum Means<'a> {
    /// This seed, or else the operating system's randomness.
    Random(Option<u64>),
    /// This public value, as in [`by_beacon`].
    Beacon(&'a str, Castling),
    /// Dice, coins or pawns. The procedure begins again whenever it misses the pool.
    Method(Method, Throws<'a>),
}

impl Means<'_> {
    /// Whether it gives the same order each time.
    fn repeats(&self) -> bool {
        matches!(
            self,
            Means::Random(Some(_))
                | Means::Beacon(..)
                | Means::Method(_, Throws::Simulated(Some(_)))
        )
    }
}

impl Lot {
    /// One start of the pool.
    pub fn new(pool: Starts) -> Lot {
        Lot { pool, excluded: Starts::from_iter([]), count: 1, rounds: None }
    }

    /// The starts that can be drawn.
    pub fn open(&self) -> Starts {
        self.pool.without(&self.excluded)
    }

    /// How many starts belong to the rounds before the one that is drawn.
    fn earlier(&self) -> usize {
        match self.rounds {
            Some(Rounds::Only(round)) => {
                self.count.saturating_mul(round.saturating_sub(1) as usize)
            }
            _ => 0,
        }
    }

    /// How many starts of an order are passed over because they stand for earlier rounds.
    pub fn skipped(&self, means: &Means<'_>) -> usize {
        if self.excluded.is_empty() && means.repeats() { self.earlier() } else { 0 }
    }

    /// Whether too few starts are excluded for those of all earlier rounds to be among them.
    pub fn may_repeat_a_round(&self) -> bool {
        self.pool.len() - self.open().len() < self.earlier()
    }

    /// Draws without repeats.
    ///
    /// # Errors
    ///
    /// If too few starts are open, the beacon is empty, the throws do not fit the method, or the
    /// method cannot give every start of the pool.
    pub fn draw(&self, means: Means<'_>) -> Result<Drawn, DrawError> {
        let (first_round, rounds) = match self.rounds {
            Some(Rounds::All(rounds)) => (1, rounds as usize),
            Some(Rounds::Only(round)) => (round, 1),
            None => (1, 1),
        };
        let (skipped, pool) = (self.skipped(&means), &self.pool);
        let wanted = self.count.saturating_mul(rounds).saturating_add(skipped);
        check_count(wanted, self.open().len())?;
        // The order is that of the whole pool, so that excluding a start moves no other.
        let (mut beacon, mut account) = (None, Vec::new());
        let order = match means {
            Means::Random(seed) => at_random(pool, pool.len(), seed)?.without(&self.excluded),
            Means::Beacon(text, castling) => {
                beacon =
                    Some(Beacon { text: text.into(), pool_sha256: commitment(pool, castling) });
                by_beacon(pool, pool.len(), text, castling)?.without(&self.excluded)
            }
            Means::Method(method, throws) => {
                let drawn = throws::from_pool(method, pool, &self.excluded, wanted, throws)?;
                account = if skipped == 0 { drawn.account } else { account };
                drawn.starts
            }
        };
        let starts = order.pick(skipped..wanted);
        let scheduled = |(place, start)| Scheduled {
            round: first_round + (place / self.count) as u32,
            start,
            beacon: beacon.clone(),
        };
        let schedule =
            self.rounds.map(|_| starts.iter().enumerate().map(scheduled).collect::<Schedule>());
        Ok(Drawn { starts, schedule, account })
    }
}
