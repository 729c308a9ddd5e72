//! Finding the curve under which some games are likeliest.

use crate::forecast::{Curve, Ratings, Uncertain};

/// The logarithms of the lead for a pawn and of the draw margin, which must stay positive, and then
/// the lead and the margin's loss for 100 Elo.
type Parameters = [f64; 4];

/// Where the search begins, and what it keeps to where the games say nothing, as without ratings.
const START: Parameters = [0.0; 4];
/// How strongly it keeps to that. It is about the weight of a game or two.
const STIFFNESS: f64 = 0.25;
const MOST_STEPS: usize = 200;
/// A step moves no parameter further, since the curvature is known only nearby.
const LONGEST_STEP: f64 = 0.5;
const SETTLED: f64 = 1e-7;
/// The step of the numerical derivatives.
const NUDGE: f64 = 1e-5;
/// Keeps an impossible result from having infinite weight.
const LEAST_SHARE: f64 = 1e-12;

/// Games with one value and one pair of ratings.
pub(super) struct Observation {
    pub value: Uncertain,
    pub ratings: Ratings,
    /// White's wins, the draws and Black's wins.
    pub results: [u64; 3],
}

fn curve([pawn, margin, elo, loss]: Parameters) -> Curve {
    Curve {
        lead_per_pawn: pawn.exp(),
        draw_margin: margin.exp(),
        lead_per_100_elo: elo,
        margin_loss_per_100_elo: loss,
    }
}

/// Fisher scoring: Newton's method, with the curvature that the model itself expects.
pub(super) fn likeliest(observations: &[Observation]) -> Curve {
    let mut guess = START;
    for round in 0..MOST_STEPS {
        let step = newton_step(guess, observations);
        let longest = step.iter().fold(0.0, |longest: f64, change| longest.max(change.abs()));
        // Where the curve fits badly, full steps can circle the best point, so later ones are
        // shorter.
        let share = (LONGEST_STEP / longest).min(1.0) / (1 + round / 20) as f64;
        guess = std::array::from_fn(|which| guess[which] + share * step[which]);
        if longest < SETTLED {
            break;
        }
    }
    curve(guess)
}

fn newton_step(guess: Parameters, observations: &[Observation]) -> Parameters {
    let nudged: [Curve; 4] = std::array::from_fn(|which| {
        let mut parameters = guess;
        parameters[which] += NUDGE;
        curve(parameters)
    });
    let mut gradient: Parameters =
        std::array::from_fn(|which| STIFFNESS * (START[which] - guess[which]));
    let mut information: [Parameters; 4] = std::array::from_fn(|row| {
        std::array::from_fn(|column| if row == column { STIFFNESS } else { 0.0 })
    });
    let here = curve(guess);
    for Observation { value, ratings, results } in observations {
        let games = results.iter().sum::<u64>() as f64;
        let (shares, moved) =
            (here.shares(*value, *ratings), nudged.map(|curve| curve.shares(*value, *ratings)));
        for result in 0..3 {
            let slopes = moved.map(|moved| (moved[result] - shares[result]) / NUDGE);
            let share = shares[result].max(LEAST_SHARE);
            for row in 0..4 {
                gradient[row] += results[result] as f64 * slopes[row] / share;
                for column in 0..4 {
                    information[row][column] += games * slopes[row] * slopes[column] / share;
                }
            }
        }
    }
    solve(information, gradient)
}

fn solve(matrix: [Parameters; 4], target: Parameters) -> Parameters {
    let inverse = crate::stats::inverse(matrix.map(Vec::from).into());
    std::array::from_fn(|row| {
        inverse[row].iter().zip(target).map(|(cell, figure)| cell * figure).sum()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn observation(
        mean: f64,
        gap: f64,
        shortfall: f64,
        results: impl Fn(Uncertain, Ratings) -> [u64; 3],
    ) -> Observation {
        let (value, ratings) = (Uncertain { mean, deviation: 25.0 }, Ratings { gap, shortfall });
        Observation { value, ratings, results: results(value, ratings) }
    }

    #[test]
    fn games_in_the_exact_shares_of_a_curve_give_it_back() {
        let truth = Curve {
            lead_per_pawn: 2.5,
            lead_per_100_elo: 0.8,
            draw_margin: 3.0,
            margin_loss_per_100_elo: 0.2,
        };
        let exact =
            |value, ratings| truth.shares(value, ratings).map(|share| (1e6 * share).round() as u64);
        let observations = itertools::iproduct!([-120.0, 30.0, 90.0], [-100.0, 50.0], [0.0, 300.0])
            .map(|(mean, gap, shortfall)| observation(mean, gap, shortfall, exact));
        let found = likeliest(&observations.collect::<Vec<_>>());
        let numbers = |curve: Curve| {
            [
                curve.lead_per_pawn,
                curve.lead_per_100_elo,
                curve.draw_margin,
                curve.margin_loss_per_100_elo,
            ]
        };
        assert_eq!(numbers(found).map(|number| (1e3 * number).round() / 1e3), numbers(truth));
    }

    #[test]
    fn one_sided_results_give_a_finite_curve() {
        for results in [[500, 0, 0], [0, 500, 0], [0, 0, 500], [250, 0, 250]] {
            let found = likeliest(&[observation(50.0, 0.0, 0.0, |_, _| results)]);
            let shares =
                found.shares(Uncertain { mean: 50.0, deviation: 25.0 }, Ratings::default());
            assert!(
                (shares[1] - results[1] as f64 / 500.0).abs() < 0.02,
                "{results:?}: {shares:?}"
            );
        }
    }
}
