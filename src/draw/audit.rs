//! Every outcome of a method, in exact fractions.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::method::Method;
use super::throw::{Faces, Step, Thrower};
use crate::start::BackRank;

/// An exact probability or expected number.
pub type Fraction = num_rational::Ratio<i64>;

/// How fair a method is. Starts are given by their numbers, or in the [audit of a
/// pool](super::audit_pool) by their places in it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Audit<T = u16> {
    /// The starts that have each probability, the least likely first.
    pub classes: BTreeMap<Fraction, Vec<T>>,
    /// The mean number of throws for one start.
    pub expected_throws: Fraction,
    /// The fewest and the most throws; `None` if throwing again can go on for ever.
    pub throws: Option<(usize, usize)>,
}

/// A thrower that gives the procedure each sequence of throws in turn, like an odometer.
#[derive(Default)]
struct Enumerator {
    /// For each step so far, the faces yet to be tried. The last of each is the current one.
    path: Vec<Vec<Branch>>,
    depth: usize,
    rethrows: bool,
}

/// A face, with the probability and the expected throws of the sequence up to and including it.
#[derive(Clone, Copy)]
struct Branch {
    face: usize,
    probability: Fraction,
    throws: Fraction,
}

/// The procedure would begin again.
struct Restart;

impl Enumerator {
    fn current(&self) -> (Fraction, Fraction) {
        self.path
            .last()
            .and_then(|branches| branches.last())
            .map_or((1.into(), 0.into()), |branch| (branch.probability, branch.throws))
    }

    /// Moves to the next sequence, if there is one.
    fn advance(&mut self) -> bool {
        self.depth = 0;
        while let Some(branches) = self.path.last_mut() {
            branches.pop();
            if !branches.is_empty() {
                return true;
            }
            self.path.pop();
        }
        false
    }
}

impl Thrower for Enumerator {
    type Stop = Restart;

    fn throw(&mut self, step: Step<'_>) -> Result<usize, Restart> {
        if self.depth == self.path.len() {
            // Throwing until a face is usable gives each usable one alike, in sides / usable throws
            // on average.
            let usable =
                if let Faces::Die { usable, .. } = step.faces { usable } else { step.sides() };
            self.rethrows |= usable < step.sides();
            let (probability, throws) = self.current();
            let throws = throws + Fraction::new(step.sides() as i64, usable as i64);
            let are_alike = |&a: &usize, &b: &usize| matches!(step.faces, Faces::Bag(marks) if marks[a] == marks[b]);
            let branch = |(alike, face): (usize, usize)| Branch {
                face,
                probability: probability * Fraction::new(alike as i64, usable as i64),
                throws,
            };
            self.path.push((0..usable).dedup_by_with_count(are_alike).map(branch).collect());
        }
        self.depth += 1;
        self.path[self.depth - 1].last().map(|branch| branch.face).ok_or(Restart)
    }

    fn start_over(&mut self) -> Result<(), Restart> {
        self.rethrows = true;
        Err(Restart)
    }
}

/// Runs a method through every possible sequence of throws.
pub fn audit(method: Method) -> Audit {
    let mut thrower = Enumerator::default();
    let mut probabilities = vec![Fraction::ZERO; BackRank::CHESS960.into()];
    let (mut restart, mut expected_throws) = (Fraction::ZERO, Fraction::ZERO);
    let (mut fewest, mut most) = (usize::MAX, 0);
    loop {
        let outcome = method.draw(&mut thrower);
        let (probability, throws) = thrower.current();
        match outcome.map(BackRank::number) {
            Ok(Some(number)) => probabilities[usize::from(number)] += probability,
            // A rank outside Chess960 shows as probability that is missing from the 960.
            Ok(None) => {}
            Err(Restart) => restart += probability,
        }
        expected_throws += probability * throws;
        (fewest, most) = (fewest.min(thrower.depth), most.max(thrower.depth));
        if !thrower.advance() {
            break;
        }
    }
    // Beginning again repeats the same round, which scales everything by the expected number of
    // rounds.
    let rounds = (Fraction::ONE - restart).recip();
    let mut classes: BTreeMap<Fraction, Vec<u16>> = BTreeMap::new();
    for (probability, number) in probabilities.into_iter().zip(0..) {
        classes.entry(probability * rounds).or_default().push(number);
    }
    Audit {
        classes,
        expected_throws: expected_throws * rounds,
        throws: (!thrower.rethrows).then_some((fewest, most)),
    }
}

impl Audit {
    /// The probability of each of the 960 in a fair draw.
    pub const FAIR: Fraction = Fraction::new_raw(1, BackRank::CHESS960 as i64);
}

impl<T> Audit<T> {
    /// How many starts there are to draw.
    pub fn starts(&self) -> usize {
        self.classes.values().map(Vec::len).sum()
    }

    /// The probability that a fair draw gives each of them.
    pub fn fair_share(&self) -> Fraction {
        Fraction::new(1, self.starts().max(1) as i64)
    }

    /// How many can be drawn at all.
    pub fn reachable(&self) -> usize {
        self.classes
            .iter()
            .filter(|(probability, _)| **probability > Fraction::ZERO)
            .map(|(_, starts)| starts.len())
            .sum()
    }

    /// Whether every start is as likely as any other.
    pub fn is_uniform(&self) -> bool {
        self.classes.keys().eq([&self.fair_share()])
    }

    /// The lowest and the highest probability of a start.
    pub fn extremes(&self) -> (Fraction, Fraction) {
        self.classes.keys().copied().minmax().into_option().unwrap_or_default()
    }

    /// The share of draws that would have to change for the method to be fair.
    pub fn total_variation(&self) -> Fraction {
        self.classes
            .iter()
            .map(|(probability, starts)| {
                (self.fair_share() - probability).max(Fraction::ZERO) * starts.len() as i64
            })
            .sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn classes(method: Method) -> Vec<(Fraction, usize)> {
        audit(method)
            .classes
            .into_iter()
            .map(|(probability, starts)| (probability, starts.len()))
            .collect()
    }

    #[test]
    fn the_fair_methods_are_uniform() {
        for method in [
            Method::Random,
            Method::FiveDice,
            Method::ThreeDice,
            Method::OneDieRethrow,
            Method::Coins,
            Method::Marbles,
        ] {
            assert!(audit(method).is_uniform(), "{method}");
        }
        assert_eq!(classes(Method::Pawns), [(Fraction::new(42, 40_320), 960)]);
    }

    #[test]
    fn the_biased_methods_have_their_known_classes() {
        let shuffles = |count| Fraction::new(count, 40_320);
        assert_eq!(classes(Method::Pawns123), [(shuffles(40), 864), (shuffles(60), 96)]);
        assert_eq!(classes(Method::PawnsBlank), [(shuffles(36), 480), (shuffles(48), 480)]);
        let one_in = |count| Fraction::new(1, count);
        assert_eq!(
            classes(Method::OneDie),
            [(one_in(1944), 120), (one_in(1296), 404), (one_in(864), 120), (one_in(648), 316)]
        );
    }

    #[test]
    fn throws_are_counted() {
        assert_eq!(audit(Method::OneDieRethrow).expected_throws, Fraction::new(67, 10));
        assert_eq!(audit(Method::Coins).expected_throws, Fraction::new(32, 3));
        assert_eq!(audit(Method::OneDie).throws, Some((5, 6)));
    }
}
