//! How engines search.

use std::time::Duration;

use crate::limit::{Limit, parse_count, parse_depth, parse_seconds};

#[derive(Debug, clap::Args)]
pub(in crate::cli) struct SearchFlags {
    /// Nodes for each search, such as 5000, 200k or 2M
    #[arg(long, value_name = "N", value_parser = parse_count::<u64>)]
    nodes: Option<u64>,
    /// Depth of each search, in plies
    #[arg(long, value_name = "D", value_parser = parse_depth)]
    depth: Option<u32>,
    /// Milliseconds for each search
    #[arg(long, value_name = "MS", value_parser = parse_count::<u64>)]
    movetime: Option<u64>,
    /// Engines searching at once [default: the CPUs that this process may use]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub jobs: Option<u16>,
    /// Longest wait for one search under a node or depth limit [default: ample for the limit]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub timeout: Option<Duration>,
}

impl SearchFlags {
    pub(in crate::cli) fn limit(&self) -> Option<Limit> {
        Limit::first_of(self.nodes, self.depth, self.movetime)
    }
}
