//! Evaluates a set in three shards, as three machines would, and merges their stores.

use fractal960::cluster::{Merge, Shard, ShardedSearch};
use fractal960::{EngineSpec, Evaluator, Limit, Set, Store};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let (starts, limit) = (Set::Antisym.starts(), Limit::nodes(2000));
    let all = Store::in_memory()?;
    for shard in (1..=3).filter_map(|number| Shard::new(number, 3)) {
        let store = Store::open(folder.path().join(format!("{}.db", shard.number())))?;
        let mut evaluator = Evaluator::new(&EngineSpec::default(), store).await?;
        let search = ShardedSearch::begin(shard, &evaluator, limit, &starts, "antisym", None)?;
        evaluator.evaluate(&starts.shard(shard), limit).await?;
        search.finish()?;

        match Merge::new(&[folder.path()], &all.clone().into())?.run(|_| {}) {
            Ok(merged) => println!("Merged {} evaluations", merged.evaluations),
            Err(refusal) => println!("{refusal}"),
        }
    }
    Ok(())
}
