//! Puts the criteria of a selection or a book into words.

use crate::band::{Band, Side};
use crate::forecast::Model;
use crate::select::Criteria;

/// Returns whether the band limits the value. Where only a forecast selects, the band says no more
/// than which side is favoured.
fn band_limits_value(criteria: &Criteria) -> bool {
    !criteria.uses_forecast() || criteria.band.favouring(Side::Either) != Band::ANY
}

/// Returns the word for what the wanted starts lie in: a band of values, or a range of forecasts.
pub(crate) fn band_or_range(criteria: &Criteria) -> &'static str {
    if band_limits_value(criteria) { "band" } else { "range" }
}

/// Returns a clause that is true of every position that meets the criteria, such as "White is
/// forecast to win 45 to 55%".
pub(crate) fn describe(criteria: &Criteria, model: &Model) -> String {
    let band_limits_value = band_limits_value(criteria);
    let favoured_colour = match criteria.band.side() {
        Side::White if !band_limits_value => Some("White"),
        Side::Black if !band_limits_value => Some("Black"),
        _ => None,
    };

    let mut clauses = Vec::new();
    if band_limits_value {
        clauses.push(format!("the evaluation is in the band {}", criteria.band.describe()));
    }
    if let Some(wins) = criteria.wins {
        let winner = if model.is_armageddon() {
            "White"
        } else {
            favoured_colour.unwrap_or("the favoured side")
        };
        clauses.push(format!("{winner} is forecast to win {}", wins.in_words()));
    } else if let Some(colour) = favoured_colour {
        clauses.push(format!("{colour} is favoured"));
    }
    if let Some(draws) = criteria.draws {
        clauses.push(format!("{} of games are forecast to be drawn", draws.in_words()));
    }
    clauses.join(", and ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::forecast::ShareRange;

    #[test]
    fn a_band_is_named_only_if_it_limits_the_value() {
        let mut criteria = Criteria::new(Band::ANY.favouring(Side::White));
        criteria.wins = ShareRange::percent(45.0..=55.0);
        assert_eq!(describe(&criteria, &Model::default()), "White is forecast to win 45 to 55%");

        let mut criteria = Criteria::new(Band::FRACTAL);
        criteria.draws = ShareRange::percent(0.0..=60.0);
        assert_eq!(
            describe(&criteria, &Model::default()),
            "the evaluation is in the band 0.30..0.50 for White, and at most 60% of games are \
             forecast to be drawn"
        );
    }
}
