//! Points packed for one question: which lies farthest in a direction?
//!
//! Points that are close in the list are usually close in space, so a large cloud keeps a box
//! around each run of them, and skips the runs that cannot win.

use std::ops::Range;

use fearless_simd::{dispatch, f32x8, prelude::*};

use crate::geometry::{Bounds, Vec3};
use crate::simd::{self, Block, LANES, Wide};

/// Blocks in a run.
const RUN: usize = 6;
/// Up to this many blocks, a plain scan is faster than the boxes.
const FEW_BLOCKS: usize = 48;

/// The last block of every batch is padded with copies of a point, which change no answer.
#[derive(Clone, Default)]
pub(crate) struct Cloud {
    blocks: Vec<Block>,
    runs: Vec<Range<u32>>,
    /// The centres and half sizes of the runs' boxes. Spare lanes repeat the first.
    boxes: Vec<[Block; 2]>,
}

impl Cloud {
    pub fn new(points: &[Vec3]) -> Self {
        let pack = |chunk: &[Vec3]| {
            let mut block = Block::default();
            (0..LANES)
                .for_each(|lane| simd::set_lane(&mut block, lane, chunk.get(lane).unwrap_or(&chunk[0])));
            block
        };
        let mut cloud = Self { blocks: points.chunks(LANES).map(pack).collect(), ..Self::default() };
        for (start, run) in (0..).step_by(RUN).zip(points.chunks(RUN * LANES)) {
            let bounds = Bounds::of(run);
            let (centre, half) = (bounds.centre().cast::<f32>(), (bounds.size() * 0.5).cast::<f32>());
            cloud.add_run(start..start + run.len().div_ceil(LANES) as u32, [centre.into(), half.into()]);
        }
        cloud
    }

    fn add_run(&mut self, blocks: Range<u32>, bounds: [[f32; 3]; 2]) {
        let (group, lane) = (self.runs.len() / LANES, self.runs.len() % LANES);
        if lane == 0 {
            self.boxes.push(bounds.map(|vector| vector.map(|value| [value; LANES])));
        }
        for (packed, value) in self.boxes[group].as_flattened_mut().iter_mut().zip(bounds.as_flattened()) {
            packed[lane] = *value;
        }
        self.runs.push(blocks);
    }

    pub fn len(&self) -> usize {
        self.blocks.len() * LANES
    }

    /// One point in so many.
    pub fn every(&self, stride: usize) -> impl Iterator<Item = Vec3> {
        let point = |at: usize| Vec3::from_fn(|axis, _| self.blocks[at / LANES][axis][at % LANES].into());
        (0..self.len()).step_by(stride).map(point)
    }

    pub fn bounds(&self) -> Bounds {
        let run = |index: usize| {
            let [centre, half] = &self.boxes[index / LANES];
            let [centre, half] =
                [centre, half].map(|block| Vec3::from_fn(|axis, _| block[axis][index % LANES].into()));
            Bounds { min: centre - half, max: centre + half }
        };
        Bounds::of_boxes((0..self.runs.len()).map(run))
    }

    /// The farthest points towards the faces and corners of a cube.
    pub fn extremes(&self) -> Vec<Vec3> {
        let diagonals =
            [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]].map(Vec3::from);
        let mut found = Vec::with_capacity(14);
        for direction in
            diagonals.into_iter().chain([Vec3::x(), Vec3::y(), Vec3::z()]).flat_map(|axis| [axis, -axis])
        {
            let point = self.support(&direction).1;
            if !found.contains(&point) {
                found.push(point);
            }
        }
        found
    }

    pub fn append(&mut self, other: &Self) {
        let shift = self.blocks.len() as u32;
        self.blocks.extend_from_slice(&other.blocks);
        for (index, run) in other.runs.iter().enumerate() {
            let bounds = other.boxes[index / LANES].map(|block| block.map(|lanes| lanes[index % LANES]));
            self.add_run(run.start + shift..run.end + shift, bounds);
        }
    }

    /// The index and position of the farthest point along `direction`. The cloud must not be empty.
    #[inline]
    pub fn support(&self, direction: &Vec3) -> (usize, Vec3) {
        let (block, lane) = dispatch!(simd::level(), simd => self.farthest(simd, direction));
        let [x, y, z] = &self.blocks[block];
        (block * LANES + lane, Vec3::new(x[lane].into(), y[lane].into(), z[lane].into()))
    }

    #[inline(always)]
    fn farthest<S: Simd>(&self, simd: S, direction: &Vec3) -> (usize, usize) {
        let (spread, direction) = (Wide::splat(simd, &direction.abs()), Wide::splat(simd, direction));
        let mut points = Leaders::new(simd);
        if self.blocks.len() <= FEW_BLOCKS {
            points.scan(simd, &self.blocks, &(0..self.blocks.len() as u32), direction);
            return points.winner();
        }
        let mut boxes = Leaders::new(simd);
        for (group, [centres, halves]) in self.boxes.iter().enumerate() {
            boxes.offer(
                simd,
                Wide::load(simd, centres).dot(direction) + Wide::load(simd, halves).dot(spread) * 0.5,
                group as u32,
            );
        }
        let (group, lane) = boxes.winner();
        points.scan(simd, &self.blocks, &self.runs[group * LANES + lane], direction);
        let mut best = points.most.reduce_max();
        for ([centres, halves], runs) in self.boxes.iter().zip(self.runs.chunks(LANES)) {
            let reach = Wide::load(simd, centres).dot(direction) + Wide::load(simd, halves).dot(spread);
            let mut open = reach.simd_gt(best).to_bitmask() & ((1 << runs.len()) - 1);
            while open != 0 {
                points.scan(simd, &self.blocks, &runs[open.trailing_zeros() as usize], direction);
                open &= open - 1;
                if open == 0 {
                    best = points.most.reduce_max();
                }
            }
        }
        points.winner()
    }
}

/// The largest value seen in each lane, and the block that it came from.
struct Leaders<S: Simd> {
    most: f32x8<S>,
    /// Counted in floats, which are exact up to 2²⁴.
    block: f32x8<S>,
}

impl<S: Simd> Leaders<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { most: f32x8::splat(simd, f32::NEG_INFINITY), block: f32x8::splat(simd, 0.0) }
    }

    #[inline(always)]
    fn offer(&mut self, simd: S, values: f32x8<S>, block: u32) {
        self.block = values.simd_gt(self.most).select(f32x8::splat(simd, block as i32 as f32), self.block);
        self.most = self.most.max(values);
    }

    #[inline(always)]
    fn scan(&mut self, simd: S, blocks: &[Block], run: &Range<u32>, direction: Wide<S>) {
        for (index, block) in run.clone().zip(&blocks[run.start as usize..run.end as usize]) {
            self.offer(simd, Wide::load(simd, block).dot(direction), index);
        }
    }

    #[inline(always)]
    fn winner(&self) -> (usize, usize) {
        let lane = simd::lane_of(self.most, self.most.reduce_max());
        (self.block[lane] as i32 as usize, lane)
    }
}
