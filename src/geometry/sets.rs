//! Union-find.

pub(crate) struct DisjointSets {
    parents: Vec<u32>,
}

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    /// The lowest member of the set.
    #[inline]
    pub fn root(&mut self, mut item: u32) -> u32 {
        while self.parents[item as usize] != item {
            let grandparent = self.parents[self.parents[item as usize] as usize];
            self.parents[item as usize] = grandparent;
            item = grandparent;
        }
        item
    }

    #[inline]
    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }

    /// Each item's set, numbered in order of first appearance, and the number of sets.
    pub fn into_labels(mut self) -> (Vec<u32>, usize) {
        let mut count = 0;
        for item in 0..self.parents.len() {
            // A parent precedes its child, so it already holds its label.
            let parent = self.parents[item] as usize;
            self.parents[item] = if parent == item { count } else { self.parents[parent] };
            count += u32::from(parent == item);
        }
        (self.parents, count as usize)
    }
}
