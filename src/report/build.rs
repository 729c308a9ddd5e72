//! Gathering what a report shows: the starts, their values and a match.

use super::content::{Content, Report};
use crate::band::Band;
use crate::evaluate::{EvaluateError, Origin, Source, SourceError};
use crate::play::MatchRecord;
use crate::rules::Rules;
use crate::start::Starts;
use crate::store::StoreError;

/// What to report on. Begin with [`ReportConfig::new`], and set the fields that should differ.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ReportConfig {
    /// The starts.
    pub starts: Starts,
    /// A name for them.
    pub starts_name: String,
    /// They are only a default, which gives way to the starts of a match.
    pub starts_are_default: bool,
    /// Where their values come from, and the store of matches. No engine searches.
    pub source: Source,
    /// The match to show; by default the latest from the same starts.
    pub match_id: Option<i64>,
    /// The band that the page opens with.
    pub band: Band,
    /// The rules for the handout; by default the match's, or else the standard ones.
    pub rules: Option<Rules>,
    /// The heading; by default it names the starts.
    pub title: Option<String>,
}

/// Why there is no report.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReportError {
    /// The values that were asked for are not there.
    #[error(transparent)]
    Source(#[from] SourceError),
    /// They cannot be read.
    #[error(transparent)]
    Evaluate(#[from] EvaluateError),
    /// The store cannot be read.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The store has no games of the match with this number.
    #[error("the store has no games of a match {0}")]
    NoSuchMatch(i64),
    /// There are neither values nor games to show.
    #[error("none of these starts is evaluated yet")]
    NothingKnown,
}

impl ReportConfig {
    /// A report on what the default store or the atlas knows of these starts, with the Fractal
    /// band.
    pub fn new(starts: Starts, starts_name: &str) -> ReportConfig {
        ReportConfig {
            starts,
            starts_name: starts_name.to_owned(),
            starts_are_default: false,
            source: Source::new(Origin::Known),
            match_id: None,
            band: Band::FRACTAL,
            rules: None,
            title: None,
        }
    }

    /// The match that was named, or the latest from the starts. In a store with nothing but
    /// matches, default starts stand for any.
    fn find_match(&self) -> Result<Option<MatchRecord>, ReportError> {
        if self.source.origin == Origin::Atlas && self.match_id.is_none() {
            return Ok(None);
        }
        let store = self.source.store.open_to_read()?;
        let mut matches = MatchRecord::list(&store)?;
        matches.retain(|listed| listed.games > 0);
        let id = match self.match_id {
            Some(id) => Some(
                matches
                    .iter()
                    .find(|listed| listed.id == id)
                    .ok_or(ReportError::NoSuchMatch(id))?
                    .id,
            ),
            None if matches.is_empty() => None,
            None => {
                let (any_will_do, fingerprint) = (
                    self.starts_are_default && store.runs()?.is_empty(),
                    self.starts.fingerprint(),
                );
                matches
                    .iter()
                    .rfind(|listed| any_will_do || listed.plan.conditions.starts == fingerprint)
                    .map(|listed| listed.id)
            }
        };
        Ok(id.map(|id| MatchRecord::load(&store, id)).transpose()?.flatten())
    }
}

impl Report {
    /// Reads what the page is to show.
    ///
    /// # Errors
    ///
    /// If a run, limit or match that was asked for is not there, or nothing at all is known.
    pub async fn build(config: &ReportConfig) -> Result<Report, ReportError> {
        let played = config.find_match()?;
        let summary = played.as_ref().map(MatchRecord::summary);
        let match_starts: Starts = summary
            .iter()
            .flat_map(|summary| &summary.by_start)
            .map(|results| results.start.clone())
            .collect();
        let plan = played.as_ref().map(MatchRecord::plan);
        let (starts, name) = match plan
            .filter(|plan| config.starts_are_default && !plan.conditions.has_starts(&config.starts))
        {
            Some(plan) => (&match_starts, &plan.starts_name),
            None => (&config.starts, &config.starts_name),
        };
        let rules = config.rules.or(plan.map(|plan| plan.conditions.rules)).unwrap_or_default();
        let mut content =
            Content::new(config.title.clone().unwrap_or(format!("Starts of {name}")), rules);

        let (mut values, mut run) = (Vec::new(), None);
        match config.source.open_known(starts).await? {
            Some(mut opened) => {
                let results = opened.evaluator.evaluate(starts, opened.limit).await?;
                content.add_evaluations(&results, starts.len(), config.band)?;
                let measures =
                    opened.evaluator.store().measures(results.settings(), &match_starts)?;
                (values, run) =
                    (measures.into_iter().map(|measure| measure?.value).collect(), opened.run);
            }
            None if summary.is_none() => return Err(ReportError::NothingKnown),
            None => {}
        }
        if let Some(summary) = summary {
            content.add_match(summary, values);
        }
        Ok(Report { content, run })
    }
}
