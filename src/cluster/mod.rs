//! Spreading a job over shards, running those on Slurm, and merging their stores.
//!
//! ```
//! use fractal960::cluster::{self, Shard, ShardedSearch};
//! use fractal960::{EngineSpec, Evaluator, Limit, Set, Store};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! let (starts, limit) = (Set::Antisym.starts(), Limit::nodes(1000));
//! let parts = [1, 2].map(|number| folder.path().join(format!("{number}.db")));
//! for (part, number) in parts.iter().zip(1..) {
//!     let shard = Shard::new(number, 2).unwrap();
//!     let mut evaluator = Evaluator::new(&EngineSpec::default(), Store::open(part)?).await?;
//!     let search = ShardedSearch::begin(shard, &evaluator, limit, &starts, "antisym", None)?;
//!     evaluator.evaluate(&starts.shard(shard), limit).await?;
//!     search.finish()?;
//! }
//! let merge = cluster::Merge::new(&parts, &Store::in_memory()?.into())?;
//! assert_eq!(merge.run(|_| {})?.evaluations, 72);
//! # Ok(())
//! # }
//! ```

mod error;
mod job;
mod merge;
mod ranges;
mod scripts;
mod search;
mod slurm;
mod spec;

pub use error::ClusterError;
pub use job::{Job, ShardStatus, State, Status};
pub use merge::{Gap, Merge, MergeError};
pub use ranges::ranges;
pub use search::ShardedSearch;
pub use spec::JobSpec;

pub use crate::shard::{Shard, Unshardable};
