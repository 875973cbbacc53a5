//! Runs several files at once, within one memory limit.

use std::sync::{Condvar, Mutex, PoisonError};

use super::tree::Entry;
use crate::threads::pool;
use hullsmith::Result;

/// A compact binary file grows about this much on its way to hulls.
const GROWTH: u64 = 30;
const LEAST_BYTES: u64 = 16 << 20;

/// The result of `work` on each entry, in no particular order.
///
/// Each worker has a pool of its own. In a shared one, a thread that waits would take up another
/// file, and neither the memory nor the time of one file would mean anything.
pub(super) fn run<T: Send>(
    entries: &[Entry],
    memory: u64,
    work: impl Fn(&Entry) -> T + Sync,
) -> Result<Vec<T>> {
    let threads = rayon::current_num_threads();
    let workers = threads.min(entries.len());
    let pools = (0..workers).map(|_| pool(threads.div_ceil(workers))).collect::<Result<Vec<_>>>()?;
    // The next entry, and the memory that is free. A file too large for the limit runs alone.
    let (state, freed) = (Mutex::new((0, memory)), Condvar::new());
    let need = |entry: &Entry| entry.bytes.saturating_mul(GROWTH).saturating_add(LEAST_BYTES).min(memory);
    let lock = || state.lock().unwrap_or_else(PoisonError::into_inner);
    let take = || {
        let must_wait =
            |(next, free): &mut (usize, u64)| entries.get(*next).is_some_and(|entry| need(entry) > *free);
        let mut state = freed.wait_while(lock(), must_wait).unwrap_or_else(PoisonError::into_inner);
        let entry = entries.get(state.0)?;
        *state = (state.0 + 1, state.1 - need(entry));
        Some(entry)
    };
    let (sender, results) = std::sync::mpsc::channel();
    std::thread::scope(|scope| {
        for pool in &pools {
            scope.spawn(|| {
                while let Some(entry) = take() {
                    _ = sender.send(pool.install(|| work(entry)));
                    lock().1 += need(entry);
                    freed.notify_all();
                }
            });
        }
    });
    Ok(results.try_iter().collect())
}
