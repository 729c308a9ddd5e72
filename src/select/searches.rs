//! The searches that one selection rests on.

use super::Criteria;
use super::target::Target;
use crate::evaluate::{EvaluateError, Evaluator, Purpose};
use crate::limit::Limit;
use crate::record::Measure;
use crate::start::Starts;

/// Runs searches, and counts each once however often it is asked for.
pub(super) struct Searches<'a> {
    pub evaluator: &'a mut Evaluator,
    pub starts: &'a Starts,
    pub limit: Limit,
    pub target: Target,
    /// The full searches of the random sample that screens were fitted on, if there were screens.
    pub sample: Vec<Measure>,
    /// Starts searched at the full limit, in the order in which they were.
    pub full: Vec<(u32, Measure)>,
    pub in_band: usize,
    pub count: u64,
    pub nodes: u64,
    /// The expected number of starts in the band among those that screens discarded.
    pub missed: f64,
    /// Some search that was asked for gave nothing.
    pub has_gaps: bool,
    /// Every limit used so far, the full one first. Each has a bit in `asked`.
    limits: Vec<Limit>,
    asked: Vec<u32>,
}

impl<'a> Searches<'a> {
    pub(super) fn new(
        evaluator: &'a mut Evaluator,
        starts: &'a Starts,
        limit: Limit,
        criteria: &Criteria,
    ) -> Searches<'a> {
        Searches {
            target: Target { criteria: criteria.clone(), model: evaluator.model().clone() },
            sample: Vec::new(),
            evaluator,
            starts,
            limit,
            full: Vec::new(),
            in_band: 0,
            count: 0,
            nodes: 0,
            missed: 0.0,
            has_gaps: false,
            limits: vec![limit],
            asked: vec![0; starts.len()],
        }
    }

    /// Forgets all searches.
    pub(super) fn clear(&mut self) {
        self.full.clear();
        self.asked.fill(0);
        (self.in_band, self.count, self.nodes, self.missed) = (0, 0, 0, 0.0);
    }

    pub(super) fn is_fully_searched(&self, index: usize) -> bool {
        self.asked[index] & 1 == 1
    }

    pub(super) fn examined(&self) -> usize {
        self.asked.iter().filter(|&&asked| asked != 0).count()
    }

    /// The measures of the starts at `indices`.
    pub(super) async fn measure(
        &mut self,
        indices: &[usize],
        limit: Limit,
    ) -> Result<Vec<Option<Measure>>, EvaluateError> {
        let purpose = if limit == self.limit { Purpose::Requested } else { Purpose::Supporting };
        let measures = self
            .evaluator
            .measure(&self.starts.pick(indices.iter().copied()), limit, purpose)
            .await?;
        if !self.limits.contains(&limit) {
            self.limits.push(limit);
        }
        let bit = 1 << self.limits.iter().take_while(|&&used| used != limit).count();
        if purpose == Purpose::Requested {
            self.full.reserve(indices.len());
        }
        for (&index, measure) in indices.iter().zip(&measures) {
            let is_new = self.asked[index] & bit == 0;
            self.has_gaps |= measure.is_none();
            if measure.is_some() || self.evaluator.can_search() {
                self.asked[index] |= bit;
            }
            if let Some(measure) = measure.filter(|_| is_new) {
                self.add(&measure);
                if purpose == Purpose::Requested {
                    self.full.push((index as u32, measure));
                    self.in_band += usize::from(self.target.contains(&measure));
                }
            }
        }
        Ok(measures)
    }

    pub(super) fn add(&mut self, measure: &Measure) {
        self.count += 1;
        self.nodes = self.nodes.saturating_add(measure.nodes);
    }
}
