//! The best first moves of evaluated starts.

use itertools::Itertools;

use super::results::LineSource;
use super::{EvaluateError, Evaluator, Results};
use crate::engine::{EngineError, Remedy};
use crate::record::{Identity, Line, Settings};
use crate::start::Starts;
use crate::store::StoreError;

/// A demand that a start leave its mover a choice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Playable {
    /// So many first moves must be playable.
    pub moves: usize,
    /// A move is if it is at most so many centipawns worse than the best.
    pub margin: u32,
}

impl Playable {
    /// So many moves within 20 centipawns of the best.
    pub fn new(moves: usize) -> Playable {
        Playable { moves, margin: 20 }
    }
}

impl std::fmt::Display for Playable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} within {:.2} of the best",
            crate::text::counted(self.moves, "first move"),
            f64::from(self.margin) / 100.0
        )
    }
}

impl Evaluator {
    /// Gives the rows of `results` their `count` best first moves. An engine searches them at the
    /// results' limit. Without one they come from any stored search of that engine for as many or
    /// more.
    ///
    /// # Errors
    ///
    /// As for [`Evaluator::best_lines`]; also if there is no engine and none of the starts has such
    /// lines.
    pub async fn add_lines(
        &mut self,
        results: &mut Results,
        count: usize,
    ) -> Result<(), EvaluateError> {
        let (starts, settings) = (results.starts(), results.settings().clone());
        results.lines = if self.can_search() || starts.is_empty() {
            self.best_lines(&starts, settings.limit, count).await?;
            Some(LineSource { settings, searched: count, wanted: count })
        } else {
            let lacking = || {
                EngineError::unsuitable(
                    format!("no search for {count} lines of these starts is stored"),
                    Remedy::SearchLines,
                )
            };
            Some(self.stored_lines(&starts, &settings, count)?.ok_or_else(lacking)?)
        };
        Ok(())
    }

    /// Gives the rows of `results` as many stored first moves as there are, up to `most`.
    pub(crate) fn add_stored_lines(
        &self,
        results: &mut Results,
        most: usize,
    ) -> Result<(), StoreError> {
        let (starts, settings) = (results.starts(), results.settings().clone());
        let found = (2..=most).rev().map(|count| self.stored_lines(&starts, &settings, count));
        results.lines = found.flatten_ok().next().transpose()?;
        Ok(())
    }

    /// The searches that cover the most starts; among equals those of the same run, for the fewest
    /// lines. Any build of the engine will do.
    fn stored_lines(
        &self,
        starts: &Starts,
        asked: &Settings,
        wanted: usize,
    ) -> Result<Option<LineSource>, StoreError> {
        let any_build = |engine: &Identity| Identity { sha256: String::new(), ..engine.clone() };
        let mut candidates = Vec::new();
        for run in self
            .store()
            .runs()?
            .into_iter()
            .filter(|run| any_build(&run.settings.engine) == any_build(&asked.engine))
        {
            for searched in
                self.store().line_counts(&run)?.into_iter().filter(|&searched| searched >= wanted)
            {
                let held =
                    self.store().lines(&run.settings, starts, searched)?.iter().flatten().count();
                let merit =
                    (held, run.settings == *asked, run.settings.limit, std::cmp::Reverse(searched));
                candidates
                    .push((merit, LineSource { settings: run.settings.clone(), searched, wanted }));
            }
        }
        Ok(candidates
            .into_iter()
            .filter(|(merit, _)| merit.0 > 0)
            .max_by_key(|&(merit, _)| merit)
            .map(|(_, source)| source))
    }

    /// Keeps the `playable` results, lets `cut` choose among those, and gives the rest so many
    /// `lines`. In that order no line is searched twice, or for a start that is not written. Gives
    /// how many starts had too few moves.
    pub(crate) async fn narrow(
        &mut self,
        results: &mut Results,
        playable: Option<Playable>,
        lines: Option<usize>,
        cut: impl FnOnce(&mut Results),
    ) -> Result<usize, EvaluateError> {
        let before = results.len();
        if let Some(playable) = playable {
            self.add_lines(results, playable.moves.max(lines.unwrap_or_default())).await?;
            self.keep_playable(results, playable).await?;
        }
        let unplayable = before - results.len();
        cut(results);
        if let Some(count) = lines.filter(|_| playable.is_none()) {
            self.add_lines(results, count).await?;
        }
        Ok(unplayable)
    }

    /// Keeps only the `results` with enough playable first moves. Their rows get those lines,
    /// unless they have as many already. A start whose lines are not known is dropped.
    ///
    /// # Errors
    ///
    /// As for [`Evaluator::add_lines`].
    pub async fn keep_playable(
        &mut self,
        results: &mut Results,
        playable: Playable,
    ) -> Result<(), EvaluateError> {
        if results.lines.as_ref().is_none_or(|source| source.wanted < playable.moves) {
            self.add_lines(results, playable.moves).await?;
        }
        let has_choice = results.rows().map_ok(|row| {
            let lines = row.lines.unwrap_or_default();
            Line::near_best(&lines, row.start.turn(), playable.margin).count() >= playable.moves
        });
        let mut has_choice = has_choice.collect::<Result<Vec<_>, _>>()?.into_iter();
        results.entries.retain(|_| has_choice.next().unwrap_or_default());
        Ok(())
    }
}
