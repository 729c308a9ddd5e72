//! The flags that say how engines search.

use std::time::Duration;

use crate::limit::{Limit, MAX_WAIT, parse_count, parse_depth, parse_milliseconds};
use crate::text::excerpt;

#[derive(Debug, clap::Args)]
pub(crate) struct LimitFlags {
    /// Nodes for each search, such as 5000, 200k or 2M
    #[arg(long, value_name = "N", value_parser = parse_count::<u64>)]
    nodes: Option<u64>,
    /// Depth of each search, in plies
    #[arg(long, value_name = "D", value_parser = parse_depth)]
    depth: Option<u32>,
    /// The time for each search: milliseconds, or with a unit as in 1.5s
    #[arg(long, value_name = "TIME", value_parser = parse_milliseconds)]
    movetime: Option<u64>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct SearchFlags {
    #[command(flatten)]
    limit: LimitFlags,
    /// How many engines search at once [default: one for each CPU that this process may use]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
    /// The longest wait for one search under a node or depth limit [default: ample for the limit]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub timeout: Option<Duration>,
}

fn parse_seconds(text: &str) -> Result<Duration, String> {
    if let Ok(seconds) = text.trim().trim_end_matches('s').parse()
        && let Ok(duration) = Duration::try_from_secs_f64(seconds)
        && !duration.is_zero()
        && duration <= MAX_WAIT
    {
        return Ok(duration);
    }
    Err(format!("`{}` is not a number of seconds between 0 and a year", excerpt(text)))
}

impl LimitFlags {
    pub(crate) fn limit(&self) -> Option<Limit> {
        Limit::from_parts(self.nodes, self.depth, self.movetime)
    }
}

impl SearchFlags {
    pub(crate) fn limit(&self) -> Option<Limit> {
        self.limit.limit()
    }

    pub(crate) fn jobs(&self) -> Option<usize> {
        self.jobs.map(usize::from)
    }
}
