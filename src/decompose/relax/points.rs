//! Points packed for testing against planes, and sets of them as bits.

use fearless_simd::{dispatch, f32x8, i32x8, prelude::*};

use crate::geometry::{EPSILON, HalfSpace, Vec3};
use crate::simd::{self, LANES};

pub(super) type Vector = nalgebra::Vector3<f32>;

/// One bit for each point.
pub(super) type Mask = Vec<u64>;
const WORD: usize = u64::BITS as usize;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Plane {
    pub normal: Vector,
    pub offset: f32,
}

impl Plane {
    #[inline]
    pub fn through(point: &Vector, normal: Vector) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    #[inline]
    pub fn height(&self, point: &Vector) -> f32 {
        self.normal.x * point.x + self.normal.y * point.y + self.normal.z * point.z - self.offset
    }

    pub fn raised(&self, distance: f32) -> Self {
        Self { offset: self.offset + distance, ..*self }
    }

    #[inline(always)]
    pub fn heights<S: Simd, const ROWS: usize>(&self, simd: S, block: &[[f32; LANES]; ROWS]) -> f32x8<S> {
        lanes(simd, block, 0) * self.normal.x
            + lanes(simd, block, 1) * self.normal.y
            + lanes(simd, block, 2) * self.normal.z
            - self.offset
    }
}

impl From<&HalfSpace> for Plane {
    fn from(half: &HalfSpace) -> Self {
        Self { normal: half.normal.cast(), offset: half.offset as f32 }
    }
}

impl From<&Plane> for HalfSpace {
    fn from(plane: &Plane) -> Self {
        let normal: Vec3 = plane.normal.cast();
        Self { normal: normal.normalize(), offset: f64::from(plane.offset) / normal.norm() }
    }
}

/// A point, and how far from it the planes aim to pass.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub at: Vector,
    pub margin: f32,
}

/// A point, the plane that it is highest over, and that height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Press {
    pub point: usize,
    pub side: usize,
    pub height: f32,
}

/// The coordinates and the margins of eight points.
type Block = [[f32; LANES]; 4];

#[inline(always)]
fn lanes<S: Simd, const ROWS: usize>(simd: S, block: &[[f32; LANES]; ROWS], row: usize) -> f32x8<S> {
    f32x8::load_array_ref(simd, &block[row])
}

/// Spare lanes hold no number, so they pass no test.
#[derive(Default)]
pub(super) struct Points {
    words: Vec<[Block; WORD / LANES]>,
    /// The centres and half sizes of the words' bounding boxes. A word that is not full has a boundless one.
    boxes: Vec<[simd::Block; 2]>,
    len: usize,
}

impl Points {
    #[inline]
    pub fn push(&mut self, Point { at, margin }: Point) {
        if self.len.is_multiple_of(WORD) {
            self.words.push([[[f32::NAN; LANES]; 4]; WORD / LANES]);
        }
        let block = &mut self.words.as_flattened_mut()[self.len / LANES];
        for (row, value) in block.iter_mut().zip([at.x, at.y, at.z, margin]) {
            row[self.len % LANES] = value;
        }
        self.len += 1;
        if self.len % WORD <= 1 {
            self.measure_last_word();
        }
    }

    fn measure_last_word(&mut self) {
        let word = self.words.len() - 1;
        self.boxes.resize(word / LANES + 1, [[[0.0; LANES]; 3], [[1e9; LANES]; 3]]);
        for axis in (0..3).filter(|_| self.len.is_multiple_of(WORD)) {
            let (mut low, mut high) = ([f32::MAX; LANES], [f32::MIN; LANES]);
            for (lane, &value) in self.words[word].iter().flat_map(|block| block[axis].iter().enumerate()) {
                low[lane] = if value < low[lane] { value } else { low[lane] };
                high[lane] = if value > high[lane] { value } else { high[lane] };
            }
            let (low, high) =
                (low.into_iter().fold(f32::MAX, f32::min), high.into_iter().fold(f32::MIN, f32::max));
            let [centres, halves] = &mut self.boxes[word / LANES];
            centres[axis][word % LANES] = 0.5 * (low + high);
            halves[axis][word % LANES] = 0.5 * (high - low) + EPSILON as f32;
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn get(&self, index: usize) -> Point {
        let (block, lane) = (self.block(index / LANES), index % LANES);
        Point { at: Vector::new(block[0][lane], block[1][lane], block[2][lane]), margin: block[3][lane] }
    }

    #[inline(always)]
    fn block(&self, block: usize) -> &Block {
        &self.words.as_flattened()[block]
    }

    pub fn iter(&self) -> impl Iterator<Item = Point> {
        (0..self.len).map(|index| self.get(index))
    }

    /// The number of points, with the spare lanes.
    pub fn capacity(&self) -> usize {
        self.words.len() * WORD
    }

    /// Makes `mask` the set of all the points.
    pub fn all(&self, mask: &mut Mask) {
        mask.clear();
        mask.resize(self.len / WORD, u64::MAX);
        mask.extend((!self.len.is_multiple_of(WORD)).then_some((1 << (self.len % WORD)) - 1));
    }

    /// Makes `mask` the points that are below `plane`. It must already be right for those before `first`.
    pub fn below(&self, plane: &Plane, first: usize, mask: &mut Mask) {
        mask.resize(self.words.len(), 0);
        let spread = Plane { normal: plane.normal.abs(), offset: 0.0 };
        dispatch!(simd::level(), simd => {
            let eights = mask.chunks_mut(LANES).zip(self.words.chunks(LANES)).zip(&self.boxes);
            for ((mask, words), [centres, halves]) in eights.skip(first / WORD / LANES) {
                let (height, reach) = (plane.heights(simd, centres), spread.heights(simd, halves));
                let under = height.simd_lt(0.0).to_bitmask();
                for (lane, word) in mask.iter_mut().enumerate() {
                    *word = (under >> lane & 1).wrapping_neg();
                }
                for lane in ones(height.abs().simd_lt(reach).to_bitmask() & ((1 << mask.len()) - 1)) {
                    let mut word = 0;
                    for (index, block) in words[lane].iter().enumerate() {
                        word |= plane.heights(simd, block).simd_lt(0.0).to_bitmask() << (LANES * index);
                    }
                    mask[lane] = word;
                }
            }
        });
    }

    /// Takes out of `mask` the points that are below all the `planes`.
    pub fn remove_within(&self, planes: &[Plane], mask: &mut [u64]) {
        dispatch!(simd::level(), simd => {
            for (word, blocks) in mask.iter_mut().zip(&self.words) {
                for (index, _) in blocks_of(&[*word]) {
                    let mut most = f32x8::splat(simd, f32::MIN);
                    for plane in planes {
                        most = most.max(plane.heights(simd, &blocks[index]));
                    }
                    *word &= !(most.simd_lt(0.0).to_bitmask() << (LANES * index));
                }
            }
        });
    }

    /// Adds to `found` those of the points `among` that are above `plane`.
    pub fn above(&self, plane: &Plane, among: &[u64], found: &mut Vec<usize>) {
        dispatch!(simd::level(), simd => {
            for (index, bits) in blocks_of(among) {
                let above = plane.heights(simd, self.block(index)).simd_gt(0.0).to_bitmask();
                found.extend(ones(above & bits).map(|lane| LANES * index + lane));
            }
        });
    }

    /// Adds to `found` each of the points `among`, with the plane that it is highest over and that height.
    pub fn highest(&self, planes: &[Plane], among: &[u64], found: &mut Vec<Press>) {
        dispatch!(simd::level(), simd => {
            for (index, bits) in blocks_of(among) {
                let mut best = Leaders::new(simd);
                for plane in planes {
                    best.offer(plane.heights(simd, self.block(index)));
                }
                let (tops, heights) = (best.which.to_int::<i32x8<_>>().to_array(), best.most.to_array());
                found.extend(ones(bits).map(|lane| Press { point: LANES * index + lane, side: tops[lane] as usize, height: heights[lane] }));
            }
        });
    }

    /// Adds to `found` each of the points `among`, with the one of the `cells` that would have to move least
    /// to hold it. A cell is its planes, and a weight for each point.
    pub fn cheapest(&self, cells: &[(&[Plane], &[f32])], among: &[u64], found: &mut Vec<(usize, usize)>) {
        dispatch!(simd::level(), simd => {
            for (index, bits) in blocks_of(among) {
                let (block, mut best) = (self.block(index), Leaders::new(simd));
                for (planes, weights) in cells {
                    let mut cost = f32x8::splat(simd, 0.0);
                    for plane in *planes {
                        let over = (plane.heights(simd, block) + lanes(simd, block, 3)).max(0.0);
                        cost += over * over;
                    }
                    best.offer(-cost * f32x8::from_slice(simd, &weights[LANES * index..][..LANES]));
                }
                let chosen = best.which.to_int::<i32x8<_>>().to_array();
                found.extend(ones(bits).map(|lane| (LANES * index + lane, chosen[lane] as usize)));
            }
        });
    }
}

/// The largest value that each lane was offered, and which offer that was.
struct Leaders<S: Simd> {
    most: f32x8<S>,
    which: f32x8<S>,
    next: f32x8<S>,
}

impl<S: Simd> Leaders<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        Self { most: f32x8::splat(simd, f32::MIN), which: zero, next: zero }
    }

    #[inline(always)]
    fn offer(&mut self, values: f32x8<S>) {
        self.which = values.simd_gt(self.most).select(self.next, self.which);
        (self.most, self.next) = (self.most.max(values), self.next + 1.0);
    }
}

#[inline(always)]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

/// The blocks that have points in `mask`, each with its bits.
#[inline(always)]
fn blocks_of(mask: &[u64]) -> impl Iterator<Item = (usize, u64)> {
    let (mut next, mut bits) = (0, 0u64);
    std::iter::from_fn(move || {
        while bits == 0 {
            bits = *mask.get(next)?;
            next += 1;
        }
        let shift = bits.trailing_zeros() as usize / LANES * LANES;
        let own = bits >> shift & 0xff;
        bits ^= own << shift;
        Some((((next - 1) * WORD + shift) / LANES, own))
    })
}

pub(super) fn members(mask: &[u64]) -> impl Iterator<Item = usize> {
    mask.iter().enumerate().flat_map(|(word, &bits)| ones(bits).map(move |bit| WORD * word + bit))
}

/// Takes out of `mask` the points that some of the `others` lack.
pub(super) fn intersect<'a>(mask: &mut [u64], others: impl Iterator<Item = &'a Mask>) {
    dispatch!(simd::level(), _simd => {
        for other in others {
            for (own, other) in mask.iter_mut().zip(other) {
                *own &= other;
            }
        }
    });
}

/// Changes each word of `mask` by the same word of `other`.
#[inline]
pub(super) fn combine(mask: &mut [u64], other: &[u64], how: impl Fn(u64, u64) -> u64) {
    mask.iter_mut().zip(other).for_each(|(own, other)| *own = how(*own, *other));
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::geometry::{argmax, random_direction};

    #[test]
    fn each_kernel_agrees_with_one_point_at_a_time() {
        let (rng, mut points) = (&mut fastrand::Rng::with_seed(0), Points::default());
        // The first word lies apart, so that its box alone can decide.
        let mut place = |index| random_direction(rng) * if index < WORD { 0.1 } else { 1.0 };
        (0..150).for_each(|index| points.push(Point { at: place(index).cast(), margin: 0.1 }));
        let planes = [(); 5].map(|()| Plane { normal: random_direction(rng).cast(), offset: 0.3 });
        let height = |plane: usize, index: usize| planes[plane].height(&points.get(index).at);
        let (mut mask, mut near, mut highest) = (Mask::new(), Vec::new(), Vec::new());

        points.below(&planes[0], 0, &mut mask);
        assert!(members(&mask).eq((0..150).filter(|&index| height(0, index) < 0.0)));
        points.above(&planes[1], &mask, &mut near);
        assert!(members(&mask).filter(|&index| height(1, index) > 0.0).eq(near));
        points.all(&mut mask);
        points.highest(&planes, &mask, &mut highest);
        let top = |index| argmax(0..5, |&plane| height(plane, index).into()).unwrap();
        assert!(
            (0..150)
                .map(|point| Press { point, side: top(point), height: height(top(point), point) })
                .eq(highest)
        );
    }
}
