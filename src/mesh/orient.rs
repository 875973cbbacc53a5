//! Winds a welded surface consistently and outward.
//!
//! Closed shells end up facing out of their solid. Open patches keep the side that most of their
//! area had, since nothing better says which side is meant. Two-sided sheets stay two-sided, so
//! that they enclose nothing.

use rustc_hash::FxHashMap;

use super::{Surface, edges::edge_uses, open_edges, shells};
use crate::geometry::{
    Bounds, DisjointSets, EPSILON, Vec3, area_vector, corners, mean, unit, upward_crossing,
};

/// What counts as solid, besides the triangles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Inside {
    /// What they wind around, and what that seals off.
    Filled,
    /// Only what they wind around.
    WithCavities,
    Nothing,
}

pub(crate) struct Oriented {
    pub surface: Surface,
    pub open_edges: Vec<[u32; 2]>,
    /// The triangles of shells that are two-sided sheets.
    pub sheets: Vec<[Vec3; 3]>,
    /// A point just inside each inner shell that was kept.
    pub hollows: Vec<Vec3>,
    pub shells: usize,
}

struct Shell {
    triangles: Vec<[u32; 3]>,
    bounds: Bounds,
    area: f64,
    /// Signed, and taken about the shell's own centre in case it is open.
    volume: f64,
    closed: bool,
}

impl Shell {
    fn new(positions: &[Vec3], triangles: Vec<[u32; 3]>, closed: bool) -> Self {
        let (mut bounds, mut area, mut flux) = (Bounds::EMPTY, 0.0, 0.0);
        let (mut normals, mut weighted) = (Vec3::zeros(), Vec3::zeros());
        for triangle in &triangles {
            let corners = corners(positions, triangle);
            let normal = area_vector(&corners);
            bounds = bounds.union(&Bounds::of(&corners));
            area += normal.norm();
            flux += normal.dot(&corners[0]);
            normals += normal;
            weighted += corners.iter().sum::<Vec3>() * (normal.norm() / 3.0);
        }
        let volume = (flux - normals.dot(&weighted) / area.max(f64::MIN_POSITIVE)) / 3.0;
        Self { triangles, bounds, area, volume, closed }
    }

    fn is_sheet(&self) -> bool {
        self.closed && self.volume.abs() <= 0.1 * EPSILON * self.area
    }

    fn flip(&mut self) {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self.volume = -self.volume;
    }

    fn encloses(&self, inner: &Self, positions: &[Vec3]) -> bool {
        const PROBES: usize = 7;
        let holds = |triangle: &[u32; 3]| {
            let [a, b, c] = corners(positions, triangle);
            let probe = a * 0.31 + b * 0.33 + c * 0.36;
            let crossings = self
                .triangles
                .iter()
                .filter_map(|own| upward_crossing(&corners(positions, own), probe.x, probe.y));
            crossings.filter(|&(z, _)| z > probe.z).map(|(_, sign)| sign).sum::<i32>() != 0
        };
        self.bounds.contains(&inner.bounds)
            && self.volume.abs() > inner.volume.abs()
            && inner.triangles.iter().step_by(inner.triangles.len().div_ceil(PROBES)).all(holds)
    }
}

pub(crate) fn orient(mut surface: Surface, inside: Inside) -> Oriented {
    if inside == Inside::Nothing {
        // The caller's winding says which side is the front.
        return Oriented {
            surface,
            open_edges: Vec::new(),
            sheets: Vec::new(),
            hollows: Vec::new(),
            shells: 0,
        };
    }
    let mut open = open_edges(&surface);
    if has_conflicts(&open) {
        drop_repeats(&mut surface);
        agree_with_neighbours(&mut surface);
        open = open_edges(&surface);
    }
    let mut shells = split_into_shells(&surface, &open);
    let positions = surface.positions;
    if shells.iter().map(|shell| shell.volume).sum::<f64>() < 0.0 {
        shells.iter_mut().for_each(Shell::flip);
        open.iter_mut().for_each(|edge| edge.reverse());
    }
    let mut hollows = Vec::new();
    for index in 0..shells.len() {
        let shell = &shells[index];
        if shell.is_sheet() {
            if inside == Inside::Filled
                && let Some(solid) = one_side_if_closed(&positions, &shell.triangles)
            {
                shells[index] = solid;
            }
        } else if shell.closed && shell.volume < 0.0 {
            if !shells.iter().any(|outer| outer.encloses(shell, &positions)) {
                shells[index].flip();
            } else if inside == Inside::Filled {
                shells[index].triangles.clear();
            } else {
                let wall = corners(&positions, &shell.triangles[0]);
                hollows.push(mean(&wall) - unit(area_vector(&wall)) * (0.1 * shell.volume / shell.area));
            }
        }
    }
    let sheets = shells.iter().filter(|shell| shell.is_sheet()).flat_map(|shell| &shell.triangles);
    let sheets = sheets.map(|triangle| corners(&positions, triangle)).collect();
    shells.retain(|shell| !shell.triangles.is_empty());
    let triangles = shells.iter().flat_map(|shell| &shell.triangles).copied().collect();
    Oriented {
        surface: Surface { positions, triangles },
        open_edges: open,
        sheets,
        hollows,
        shells: shells.len(),
    }
}

/// Two triangles that run an edge the same way leave it open twice. A plain hole never does.
fn has_conflicts(open: &[[u32; 2]]) -> bool {
    open.windows(2).any(|pair| pair[0] == pair[1])
}

/// The triangle rotated to start at its lowest vertex.
fn canonical(&[a, b, c]: &[u32; 3]) -> [u32; 3] {
    [a, b, c].min([b, c, a]).min([c, a, b])
}

/// Drops copies of a triangle that face the same way, unless copies facing back balance them.
fn drop_repeats(surface: &mut Surface) {
    let mut copies = FxHashMap::<[u32; 3], u32>::default();
    for triangle in &surface.triangles {
        *copies.entry(canonical(triangle)).or_default() += 1;
    }
    surface.triangles.retain(|triangle| {
        let [a, b, c] = canonical(triangle);
        let surplus = copies[&[a, b, c]] > copies.get(&[a, c, b]).unwrap_or(&0) + 1;
        copies.entry([a, b, c]).and_modify(|count| *count -= u32::from(surplus));
        !surplus
    });
}

/// Flips the smaller area in each patch of triangles that meet two to an edge.
fn agree_with_neighbours(surface: &mut Surface) {
    // Item 2t stands for triangle t as it is, and 2t + 1 for its mirror.
    let mut sets = DisjointSets::new(2 * surface.triangles.len());
    for uses in edge_uses(surface).chunk_by(|a, b| a.ends == b.ends) {
        if let [a, b] = uses {
            let (first, second) = (2 * a.triangle, 2 * b.triangle + u32::from(a.rising == b.rising));
            // A Möbius band cannot agree everywhere; one seam stays.
            if sets.root(first) != sets.root(second ^ 1) {
                sets.join(first, second);
                sets.join(first ^ 1, second ^ 1);
            }
        }
    }
    let (labels, count) = sets.into_labels();
    let mut areas = vec![0.0; count];
    for (corners, label) in surface.iter().zip(labels.iter().step_by(2)) {
        areas[*label as usize] += area_vector(&corners).norm();
    }
    for (triangle, pair) in surface.triangles.iter_mut().zip(labels.chunks(2)) {
        if (areas[pair[0] as usize], pair[1]) < (areas[pair[1] as usize], pair[0]) {
            triangle.swap(1, 2);
        }
    }
}

fn split_into_shells(surface: &Surface, open: &[[u32; 2]]) -> Vec<Shell> {
    let (labels, count) = shells(surface);
    let mut groups = vec![(Vec::new(), true); count];
    for triangle in &surface.triangles {
        groups[labels[triangle[0] as usize] as usize].0.push(*triangle);
    }
    for edge in open {
        groups[labels[edge[0] as usize] as usize].1 = false;
    }
    groups.into_iter().map(|(triangles, closed)| Shell::new(&surface.positions, triangles, closed)).collect()
}

/// The outer side of a two-sided sheet that closes on itself, and so seals off what it surrounds.
fn one_side_if_closed(positions: &[Vec3], triangles: &[[u32; 3]]) -> Option<Shell> {
    let mut triangles: Vec<_> = triangles.iter().map(canonical).filter(|[_, b, c]| b < c).collect();
    let vertices = super::surface::compact(&mut triangles, positions.len());
    let mut side =
        Surface { positions: vertices.iter().map(|&vertex| positions[vertex as usize]).collect(), triangles };
    agree_with_neighbours(&mut side);
    if !open_edges(&side).is_empty() {
        return None;
    }
    let triangles =
        side.triangles.iter().map(|triangle| triangle.map(|vertex| vertices[vertex as usize])).collect();
    let mut shell = Shell::new(positions, triangles, true);
    if shell.volume < 0.0 {
        shell.flip();
    }
    (!shell.is_sheet()).then_some(shell)
}
