//! Points packed for one question: which lies farthest in a direction?

use fearless_simd::{dispatch, f32x8, prelude::*};

use crate::geometry::Vec3;
use crate::simd::{self, Block, LANES, Wide};

/// The last block of every batch is padded with copies of a point, which change no answer.
#[derive(Clone, Default)]
pub(crate) struct Cloud {
    blocks: Vec<Block>,
}

impl Cloud {
    pub fn new(points: &[Vec3]) -> Self {
        let pack = |chunk: &[Vec3]| {
            let mut block = Block::default();
            (0..LANES)
                .for_each(|lane| simd::set_lane(&mut block, lane, chunk.get(lane).unwrap_or(&chunk[0])));
            block
        };
        Self { blocks: points.chunks(LANES).map(pack).collect() }
    }

    pub fn len(&self) -> usize {
        self.blocks.len() * LANES
    }

    pub fn append(&mut self, other: &Self) {
        self.blocks.extend_from_slice(&other.blocks);
    }

    /// The index and position of the farthest point along `direction`. The cloud must not be empty.
    #[inline]
    pub fn support(&self, direction: &Vec3) -> (usize, Vec3) {
        crate::tick(7);
let (block, lane) = dispatch!(simd::level(), simd => farthest(simd, &self.blocks, direction));
        (block * LANES + lane, Vec3::from_fn(|axis, _| f64::from(self.blocks[block][axis][lane])))
    }
}

#[inline(always)]
fn farthest<S: Simd>(simd: S, blocks: &[Block], direction: &Vec3) -> (usize, usize) {
    let direction = Wide::splat(simd, direction);
    let mut most = f32x8::splat(simd, f32::NEG_INFINITY);
    // Block numbers are counted in floats, which are exact up to 2²⁴.
    let (mut owner, mut index) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
    for block in blocks {
        let reach = Wide::load(simd, block).dot(direction);
        owner = reach.simd_gt(most).select(index, owner);
        most = most.max(reach);
        index += 1.0;
    }
    let lane = simd::lane_of(most, most.reduce_max());
    (owner[lane] as usize, lane)
}
