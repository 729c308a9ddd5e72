//! Working on the batches of a file on all cores, in order and in constant memory.

use std::collections::VecDeque;
use std::sync::mpsc;

/// Only so much text is in a batch, so memory does not grow with the file.
pub(super) const BATCH_BYTES: usize = 64 << 10;
const BATCHES_PER_CORE: usize = 4;

/// Has `work` done on each batch, and hands the outcomes to `take` in order until that fails.
pub(super) fn map_in_order<B: Send + 'static, T: Send + 'static, E>(
    batches: impl Iterator<Item = B>,
    work: impl Fn(B) -> T + Copy + Send + 'static,
    mut take: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    // A panic in `work` ends the process, so no outcome goes missing.
    let mut finish = |done: mpsc::Receiver<T>| done.recv().into_iter().try_for_each(&mut take);
    let mut under_way = VecDeque::new();
    for batch in batches {
        let (sender, done) = mpsc::sync_channel(1);
        rayon::spawn_fifo(move || drop(sender.send(work(batch))));
        under_way.push_back(done);
        if under_way.len() > BATCHES_PER_CORE * rayon::current_num_threads() {
            under_way.pop_front().into_iter().try_for_each(&mut finish)?;
        }
    }
    under_way.into_iter().try_for_each(finish)
}
