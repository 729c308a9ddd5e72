//! Workers that each own their engines and do one job at a time.

mod thread;

use tokio::task::JoinSet;

pub(crate) use thread::WorkerThread;

/// The CPUs that this process may really use. Slurm does not always confine a task to its share.
fn available_cpus() -> usize {
    let allowed = std::thread::available_parallelism().map_or(1, usize::from);
    let granted = ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"]
        .iter()
        .find_map(|name| std::env::var(name).ok()?.parse().ok());
    granted.map_or(allowed, |granted: usize| granted.clamp(1, allowed))
}

/// How many engines fill the CPUs, if the largest has so many `threads`.
pub(crate) fn default_jobs(threads: Option<usize>) -> usize {
    (available_cpus() / threads.unwrap_or(1)).max(1)
}

/// Workers of type `W`, whose jobs each yield a `T`. Dropping it cancels the running jobs.
#[derive(Debug)]
pub(crate) struct Pool<W, T> {
    /// Each with its number.
    idle: Vec<(usize, W)>,
    busy: JoinSet<(usize, (W, T))>,
    /// By the workers' numbers. A worker without one runs on the caller's runtime.
    threads: Vec<WorkerThread>,
}

impl<W: Send + 'static, T: Send + 'static> Pool<W, T> {
    /// The first workers are given jobs first.
    pub(crate) fn new(workers: Vec<W>, threads: Vec<WorkerThread>) -> Pool<W, T> {
        Pool {
            idle: workers.into_iter().enumerate().rev().collect(),
            busy: JoinSet::new(),
            threads,
        }
    }

    /// Hands jobs to idle workers for as long as there are both. A job gives its worker back.
    pub(crate) fn fill<J, F>(
        &mut self,
        jobs: &mut impl Iterator<Item = J>,
        mut work: impl FnMut(W, J) -> F,
    ) where
        F: Future<Output = (W, T)> + Send + 'static,
    {
        while !self.idle.is_empty()
            && let Some(job) = jobs.next()
            && let Some((number, worker)) = self.idle.pop()
        {
            let job = work(worker, job);
            let job = async move { (number, job.await) };
            match self.threads.get(number) {
                Some(thread) => self.busy.spawn_on(job, thread.runtime()),
                None => self.busy.spawn(job),
            };
        }
    }

    /// The result of the next job to finish; `None` if none is running.
    pub(crate) async fn next(&mut self) -> Option<T> {
        match self.busy.join_next().await? {
            Ok((number, (worker, result))) => {
                self.idle.push((number, worker));
                Some(result)
            }
            Err(error) => std::panic::resume_unwind(error.try_into_panic().ok()?),
        }
    }

    /// Takes out the workers that have no job.
    pub(crate) fn take_idle(&mut self) -> Vec<W> {
        self.idle.drain(..).rev().map(|(_, worker)| worker).collect()
    }
}
