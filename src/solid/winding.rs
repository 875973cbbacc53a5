//! What is inside an enclosure, by counting the triangles that a line crosses: at one point, or all
//! along a grid of lines.

use std::sync::Arc;

use rayon::prelude::*;

use super::enclosure::Enclosure;
use super::tree::Tree;
use crate::geometry::{EPSILON, Mat3, Vec3, tangents};
use crate::mesh::Surface;
use crate::slice::Body;
use crate::voxel::{Bits, Grid, for_each_crossing};

/// The direction that is quickest to look in.
pub(super) const UP: Vec3 = Vec3::new(0.0, 0.0, 1.0);

/// Triangles whose crossings are counted together. A point is solid if any group winds around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Group(u32);

impl Group {
    /// All the shells that needed no cover.
    pub const CLOSED: Self = Self(u32::MAX - 1);
    /// Triangles that enclose nothing.
    pub const SHEET: Self = Self(u32::MAX);

    /// That of one shell with covers. It is solid only behind its faces, so a dip in open ground stays empty.
    pub(super) fn own(shell: usize) -> Self {
        Self(shell as u32)
    }

    fn of(groups: &[Self], triangle: usize) -> Self {
        groups.get(triangle).copied().unwrap_or(Self::CLOSED)
    }
}

/// How often each group winds around a point.
#[derive(Clone, Default)]
pub(super) struct Counts {
    closed: i32,
    /// Only those that are not zero.
    own: Vec<(Group, i32)>,
}

impl Counts {
    #[inline]
    pub fn add(&mut self, group: Group, sign: i32) {
        match group {
            Group::CLOSED => self.closed += sign,
            Group::SHEET => {}
            _ => match self.own.iter().rposition(|(known, _)| *known == group) {
                Some(at) if self.own[at].1 == -sign => _ = self.own.swap_remove(at),
                Some(at) => self.own[at].1 += sign,
                None => self.own.push((group, sign)),
            },
        }
    }

    #[inline]
    pub fn is_solid(&self) -> bool {
        self.closed != 0 || self.own.iter().any(|(_, count)| *count > 0)
    }

    /// The shells with groups of their own that wind around the point, either way.
    pub fn shells(&self) -> impl Iterator<Item = usize> {
        self.own.iter().map(|(group, _)| group.0 as usize)
    }
}

/// An enclosure with a diagonal of about one, near the origin, in a tree.
pub(crate) struct Winding {
    pub tree: Arc<Tree>,
    groups: Vec<Group>,
    first_cover: usize,
}

impl Winding {
    pub fn new(Enclosure { surface, groups, first_cover, .. }: Enclosure) -> Self {
        Self { tree: Arc::new(Tree::new(surface)), groups, first_cover }
    }

    pub fn of_body(body: &Body) -> Self {
        Self::new(Enclosure::of_parts(Surface::of(&body.solid), Surface::of(&body.sheets)))
    }

    /// The group of one of the tree's triangles.
    #[inline]
    pub fn group(&self, triangle: usize) -> Group {
        if self.groups.is_empty() {
            Group::CLOSED
        } else {
            Group::of(&self.groups, self.tree.source(triangle))
        }
    }

    pub fn is_cover(&self, triangle: usize) -> bool {
        self.tree.source(triangle) >= self.first_cover
    }

    pub fn has_sheets(&self) -> bool {
        self.groups.contains(&Group::SHEET)
    }

    /// For a point on the surface, either answer may come.
    #[inline]
    pub fn holds(&self, point: &Vec3) -> bool {
        let mut counts = Counts::default();
        self.tree.for_each_above(point, UP, |triangle, sign| counts.add(self.group(triangle), sign));
        counts.is_solid()
    }

    /// The stretches of a grid of lines, which `place` turns to those along z at whole x and y.
    pub(super) fn stretches(&self, place: impl Fn(&Vec3) -> Vec3 + Sync) -> Vec<Stretch> {
        stretches(&self.tree.surface, |triangle| self.group(triangle), place)
    }

    /// The voxels whose centres are inside, and whether the surface seems to wind once.
    pub(super) fn on_grid(&self, grid: &Grid) -> (Bits, bool) {
        let (mut solid, stretches) = (grid.no_bits(), self.stretches(|point| grid.scaled(point).yzx()));
        for Stretch { line: [y, z], ends, .. } in stretches.iter().filter(|stretch| stretch.is_solid) {
            let [first, last] = ends.map(|x| grid.index([x as usize + 1, *y as usize, *z as usize]));
            solid[first..last].fill(true);
        }
        (solid, stretches.iter().all(Stretch::is_plain))
    }
}

/// The part of a line between two crossings that follow each other.
pub(super) struct Stretch {
    pub line: [u32; 2],
    pub ends: [f64; 2],
    /// How often all the groups together wind around it.
    pub count: i32,
    pub is_solid: bool,
}

impl Stretch {
    /// Whether a surface that winds once, and has no faces that coincide, could have it.
    pub fn is_plain(&self) -> bool {
        self.count == i32::from(self.is_solid) && self.ends[1] - self.ends[0] > EPSILON
    }
}

pub(super) fn stretches(
    surface: &Surface,
    group: impl Fn(usize) -> Group + Sync,
    place: impl Fn(&Vec3) -> Vec3 + Sync,
) -> Vec<Stretch> {
    let add = |mut found: Vec<_>, triangle: usize| {
        let group = group(triangle);
        if group != Group::SHEET {
            for_each_crossing(&surface.corners(triangle).map(|corner| place(&corner)), |line, z, sign| {
                found.push((line.map(|step| step as u32), z.abs().to_bits(), sign, group))
            });
        }
        found
    };
    const RUN: usize = 2048;
    let count = surface.triangles.len();
    let run = |run: usize| (run * RUN..count.min((run + 1) * RUN)).fold(Vec::new(), add);
    let mut crossings = (0..count.div_ceil(RUN)).into_par_iter().map(run).collect::<Vec<_>>().concat();
    crossings.par_sort_unstable_by_key(|&([x, y], z, sign, group)| {
        (u128::from(y) << 96 | u128::from(x) << 64 | u128::from(z), sign, group)
    });
    let mut stretches = Vec::with_capacity(crossings.len());
    for line in crossings.chunk_by(|a, b| a.0 == b.0) {
        let (mut counts, mut count) = (Counts::default(), 0);
        for pair in line.windows(2) {
            let (line, enter, sign, group) = pair[0];
            counts.add(group, -sign);
            count -= sign;
            let ends = [enter, pair[1].1].map(f64::from_bits);
            stretches.push(Stretch { line, ends, count, is_solid: counts.is_solid() });
        }
    }
    stretches
}

/// A grid of lines through the ball with a diameter of one, at a slant to every likely face.
pub(super) struct SlantedLines {
    turn: Mat3,
    /// The lines across the ball.
    pub count: f64,
}

impl SlantedLines {
    pub fn new(count: usize) -> Self {
        let along = Vec3::new(0.41, 0.57, 0.71).normalize();
        let [u, v] = tangents(&along);
        let turn = Mat3::from_columns(&[u * 0.8 + v * 0.6, v * 0.8 - u * 0.6, along]).transpose();
        Self { turn, count: count as f64 }
    }

    #[inline]
    pub fn place(&self, point: &Vec3) -> Vec3 {
        (self.turn * point).add_scalar(0.6037) * self.count
    }

    pub fn point(&self, [x, y]: [u32; 2], z: f64) -> Vec3 {
        self.turn.tr_mul(&(Vec3::new(x.into(), y.into(), z) / self.count).add_scalar(-0.6037))
    }
}

/// Whether a closed surface, with a diagonal of one around the origin, winds once and outward as far as a grid
/// of lines shows.
pub(crate) fn seems_to_wind_once(surface: &Surface) -> bool {
    let lines = SlantedLines::new((2 * surface.triangles.len().isqrt()).clamp(48, 160));
    stretches(surface, |_| Group::CLOSED, |point| lines.place(point)).iter().all(Stretch::is_plain)
}
