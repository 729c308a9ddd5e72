//! Drawing Chess960 starts by a method, with throws that are given, asked for or simulated.

use std::collections::{HashSet, VecDeque};
use std::fmt;

use shakmaty::Color;

use super::error::{DrawError, check_count};
use super::method::Method;
use super::ranked::RankedPool;
use super::squares::Squares;
use super::throw::{Step, Thrower};
use crate::seed::Random;
use crate::start::{BackRank, Schedule, Set, Starts};

/// Someone who makes each throw as it is needed.
pub trait Prompt {
    /// The face of throw `number`, as [`Step::read`] gives it; `None` to give up.
    fn ask(&mut self, number: usize, step: Step<'_>) -> Option<usize>;

    /// Told what the throws so far have done.
    fn tell(&mut self, line: &str);
}

/// Where the throws of a draw come from.
#[non_exhaustive]
pub enum Throws<'a> {
    /// From this seed, or else from the operating system's randomness.
    Simulated(Option<u64>),
    /// These, in order: the numbers on dice, `H` and `T` or 1 and 0, or the marks on pawns.
    Given(VecDeque<String>),
    /// From a person.
    Asked(&'a mut dyn Prompt),
}

/// The outcome of a draw.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Drawn {
    /// The starts, in the order in which they were drawn.
    pub starts: Starts,
    /// The same by round, if rounds were drawn.
    pub schedule: Option<Schedule>,
    /// A line for each placement by a method, unless a [`Prompt`] was told of them.
    pub account: Vec<String>,
}

impl<'a> Throws<'a> {
    /// Throws separated by commas or spaces. Coin flips may be run together, as in `HTTHHTHTTH`.
    pub fn given(text: &str) -> Throws<'a> {
        let words = text.split([',', ';', ' ']).filter(|word| !word.is_empty());
        let is_flips =
            |word: &str| word.len() > 2 && word.chars().all(|flip| "01htHT".contains(flip));
        let split = |word: &str| {
            if is_flips(word) {
                word.chars().map(String::from).collect()
            } else {
                vec![word.to_owned()]
            }
        };
        Throws::Given(words.flat_map(split).collect())
    }
}

/// Draws `count` of the 960 starts without repeats.
///
/// # Errors
///
/// If the throws are too few or too many, or one is out of range.
pub fn by_method(method: Method, count: usize, throws: Throws<'_>) -> Result<Drawn, DrawError> {
    from_pool(method, &Set::Chess960.starts(), &Starts::from_iter([]), count, throws)
}

/// Throws until `count` starts of the `pool` have come that are not `excluded`.
pub(super) fn from_pool(
    method: Method,
    pool: &Starts,
    excluded: &Starts,
    count: usize,
    throws: Throws<'_>,
) -> Result<Drawn, DrawError> {
    let open = pool.without(excluded);
    check_count(count, open.len())?;
    let (ranked, ranked_open) = (RankedPool::new(pool)?, RankedPool::new(&open)?);
    let random = Random::for_draw(if let Throws::Simulated(seed) = throws { seed } else { None });
    let mut recorded =
        RecordedThrows { throws, random, thrown: 0, unshown: Vec::new(), account: Vec::new() };
    let (mut places, mut seen) = (Vec::new(), HashSet::new());
    while places.len() < count {
        let attempt = recorded.account.len();
        let (white, black) = recorded.ranks(method, &ranked)?;
        let name = if ranked.is_mirrored { white.to_string() } else { format!("{white}/{black}") };
        let miss = match ranked_open.place(white, black) {
            Some(place) if seen.insert(place) => {
                places.push(place);
                continue;
            }
            Some(_) => "was drawn before",
            None if ranked.place(white, black).is_some() => "is excluded",
            None => "is not in the pool",
        };
        recorded.miss(attempt, format!("{name} {miss}; draw again"));
    }
    if let Throws::Given(left) = &recorded.throws
        && !left.is_empty()
    {
        return Err(DrawError::TooManyThrows(recorded.thrown, itertools::join(left, ",")));
    }
    Ok(Drawn { starts: open.pick(places), schedule: None, account: recorded.account })
}

/// Takes throws from their source, and keeps an account of what they did.
struct RecordedThrows<'a> {
    throws: Throws<'a>,
    random: Random,
    thrown: usize,
    /// The throws since the last line of the account.
    unshown: Vec<String>,
    account: Vec<String>,
}

impl RecordedThrows<'_> {
    /// White's rank and Black's. Each is thrown for until some start of the pool has it.
    fn ranks(
        &mut self,
        method: Method,
        pool: &RankedPool,
    ) -> Result<(BackRank, BackRank), DrawError> {
        let mut rank_for = |side: Color| loop {
            let attempt = self.account.len();
            if !pool.is_mirrored {
                self.write(format!("{}'s rank", side.fold_wb("White", "Black")));
            }
            match method.draw(self)? {
                rank if pool.has(side, rank) => return Ok(rank),
                rank => self.miss(attempt, format!("{rank} is not in the pool; draw again")),
            }
        };
        let white = rank_for(Color::White)?;
        Ok((white, if pool.is_mirrored { white } else { rank_for(Color::Black)? }))
    }

    /// Ends an `attempt` that began at this line. Simulated ones may be thousands, and are dropped.
    fn miss(&mut self, attempt: usize, line: String) {
        match self.throws {
            Throws::Simulated(_) => self.account.truncate(attempt),
            _ => self.write(line),
        }
    }

    fn write(&mut self, line: String) {
        match &mut self.throws {
            Throws::Asked(prompt) => prompt.tell(&line),
            _ => self.account.push(line),
        }
    }
}

impl Thrower for RecordedThrows<'_> {
    type Stop = DrawError;

    fn throw(&mut self, step: Step<'_>) -> Result<usize, DrawError> {
        self.thrown += 1;
        let number = self.thrown;
        let face = match &mut self.throws {
            Throws::Simulated(_) => Some(self.random.below(step.sides())),
            Throws::Asked(prompt) => prompt.ask(number, step).filter(|&face| face < step.sides()),
            Throws::Given(throws) => {
                let face = throws.pop_front().map(|text| step.read(&text)).transpose();
                face.map_err(|why| DrawError::BadThrow(number, step.to_string(), why))?
            }
        };
        let face = face.ok_or_else(|| DrawError::TooFewThrows(number, step.to_string()))?;
        self.unshown.push(step.name(face));
        Ok(face)
    }

    fn show(&mut self, what: fmt::Arguments<'_>, squares: &Squares) {
        let thrown = if self.unshown.is_empty() {
            String::new()
        } else {
            format!("{}: ", self.unshown.join(","))
        };
        self.unshown.clear();
        self.write(format!("{squares} {thrown}{what}"));
    }
}
