//! The audit of a method that begins again whenever it misses a pool.

use std::collections::{BTreeMap, HashMap};

use shakmaty::Color;

use super::audit::{Audit, Fraction, audit};
use super::error::{DrawError, check_count};
use super::method::Method;
use super::ranked::RankedPool;
use crate::start::{BackRank, Starts};

/// Follows every outcome of a method into a pool, as a [`Lot`](super::Lot) does.
///
/// ```
/// use fractal960::draw::{Fraction, Method, audit_pool};
/// use fractal960::{Filter, Set};
///
/// let pool = Set::Chess960.starts().filter(|start| Filter::NoCornerQueen.accepts(start));
/// let audit = audit_pool(Method::FiveDice, &pool)?;
/// assert!(audit.is_uniform());
/// assert_eq!(audit.expected_throws, Fraction::new(5 * 960, 720));
/// # Ok::<_, fractal960::draw::DrawError>(())
/// ```
///
/// # Errors
///
/// If the pool is empty, or the method cannot give each of its starts.
pub fn audit_pool(method: Method, pool: &Starts) -> Result<Audit<usize>, DrawError> {
    check_count(1, pool.len())?;
    let (ranked, one_rank) = (&RankedPool::new(pool)?, audit(method));
    let outcomes: Vec<(BackRank, Fraction)> = (one_rank.classes.iter())
        .flat_map(|(&chance, numbers)| {
            numbers.iter().map(move |&number| (BackRank::from_number(number), chance))
        })
        .collect();
    let kept = |side| outcomes.iter().filter(move |&&(rank, _)| ranked.has(side, rank));
    let hit = |side| kept(side).map(|(_, chance)| chance).sum::<Fraction>();

    // One attempt throws for each side until the pool has that rank. Starts are grouped by the
    // chances of their two ranks, of which there are few.
    let mut groups: HashMap<[Fraction; 2], Vec<usize>> = HashMap::new();
    for &(white, chance) in kept(Color::White) {
        let mut add = |black, other| {
            if let Some(place) = ranked.place(white, black) {
                groups.entry([chance, other]).or_default().push(place);
            }
        };
        match ranked.is_mirrored {
            true => add(white, Fraction::ONE),
            false => kept(Color::Black).for_each(|&(black, other)| add(black, other)),
        }
    }
    let in_pool: Fraction =
        groups.iter().map(|([white, black], places)| white * black * places.len() as i64).sum();
    let mut classes: BTreeMap<Fraction, Vec<usize>> = BTreeMap::new();
    for ([white, black], places) in groups {
        classes.entry(white * black / in_pool).or_default().extend(places);
    }
    classes.values_mut().for_each(|places| places.sort_unstable());

    let (sides, ranks_thrown) = match ranked.is_mirrored {
        true => (1, in_pool.recip()),
        false => (2, (hit(Color::White) + hit(Color::Black)) / in_pool),
    };
    Ok(Audit {
        classes,
        expected_throws: one_rank.expected_throws * ranks_thrown,
        throws: (one_rank.throws.filter(|_| in_pool == Fraction::ONE))
            .map(|(fewest, most)| (sides * fewest, sides * most)),
    })
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::draw::{Lot, Means, Throws};
    use crate::start::{Filter, Set};

    #[test]
    fn every_throw_of_real_dice_is_accounted_for() {
        let pool = Set::Chess960.starts().filter(|start| Filter::NoUndefendedPawn.accepts(start));
        let lot = Lot::new(pool.clone());
        let throws = [4, 4, 6, 5, 4].map(|sides| 1..=sides).into_iter().multi_cartesian_product();
        let drawn = throws.filter_map(|faces| {
            let throws = Throws::given(&faces.iter().join(","));
            Some(lot.draw(Means::Method(Method::FiveDice, throws)).ok()?.starts.at(0).id())
        });
        // The two knights can change places.
        let expected: HashMap<_, _> = pool.iter().map(|start| (start.id(), 2)).collect();
        assert_eq!(drawn.counts(), expected);
        let classes = audit_pool(Method::FiveDice, &pool).unwrap().classes;
        assert_eq!(
            classes,
            [(Fraction::new(1, pool.len() as i64), (0..pool.len()).collect())].into()
        );
    }

    #[test]
    fn a_biased_method_stays_biased_in_a_pool() {
        let classes = audit(Method::OneDie).classes;
        let [rare, common] = [1944, 648].map(|odds| classes[&Fraction::new(1, odds)][0]);
        let pool = |texts: [String; 2]| texts.iter().map(|text| text.parse().unwrap()).collect();
        let mirrored = audit_pool(Method::OneDie, &pool([rare, common].map(|n| n.to_string())));
        assert_eq!(mirrored.unwrap().extremes(), (Fraction::new(1, 4), Fraction::new(3, 4)));
        let double = pool([format!("{rare}/{common}"), common.to_string()]);
        assert_eq!(
            audit_pool(Method::OneDie, &double).unwrap().total_variation(),
            Fraction::new(1, 4)
        );
    }

    #[test]
    fn double_starts_take_two_ranks() {
        let audit = audit_pool(Method::FiveDice, &Set::Chess324.starts()).unwrap();
        assert!(audit.is_uniform() && audit.reachable() == 324);
        assert_eq!(audit.expected_throws, Fraction::new(2 * 5 * 960, 18));
    }
}
