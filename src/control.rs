//! Progress and cancelling for long work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use crate::{Error, Result};

/// Watches and cancels one job from any thread. Clones share their state.
///
/// ```
/// # let mesh = hullsmith::Mesh::new(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]])?;
/// use hullsmith::{Control, Error, Params, decompose_with};
///
/// let control = Control::new();
/// control.clone().cancel();
/// assert!(matches!(decompose_with(&mesh, &Params::default(), &control), Err(Error::Cancelled)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Control {
    cancelled: Arc<AtomicBool>,
    /// The bits of an `f32`, which order as the non-negative values do.
    progress: Arc<AtomicU32>,
    /// Is called whenever the progress rises, for platforms with no second thread to poll from.
    listener: Option<fn(f32)>,
}

impl Control {
    /// A control at zero progress.
    pub fn new() -> Self {
        Self::default()
    }

    #[cfg(feature = "bindings")]
    pub(crate) fn heard_by(listener: fn(f32)) -> Self {
        Self { listener: Some(listener), ..Self::default() }
    }

    /// Makes the job return [`Error::Cancelled`] soon.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// An estimate of the share of the work that is done. It rises from 0 to 1.
    pub fn progress(&self) -> f32 {
        f32::from_bits(self.progress.load(Relaxed))
    }

    /// A control for one part of the job: cancelled with this one, but with a progress of its own.
    #[doc(hidden)]
    pub fn silent(&self) -> Self {
        Self { cancelled: self.cancelled.clone(), ..Self::default() }
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    #[doc(hidden)]
    pub fn reach(&self, progress: f32) -> Result<()> {
        let has_risen = self.progress.fetch_max(progress.to_bits(), Relaxed) < progress.to_bits();
        if let Some(listener) = self.listener.filter(|_| has_risen) {
            listener(progress);
        }
        self.check()
    }
}
