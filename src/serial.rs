//! What the library uses of rayon, on one thread. WebAssembly without threads gets this in rayon's place, whose
//! machinery would be an eighth of the module.

pub(crate) fn current_num_threads() -> usize {
    1
}

pub(crate) fn join<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
    (first(), second())
}

pub(crate) fn scope<T>(work: impl FnOnce(&()) -> T) -> T {
    work(&())
}

#[allow(dead_code, reason = "which of these are used depends on the features")]
pub(crate) mod prelude {
    use std::iter::{FlatMap, Flatten};
    use std::slice::{Chunks, ChunksMut, Iter, IterMut};

    pub trait IntoParallelIterator: IntoIterator + Sized {
        fn into_par_iter(self) -> Self::IntoIter {
            self.into_iter()
        }
    }

    impl<T: IntoIterator> IntoParallelIterator for T {}

    pub trait IndexedParallelIterator: Iterator + Sized {
        fn with_min_len(self, _: usize) -> Self {
            self
        }

        fn with_max_len(self, _: usize) -> Self {
            self
        }

        fn flat_map_iter<I: IntoIterator, F: FnMut(Self::Item) -> I>(self, map: F) -> FlatMap<Self, I, F> {
            self.flat_map(map)
        }

        fn flatten_iter(self) -> Flatten<Self>
        where
            Self::Item: IntoIterator,
        {
            self.flatten()
        }
    }

    impl<T: Iterator> IndexedParallelIterator for T {}

    pub trait ParallelSlice<T>: AsRef<[T]> + AsMut<[T]> {
        fn par_iter(&self) -> Iter<'_, T> {
            self.as_ref().iter()
        }

        fn par_iter_mut(&mut self) -> IterMut<'_, T> {
            self.as_mut().iter_mut()
        }

        fn par_chunks(&self, size: usize) -> Chunks<'_, T> {
            self.as_ref().chunks(size)
        }

        fn par_chunks_mut(&mut self, size: usize) -> ChunksMut<'_, T> {
            self.as_mut().chunks_mut(size)
        }

        fn par_sort_unstable_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
            self.as_mut().sort_unstable_by_key(key);
        }
    }

    impl<T> ParallelSlice<T> for [T] {}

    pub trait ParallelExtend<T>: Extend<T> {
        fn par_extend(&mut self, items: impl IntoIterator<Item = T>) {
            self.extend(items);
        }
    }

    impl<T> ParallelExtend<T> for Vec<T> {}
}
