//! Finding out whether an engine breaks off a search when it is told to.

use std::ops::ControlFlow;
use std::time::Duration;

use super::Engine;
use super::search::trial_position;
use crate::limit::Limit;
use crate::uci::Info;

/// No engine gets through these while we wait.
const ENDLESS_NODES: u64 = 1_000_000_000;
const ENDLESS_DEPTH: u32 = 60;
const ENDLESS_MILLISECONDS: u64 = 600_000;
/// For the first score, and again for the answer to `stop`.
const PATIENCE: Duration = Duration::from_secs(5);

impl Engine {
    /// Whether it reports a score during a search under this kind of limit, and then obeys `stop`.
    /// The trial search is far too long to end by itself, so the answer does not depend on timing.
    pub(crate) async fn obeys_stop(&mut self, limit: Limit) -> bool {
        let endless = Limit {
            nodes: limit.nodes.and(Some(ENDLESS_NODES)),
            depth: limit.depth.and(Some(ENDLESS_DEPTH)),
            movetime: limit.movetime.and(Some(ENDLESS_MILLISECONDS)),
        };
        let (position, mut is_told) = (trial_position(), false);
        if self.new_game(&position).await.is_err() {
            return false;
        }
        let stop_at_once = |info: &Info<'_>| {
            is_told |= info.exact_score().is_some();
            if is_told { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let answer = self.search_until(&position, endless.into(), PATIENCE, stop_at_once).await;
        is_told && answer.is_ok_and(|answer| answer.info.nodes < Some(ENDLESS_NODES / 2))
    }
}
