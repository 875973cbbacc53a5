//! The files that a mesh or a result was made from, so that saving it never replaces one of them.

use std::path::PathBuf;
use std::sync::Arc;

/// Absolute paths. They are not stored, and two values that differ only in them are equal.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Option<Arc<[PathBuf]>>);

impl Sources {
    /// The working folder may change before the result is saved, so each path is resolved now.
    #[cfg(feature = "formats")]
    pub fn of<P: AsRef<std::path::Path>>(paths: impl IntoIterator<Item = P>) -> Self {
        Self(Some(paths.into_iter().filter_map(|path| std::path::absolute(path).ok()).collect()))
    }

    pub fn paths(&self) -> &[PathBuf] {
        self.0.as_deref().unwrap_or_default()
    }

    /// These and the `others`.
    pub fn and<'a>(&self, others: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut paths: std::collections::BTreeSet<&PathBuf> = self.paths().iter().collect();
        let own = paths.len();
        others.into_iter().for_each(|other| paths.extend(other.paths()));
        if paths.len() == own { self.clone() } else { Self(Some(paths.into_iter().cloned().collect())) }
    }
}

impl PartialEq for Sources {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
