//! The parts of a mesh that would fall apart, and what each weighs.
//!
//! Shells that touch, cross or hold one another are one island.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{COARSEST_SPACING, SHEET_THICKNESS, Solid, tree::Tree};
use crate::geometry::{
    Bounds, DisjointSets, EPSILON, Frame, Moments, Vec3, area_vector, unit, upward_crossing,
};
use crate::mesh::{Cavities, Surface, open_edges, shells};
use crate::slice::position_key;
use crate::{MassProperties, Mesh};

struct Shell {
    /// Indices of the mesh's triangles.
    triangles: Vec<u32>,
    bounds: Bounds,
    moments: Moments,
    closed: bool,
    tree: OnceLock<Tree>,
    footprint: OnceLock<Vec<u64>>,
}

pub(crate) struct Shells {
    frame: Frame,
    shells: Vec<Shell>,
    /// The shells of each island.
    islands: Vec<Vec<usize>>,
    /// For each shell, whether it shares volume with another that is not its cavity.
    overlaps: Vec<bool>,
}

impl Shells {
    pub fn of(mesh: &Mesh) -> Self {
        let frame = Frame::around(&mesh.bounds());
        let mut first_at = FxHashMap::with_capacity_and_hasher(mesh.positions().len(), Default::default());
        let twins: Vec<u32> = (0..)
            .zip(mesh.positions())
            .map(|(vertex, position)| *first_at.entry(position_key(position)).or_insert(vertex))
            .collect();
        let triangles =
            mesh.triangles().iter().map(|triangle| triangle.map(|vertex| twins[vertex as usize])).collect();
        let surface =
            Surface::gather(triangles, twins.len(), |vertex| frame.local(&mesh.position(vertex as u32)));

        let (labels, count) = shells(&surface);
        let empty = |_| Shell {
            triangles: Vec::new(),
            bounds: Bounds::EMPTY,
            moments: Moments::default(),
            closed: true,
            tree: OnceLock::new(),
            footprint: OnceLock::new(),
        };
        let mut shells: Vec<Shell> = (0..count).map(empty).collect();
        for (index, (triangle, corners)) in (0..).zip(surface.triangles.iter().zip(surface.iter())) {
            let shell = &mut shells[labels[triangle[0] as usize] as usize];
            shell.triangles.push(index);
            shell.moments.add_cone(corners);
        }
        surface.positions.iter().zip(&labels).for_each(|(point, &label)| {
            shells[label as usize].bounds = shells[label as usize].bounds.with(point)
        });
        open_edges(&surface)
            .iter()
            .filter(|[from, to]| from != to)
            .for_each(|[from, _]| shells[labels[*from as usize] as usize].closed = false);

        let (mut sets, mut overlaps) = (DisjointSets::new(count), vec![false; count]);
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by(|&a, &b| shells[a].bounds.min.x.total_cmp(&shells[b].bounds.min.x));
        for (at, &a) in order.iter().enumerate() {
            for &b in order[at + 1..]
                .iter()
                .take_while(|&&b| shells[b].bounds.min.x <= shells[a].bounds.max.x + TOUCH)
            {
                let (one, other) = (&shells[a], &shells[b]);
                if one.bounds.gap(&other.bounds) > TOUCH
                    || (overlaps[a] && sets.root(a as u32) == sets.root(b as u32))
                {
                    continue;
                }
                let mut rows = one.footprint(&surface).iter().zip(other.footprint(&surface));
                let touch = rows.any(|(ours, theirs)| ours & theirs != 0)
                    && (one.touches(other, &surface) || other.touches(one, &surface));
                if touch || one.holds(other, &surface) || other.holds(one, &surface) {
                    sets.join(a as u32, b as u32);
                    overlaps[a] |= touch || one.moments.mass * other.moments.mass > 0.0;
                }
            }
        }
        let (labels, count) = sets.into_labels();
        let mut islands = vec![Vec::new(); count];
        labels.iter().enumerate().for_each(|(shell, &island)| islands[island as usize].push(shell));
        Self { frame, shells, islands, overlaps }
    }

    /// Each island of `mesh`, which these are the shells of, with its mass.
    pub fn islands(&self, mesh: Mesh) -> Vec<(Mesh, MassProperties)> {
        if self.islands.len() == 1 {
            return vec![self.whole(mesh)];
        }
        let island = |shells: &Vec<usize>| {
            let triangles = shells.iter().flat_map(|&shell| &self.shells[shell].triangles);
            self.weighed(
                mesh.rebuilt(
                    triangles.map(|&triangle| (mesh.triangles()[triangle as usize], triangle)).collect(),
                    &[],
                ),
                shells,
            )
        };
        self.islands.iter().map(island).collect()
    }

    pub fn whole(&self, mesh: Mesh) -> (Mesh, MassProperties) {
        self.weighed(mesh, &(0..self.shells.len()).collect::<Vec<_>>())
    }

    fn weighed(&self, mesh: Mesh, shells: &[usize]) -> (Mesh, MassProperties) {
        let moments =
            shells.iter().fold(Moments::default(), |sum, &shell| sum.plus(self.shells[shell].moments));
        let plain = shells.iter().all(|&shell| self.shells[shell].closed && !self.overlaps[shell]);
        let mass = if (plain && moments.mass > EPSILON * EPSILON) || !mesh.has_a_triangle() {
            moments.in_world(&self.frame)
        } else {
            let (solid, frame) =
                Solid::of(&mesh, &mesh.bounds(), Cavities::Keep, 2.0 * COARSEST_SPACING, 0.0);
            solid.moments(SHEET_THICKNESS).in_world(&frame)
        };
        (mesh, mass)
    }
}

/// Shells this close touch.
const TOUCH: f64 = 4.0 * EPSILON;

/// Cells along each axis of the lattice that sorts out most pairs of shells before any tree is built.
const CELLS: usize = 64;

/// The lattice's rows that a triangle's box meets, each with the cells in it as bits.
fn cells_of(corners: &[Vec3; 3]) -> impl Iterator<Item = (usize, u64)> + use<> {
    let bounds = Bounds::of(corners).grown(TOUCH);
    let cell = |point: Vec3| {
        point.map(|along| (((along + 0.5) * CELLS as f64) as i32).clamp(0, CELLS as i32 - 1) as usize)
    };
    let (low, high) = (cell(bounds.min), cell(bounds.max));
    let bits = (u64::MAX << low.x) & (u64::MAX >> (CELLS - 1 - high.x));
    (low.z..high.z + 1).flat_map(move |z| (low.y..high.y + 1).map(move |y| (y + CELLS * z, bits)))
}

impl Shell {
    fn footprint(&self, surface: &Surface) -> &[u64] {
        self.footprint.get_or_init(|| {
            let mut rows = vec![0; CELLS * CELLS];
            let cells =
                self.triangles.iter().flat_map(|&triangle| cells_of(&surface.corners(triangle as usize)));
            cells.for_each(|(row, bits)| rows[row] |= bits);
            rows
        })
    }

    fn tree(&self, surface: &Surface) -> &Tree {
        self.tree.get_or_init(|| {
            let triangles =
                self.triangles.iter().map(|&triangle| surface.triangles[triangle as usize]).collect();
            Tree::new(Surface::gather(triangles, surface.positions.len(), |vertex| surface.positions[vertex]))
        })
    }

    /// Whether one of this shell's corners or edges meets `other`.
    fn touches(&self, other: &Self, surface: &Surface) -> bool {
        let near = self.triangles.iter().map(|&triangle| surface.corners(triangle as usize));
        let footprint = other.footprint(surface);
        near.filter(|corners| cells_of(corners).any(|(row, bits)| footprint[row] & bits != 0)).any(
            |corners @ [a, b, c]| {
                // Lifted a little, the edges of a face that rests on another pass through its sides.
                let (tree, lift) = (other.tree(surface), unit(area_vector(&corners)) * TOUCH);
                let meets = |(from, to): (Vec3, Vec3)| {
                    tree.nearest(&from, None).distance <= TOUCH || tree.blocks(&(from + lift), &(to + lift))
                };
                [(a, b), (b, c), (c, a)].into_iter().any(meets)
            },
        )
    }

    fn holds(&self, other: &Self, surface: &Surface) -> bool {
        let probe = surface.corners(other.triangles[0] as usize)[0];
        let crossing =
            |&triangle: &u32| upward_crossing(&surface.corners(triangle as usize), probe.x, probe.y);
        let above = self.triangles.iter().filter_map(crossing).filter(|&(z, _)| z > probe.z);
        self.bounds.contains(&other.bounds) && above.map(|(_, sign)| sign).sum::<i32>() != 0
    }
}
