//! Pools of threads.

use hullsmith::{Error, Result};

/// Zero threads means one for each core.
pub(super) fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| Error::argument("threads", error.to_string()))
}
