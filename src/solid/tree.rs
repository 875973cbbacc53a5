//! A bounding volume tree over triangles, eight wide, for distances and crossings.

use std::sync::OnceLock;

use fearless_simd::{dispatch, f32x8, prelude::*};
use nalgebra::Vector4;
use rayon::prelude::*;

use crate::geometry::{Bounds, EPSILON, HalfSpace, Vec3, segment_crosses, to_triangle, upward_crossing};
use crate::mesh::Surface;
use crate::simd::{self, Block, LANES, Wide};

/// Eight triangles, as a corner and two edges from it.
#[derive(Clone, Default)]
struct Leaf {
    origin: Block,
    edges: [Block; 2],
    /// Dot products with these give the barycentric coordinates along the edges.
    duals: [Block; 2],
    /// One over the squared length of the two edges, and of the third.
    inverses: Block,
}

#[derive(Clone)]
struct Node {
    min: Block,
    max: Block,
}

/// Node `i` of a level holds nodes `8i..8i + 8` of the level before, or those leaves.
pub(crate) struct Tree {
    /// The triangles, in the order of the leaves.
    pub surface: Surface,
    /// Where each was in the surface that was given.
    sources: Vec<u32>,
    /// Each is packed when it is first needed. Most of a dense mesh's never are.
    leaves: Vec<OnceLock<Box<Leaf>>>,
    levels: Vec<Vec<Node>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Nearest {
    pub triangle: usize,
    pub distance: f64,
}

/// Spare lanes hold a box turned inside out at this distance. Its square overflows, so no search enters.
const NOWHERE: f32 = 1e30;
/// Deep enough for the largest mesh: seven siblings wait on each of nine levels.
const STACK: usize = 72;
const WORTH_A_THREAD: usize = 2048;

impl Tree {
    pub fn new(mut surface: Surface) -> Self {
        let centre = |triangle: usize| {
            let bounds = Bounds::of(&surface.corners(triangle));
            // The fourth coordinate parts long triangles that cross, whose common box would be huge.
            let stretch = bounds.size().dot(&Vec3::new(1.0, -1.0, 0.5));
            (bounds.centre().push(stretch).cast::<f32>().into(), triangle as u32)
        };
        let mut items: Vec<([f32; 4], u32)> =
            (0..surface.triangles.len()).into_par_iter().with_min_len(WORTH_A_THREAD).map(centre).collect();
        sort_spatially(&mut items);
        let sources: Vec<u32> = items.iter().map(|(_, source)| *source).collect();
        drop(items);
        let sorted =
            sources.par_iter().with_min_len(WORTH_A_THREAD).map(|&at| surface.triangles[at as usize]);
        surface.triangles = sorted.collect();

        let around = |triangles: &[[u32; 3]]| {
            Bounds::of(triangles.as_flattened().iter().map(|&vertex| &surface.positions[vertex as usize]))
        };
        let mut boxes: Vec<_> = surface.triangles.par_chunks(LANES).with_min_len(512).map(around).collect();
        let leaves = vec![OnceLock::new(); boxes.len()];
        let mut levels = Vec::new();
        if boxes.is_empty() {
            levels.push(vec![Node::new(&[])]);
        }
        while levels.is_empty() || boxes.len() > 1 {
            levels.push(boxes.chunks(LANES).map(Node::new).collect());
            boxes = boxes.chunks(LANES).map(|group| Bounds::of_boxes(group.iter().copied())).collect();
        }
        Self { surface, sources, leaves, levels }
    }

    #[inline(always)]
    fn leaf(&self, leaf: usize) -> &Leaf {
        let corners = |lane: usize| self.surface.corners((leaf * LANES + lane).min(self.sources.len() - 1));
        self.leaves[leaf].get_or_init(|| Box::new(Leaf::new(std::array::from_fn(corners))))
    }

    /// Where a triangle was in the surface that was given.
    #[inline]
    pub fn source(&self, triangle: usize) -> usize {
        self.sources[triangle] as usize
    }

    /// The nearest triangle. A `hint` near the answer speeds the search.
    pub fn nearest(&self, point: &Vec3, hint: Option<usize>) -> Nearest {
        dispatch!(simd::level(), simd => self.search(simd, point, hint, None, f32::MAX))
    }

    /// The distance to the nearest triangle that reaches above `plane`, or `most` if that is less.
    pub fn distance_above(&self, point: &Vec3, plane: &HalfSpace, most: f64) -> f64 {
        dispatch!(simd::level(), simd => self.search(simd, point, None, Some(plane), (most * most) as f32))
            .distance
    }

    /// The nearest point of the triangles.
    pub fn project(&self, point: &Vec3) -> Vec3 {
        point + to_triangle(point, &self.surface.corners(self.nearest(point, None).triangle))
    }

    #[inline(always)]
    fn search<S: Simd>(
        &self,
        simd: S,
        point: &Vec3,
        hint: Option<usize>,
        floor: Option<&HalfSpace>,
        mut least: f32,
    ) -> Nearest {
        let (point, mut triangle, never) = (Wide::splat(simd, point), 0, f32x8::splat(simd, f32::MAX));
        let mut stack = [(0f32, 0u32, 0u32); STACK];
        stack[0] = (0.0, self.levels.len() as u32, 0);
        stack[1] = (0.0, 0, (hint.unwrap_or(0) / LANES) as u32);
        let mut depth = 1 + usize::from(hint.is_some());
        while depth > 0 {
            depth -= 1;
            let (bound, height, index) = stack[depth];
            if bound >= least {
                continue;
            }
            if height == 0 {
                let triangles = self.leaf(index as usize).load(simd);
                let mut distances = triangles.distance_squared(point);
                if let Some(floor) = floor {
                    distances =
                        triangles.lowest(simd, &floor.flipped()).simd_lt(0.0).select(distances, never);
                }
                let smallest = distances.reduce_min();
                if smallest < least {
                    (least, triangle) =
                        (smallest, index as usize * LANES + simd::lane_of(distances, smallest));
                }
                continue;
            }
            let node = &self.levels[height as usize - 1][index as usize];
            let mut bounds = node.distance_squared(simd, point);
            if let Some(floor) = floor {
                bounds = node.lowest(simd, &floor.flipped()).simd_lt(0.0).select(bounds, never);
            }
            let mut open = bounds.simd_lt(least).to_bitmask();
            if open == 0 {
                continue;
            }
            let closest = simd::lane_of(bounds, bounds.reduce_min());
            let bounds = bounds.to_array();
            open &= !(1 << closest);
            loop {
                // The closest child goes on last, so that it is searched first.
                let lane = if open == 0 { closest } else { open.trailing_zeros() as usize % LANES };
                stack[depth] = (bounds[lane], height - 1, index * LANES as u32 + lane as u32);
                depth += 1;
                if open == 0 {
                    break;
                }
                open &= open - 1;
            }
        }
        Nearest { triangle, distance: f64::from(least.sqrt()) }
    }

    /// The squared distances from eight points to one triangle.
    #[inline(always)]
    pub fn distances_squared<S: Simd>(&self, simd: S, triangle: usize, points: Wide<S>) -> f32x8<S> {
        self.leaf(triangle / LANES).spread(simd, triangle % LANES).distance_squared(points)
    }

    /// The first triangle whose box meets `bounds` that passes `test`.
    pub fn find(&self, bounds: &Bounds, mut test: impl FnMut(usize) -> bool) -> Option<usize> {
        self.find_within(&[], bounds, &mut test)
    }

    /// The first triangle that passes `test`, among those that no one of the half-spaces excludes.
    pub fn find_within(
        &self,
        halves: &[HalfSpace],
        bounds: &Bounds,
        test: &mut dyn FnMut(usize) -> bool,
    ) -> Option<usize> {
        dispatch!(simd::level(), simd => self.cull(simd, halves, bounds, test))
    }

    #[inline(always)]
    fn cull<S: Simd>(
        &self,
        simd: S,
        halves: &[HalfSpace],
        bounds: &Bounds,
        test: &mut dyn FnMut(usize) -> bool,
    ) -> Option<usize> {
        let (low, high) = (Wide::splat(simd, &bounds.min).0, Wide::splat(simd, &bounds.max).0);
        let (mut stack, mut depth) = ([(self.levels.len() as u32, 0u32); STACK], 1);
        while depth > 0 {
            depth -= 1;
            let (height, index) = (stack[depth].0 as usize, stack[depth].1 as usize);
            // How far each child stands outside the half-space that excludes it most.
            let mut outside = f32x8::splat(simd, f32::MIN);
            if height == 0 {
                let triangles @ Triangles { origin, edges, .. } = self.leaf(index).load(simd);
                for axis in 0..3 {
                    let (start, first, second) = (origin.0[axis], edges[0].0[axis], edges[1].0[axis]);
                    let below = low[axis] - (start + first.max(second).max(0.0));
                    let above = start + first.min(second).min(0.0) - high[axis];
                    let rounding = (start.abs() + first.abs() + second.abs()) * (2.0 * f32::EPSILON);
                    outside = outside.max(below.max(above) - rounding);
                }
                for half in halves {
                    outside = outside.max(triangles.lowest(simd, half));
                }
            } else {
                let node = &self.levels[height - 1][index];
                let (min, max) = (Wide::load(simd, &node.min).0, Wide::load(simd, &node.max).0);
                for axis in 0..3 {
                    outside = outside.max((min[axis] - high[axis]).max(low[axis] - max[axis]));
                }
                for half in halves {
                    outside = outside.max(node.lowest(simd, half));
                }
            }
            let mut open = outside.simd_le(0.2 * EPSILON as f32).to_bitmask();
            while open != 0 {
                let child = index * LANES + open.trailing_zeros() as usize;
                open &= open - 1;
                if height > 0 {
                    stack[depth] = (height as u32 - 1, child as u32);
                    depth += 1;
                } else if child < self.surface.triangles.len() && test(child) {
                    return Some(child);
                }
            }
        }
        None
    }

    /// Whether some triangle passes `test`, among those all of whose enclosing boxes pass `enter`.
    #[cfg(feature = "robots")]
    pub fn any(&self, enter: impl Fn(&Bounds) -> bool, test: impl Fn(usize) -> bool) -> bool {
        let mut waiting = vec![(self.levels.len(), 0)];
        while let Some((height, index)) = waiting.pop() {
            let children = (0..LANES).map(|lane| index * LANES + lane);
            if height > 0 {
                let Node { min, max } = &self.levels[height - 1][index];
                let is_open = |child: &usize| {
                    let [min, max] =
                        [min, max].map(|block| Vec3::from_fn(|axis, _| block[axis][child % LANES].into()));
                    min.x <= max.x && enter(&Bounds { min, max })
                };
                waiting.extend(children.filter(is_open).map(|child| (height - 1, child)));
            } else if children.filter(|&child| child < self.sources.len()).any(&test) {
                return true;
            }
        }
        false
    }

    /// Reports each triangle that the ray from `point` along `way` crosses, with 1 if the ray leaves through its
    /// front and else -1. The z of `way` must be one. A ray through a shared edge crosses one triangle there.
    #[inline]
    pub fn for_each_above(&self, point: &Vec3, way: Vec3, mut report: impl FnMut(usize, i32)) {
        const PAST_ALL: f64 = 1e6;
        let sides = [Vec3::new(1.0, 0.0, -way.x), Vec3::new(0.0, 1.0, -way.y)]
            .map(|normal| HalfSpace::through(point, normal).both_sides());
        let halves = if way.x == 0.0 && way.y == 0.0 { &[] } else { sides.as_flattened() };
        self.find_within(halves, &Bounds::of([point, &(point + way * PAST_ALL)]), &mut |triangle| {
            let upright = self.surface.corners(triangle).map(|corner| {
                let offset = corner - point;
                Vec3::new(offset.x - way.x * offset.z, offset.y - way.y * offset.z, offset.z)
            });
            if let Some((_, sign)) = upward_crossing(&upright, 0.0, 0.0).filter(|(z, _)| *z > 0.0) {
                report(triangle, sign);
            }
            false
        });
    }

    /// How many triangles coincide at a point of the surface.
    pub fn layers_at(&self, point: &Vec3) -> f64 {
        let mut count = 0u32;
        self.find(&Bounds::of([point]).grown(EPSILON), |triangle| {
            count += u32::from(to_triangle(point, &self.surface.corners(triangle)).norm() <= EPSILON);
            false
        });
        count.max(1).into()
    }

    pub fn blocks(&self, from: &Vec3, to: &Vec3) -> bool {
        self.find(&Bounds::of([from, to]), |triangle| {
            segment_crosses(from, to, &self.surface.corners(triangle))
        })
        .is_some()
    }
}

/// Orders items so that every aligned group of a power of two is compact.
fn sort_spatially(items: &mut [([f32; 4], u32)]) {
    if items.len() <= LANES {
        return;
    }
    let sampled = items.iter().step_by(items.len() / 64 + 1).map(|(place, _)| Vector4::from(*place));
    let first = Vector4::from(items[0].0);
    let (low, high) = sampled.fold((first, first), |(low, high), place| (low.inf(&place), high.sup(&place)));
    let axis = (high - low).imax();
    let middle = items.len().next_power_of_two() / 2;
    items.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (low, high) = items.split_at_mut(middle);
    if middle >= WORTH_A_THREAD {
        rayon::join(|| sort_spatially(low), || sort_spatially(high));
    } else {
        sort_spatially(low);
        sort_spatially(high);
    }
}

impl Node {
    fn new(children: &[Bounds]) -> Self {
        let mut node = Self { min: [[NOWHERE; LANES]; 3], max: [[-NOWHERE; LANES]; 3] };
        for (lane, child) in children.iter().enumerate() {
            simd::set_lane(&mut node.min, lane, &child.min);
            simd::set_lane(&mut node.max, lane, &child.max);
        }
        node
    }

    /// The height of each box's lowest corner over `plane`.
    #[inline(always)]
    fn lowest<S: Simd>(&self, simd: S, plane: &HalfSpace) -> f32x8<S> {
        let mut corner = self.min;
        (0..3).filter(|&axis| plane.normal[axis] < 0.0).for_each(|axis| corner[axis] = self.max[axis]);
        Wide::load(simd, &corner).dot(Wide::splat(simd, &plane.normal)) - plane.offset as f32
    }

    #[inline(always)]
    fn distance_squared<S: Simd>(&self, simd: S, point: Wide<S>) -> f32x8<S> {
        let (below, above) =
            (Wide::load(simd, &self.min).minus(point).0, point.minus(Wide::load(simd, &self.max)).0);
        Wide([
            below[0].max(above[0]).max(0.0),
            below[1].max(above[1]).max(0.0),
            below[2].max(above[2]).max(0.0),
        ])
        .norm_squared()
    }
}

impl Leaf {
    fn new(triangles: [[Vec3; 3]; LANES]) -> Self {
        let inverse = |value: f64| if value > 1e-36 { 1.0 / value } else { 0.0 };
        let mut leaf = Self::default();
        for (lane, [a, b, c]) in triangles.iter().enumerate() {
            let (first, second) = (b - a, c - a);
            let normal = first.cross(&second);
            let scale = inverse(normal.norm_squared());
            simd::set_lane(&mut leaf.origin, lane, a);
            simd::set_lane(&mut leaf.edges[0], lane, &first);
            simd::set_lane(&mut leaf.edges[1], lane, &second);
            simd::set_lane(&mut leaf.duals[0], lane, &(second.cross(&normal) * scale));
            simd::set_lane(&mut leaf.duals[1], lane, &(normal.cross(&first) * scale));
            simd::set_lane(
                &mut leaf.inverses,
                lane,
                &[first, second, c - b].map(|edge| inverse(edge.norm_squared())).into(),
            );
        }
        leaf
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> Triangles<S> {
        Triangles {
            origin: Wide::load(simd, &self.origin),
            edges: [Wide::load(simd, &self.edges[0]), Wide::load(simd, &self.edges[1])],
            duals: [Wide::load(simd, &self.duals[0]), Wide::load(simd, &self.duals[1])],
            inverses: Wide::load(simd, &self.inverses).0,
        }
    }

    /// One triangle in every lane.
    #[inline(always)]
    fn spread<S: Simd>(&self, simd: S, lane: usize) -> Triangles<S> {
        Triangles {
            origin: Wide::spread(simd, &self.origin, lane),
            edges: [Wide::spread(simd, &self.edges[0], lane), Wide::spread(simd, &self.edges[1], lane)],
            duals: [Wide::spread(simd, &self.duals[0], lane), Wide::spread(simd, &self.duals[1], lane)],
            inverses: Wide::spread(simd, &self.inverses, lane).0,
        }
    }
}

/// A leaf in registers.
#[derive(Clone, Copy)]
struct Triangles<S: Simd> {
    origin: Wide<S>,
    edges: [Wide<S>; 2],
    duals: [Wide<S>; 2],
    inverses: [f32x8<S>; 3],
}

impl<S: Simd> Triangles<S> {
    /// The height of each one's lowest corner over `plane`.
    #[inline(always)]
    fn lowest(&self, simd: S, plane: &HalfSpace) -> f32x8<S> {
        let (normal, [first, second]) = (Wide::splat(simd, &plane.normal), self.edges);
        self.origin.dot(normal) + first.dot(normal).min(second.dot(normal)).min(0.0) - plane.offset as f32
    }

    /// Every candidate is a point of the triangle, so rounding in a sliver never shortens the distance.
    #[inline(always)]
    fn distance_squared(&self, point: Wide<S>) -> f32x8<S> {
        let (offset, [first, second]) = (point.minus(self.origin), self.edges);
        let u = offset.dot(self.duals[0]).max(0.0).min(1.0);
        let v = offset.dot(self.duals[1]).max(0.0).min(-u + 1.0);
        let face = offset.minus(first.times(u)).minus(second.times(v)).norm_squared();
        face.min(to_edge(offset, first, self.inverses[0]))
            .min(to_edge(offset, second, self.inverses[1]))
            .min(to_edge(offset.minus(first), second.minus(first), self.inverses[2]))
    }
}

#[inline(always)]
fn to_edge<S: Simd>(offset: Wide<S>, edge: Wide<S>, inverse: f32x8<S>) -> f32x8<S> {
    offset.minus(edge.times((offset.dot(edge) * inverse).max(0.0).min(1.0))).norm_squared()
}
