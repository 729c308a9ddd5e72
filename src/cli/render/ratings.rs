//! Elo, rating lists and crosstables as text, for `match` and `results` alike.

use std::io::{self, Write};

use itertools::Itertools;

use super::write_rows;
use crate::formats::{Cell, Format};
use crate::stats::{Evidence, PairingSummary, PlayerRating, SprtState};
use crate::text::{counted, one_line};

/// A crosstable of more players fits no screen.
const MAX_CROSSTABLE_PLAYERS: usize = 24;

/// Says what the figures of [`write_pairing`] mean.
pub(crate) const KEY_TO_PAIRINGS: &str = "\
    LOS is the chance that the first player is the stronger. The pentanomial counts\n\
    its pairs of games with 0, ½, 1, 1½ and 2 points.";

/// Returns a signed figure, with its error if that is known: `+12.30 ± 4.50`.
fn with_error(figure: f64, error: Option<f64>) -> String {
    // Adding zero turns -0 into 0.
    let figure = figure + 0.0;
    match error {
        Some(error) => format!("{figure:+.2} ± {error:.2}"),
        None => format!("{figure:+.2}"),
    }
}

/// Returns the Elo difference of a pairing in words. If the Elo or its interval is unknown, the
/// text says why.
pub(crate) fn describe_elo(pairing: &PairingSummary) -> String {
    let evidence = pairing.evidence();
    let unit = evidence.unit();
    let distinct_outcomes = evidence.counts().iter().filter(|&&count| count > 0).count();
    if distinct_outcomes == 0 {
        return "no pair of games is complete".into();
    }
    let Some(elo) = pairing.rating.elo else {
        let outcome = if evidence.counts()[0] > 0 { "lost" } else { "won" };
        return format!("{outcome} every {unit}, which puts no bound on the Elo");
    };
    let error = pairing.rating.elo_error;
    let elo = with_error(elo, error);
    if error.is_some() {
        format!("Elo {elo}")
    } else if distinct_outcomes == 1 {
        format!("Elo {elo} (no interval, since every {unit} ended alike)")
    } else {
        format!("Elo {elo} (too few {unit}s for an interval)")
    }
}

/// Writes how one player did against another, and the results behind the figures.
pub(crate) fn write_pairing(out: &mut dyn Write, pairing: &PairingSummary) -> io::Result<()> {
    let PairingSummary { player, opponent, rating, .. } = pairing;
    write!(out, "{} against {}: {}", one_line(player), one_line(opponent), describe_elo(pairing))?;
    if let Some(nelo) = rating.nelo {
        write!(out, ", normalised Elo {}", with_error(nelo, rating.nelo_error))?;
    }
    if let Some(los) = rating.los {
        write!(out, ", LOS {:.2}%", 100.0 * los)?;
    }
    writeln!(out)?;
    match pairing.evidence() {
        Evidence::Pairs(pentanomial) => {
            let pairs = counted(pentanomial.pairs(), "distinct pair");
            writeln!(out, "  from {pairs}, pentanomial {:?}", pentanomial.0)
        }
        Evidence::Games([losses, draws, wins]) => {
            let games = counted(losses + draws + wins, "single game");
            writeln!(out, "  from {games}: {wins} won, {draws} drawn, {losses} lost")
        }
    }
}

/// Writes the verdict of a sequential test on `player`, and the state of that test.
pub(crate) fn write_sprt(out: &mut dyn Write, player: &str, state: SprtState) -> io::Result<()> {
    writeln!(out, "Verdict on {}: {}", one_line(player), state.verdict())?;
    writeln!(out, "  {}: {state}", state.hypotheses)
}

/// Writes the rating list, with each player's points against each other player.
pub(crate) fn write_crosstable(
    out: &mut dyn Write,
    ratings: &[PlayerRating],
    pairings: &[PairingSummary],
) -> io::Result<()> {
    let opponents = if ratings.len() <= MAX_CROSSTABLE_PLAYERS { ratings } else { &[] };
    let mut heading = Vec::from(["", "player", "rating", "points", "games"].map(Cell::from));
    heading.extend((1..=opponents.len()).map(Cell::from));
    let mut rows = vec![heading];
    for (index, rating) in ratings.iter().enumerate() {
        rows.push(crosstable_row(index + 1, rating, opponents, pairings));
    }
    write_rows(out, Format::Table, &[], rows)?;

    write!(out, "Ratings are Elo above the mean of the list.")?;
    if ratings.iter().any(|line| line.rating_above.or(line.rating_below).is_some()) {
        write!(
            out,
            "\n> and < mark a clean sweep, and give the rating with one game drawn instead."
        )?;
    }
    if ratings.iter().any(|line| describe_rating(line).is_none()) {
        write!(out, "\nA player who met none of the rated players has no rating.")?;
    }
    if opponents.is_empty() {
        write!(out, " The crosstable is left out above {MAX_CROSSTABLE_PLAYERS} players.")?;
    }
    writeln!(out)
}

/// Returns a rating with its error, or else its bound.
fn describe_rating(line: &PlayerRating) -> Option<String> {
    if let Some(bound) = line.rating_above {
        return Some(format!("> {}", with_error(bound, None)));
    }
    if let Some(bound) = line.rating_below {
        return Some(format!("< {}", with_error(bound, None)));
    }
    Some(with_error(line.rating?, line.rating_error))
}

fn crosstable_row(
    place: usize,
    player: &PlayerRating,
    opponents: &[PlayerRating],
    pairings: &[PairingSummary],
) -> Vec<Cell> {
    let own_pairings =
        pairings.iter().filter_map(|pairing| pairing.seen_by(&player.player)).collect_vec();
    let rating = describe_rating(player).unwrap_or_else(|| "none".into());
    let points: f64 = own_pairings.iter().map(PairingSummary::points).sum();
    let games: u64 = own_pairings.iter().map(PairingSummary::games).sum();
    let mut cells = vec![
        place.into(),
        player.player.clone().into(),
        rating.into(),
        points.into(),
        games.into(),
    ];
    for opponent in opponents {
        let pairing = own_pairings.iter().find(|pairing| pairing.opponent == opponent.player);
        cells.push(match pairing {
            Some(pairing) => format!("{}/{}", pairing.points(), pairing.games()).into(),
            None => "-".into(),
        });
    }
    cells
}
