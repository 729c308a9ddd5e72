//! Drawing Chess960 starts by a method, with throws that are given, asked for or simulated.

use std::collections::VecDeque;
use std::fmt;

use super::error::{DrawError, check_count};
use super::method::Method;
use super::squares::Squares;
use super::throw::{Step, Thrower};
use crate::seed::Random;
use crate::start::{BackRank, Start, Starts};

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

/// The outcome of a draw by a method.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Drawn {
    /// The starts, in the order in which they were drawn.
    pub starts: Starts,
    /// A line for each placement, unless a [`Prompt`] was told of them.
    pub account: Vec<String>,
}

impl Throws<'_> {
    /// Throws separated by commas or spaces. Coin flips may be run together, as in `HTTHHTHTTH`.
    pub fn given(text: &str) -> Throws<'static> {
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
    check_count(count, BackRank::CHESS960.into())?;
    let random = Random::for_draw(if let Throws::Simulated(seed) = throws { seed } else { None });
    let mut recorded =
        RecordedThrows { throws, random, thrown: 0, unshown: Vec::new(), account: Vec::new() };
    let mut ranks = Vec::new();
    while ranks.len() < count {
        match method.draw(&mut recorded)? {
            rank if ranks.contains(&rank) => {
                recorded.write(format!("{rank} was drawn before; draw again"))
            }
            rank => ranks.push(rank),
        }
    }
    if let Throws::Given(left) = &recorded.throws
        && !left.is_empty()
    {
        return Err(DrawError::TooManyThrows(recorded.thrown, itertools::join(left, ",")));
    }
    Ok(Drawn {
        starts: ranks.into_iter().map(|rank| Start::from_ranks(rank, rank)).collect(),
        account: recorded.account,
    })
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
