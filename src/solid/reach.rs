//! Where a ball can get to from outside, and how far a point stands in its way. See Andrews, "Navigation-
//! Driven Approximate Convex Decomposition" (2024).
//!
//! The places that the ball's centre can get to are found on a grid of their own. Their border is sampled,
//! so the figures are close, not proved.

use rayon::prelude::*;

use super::Solid;
use super::flood::{Sites, distances, flood, no_sites, set_site, site};
use crate::geometry::{Vec3, argmax, nearest_above, unit};
use crate::voxel::{Bits, Grid, VoxelSet};

/// A larger ball counts as this large, which forgives nearly as much.
const LARGEST: f64 = 0.5;
/// Half a voxel's diagonal.
const CORNER: f64 = 0.87;
/// Walls that a ball is moved clear of. Three hold it in a corner.
const PUSHES: usize = 4;

pub(crate) struct Reach {
    radius: f64,
    grid: Grid,
    /// The voxels that the ball's centre can get to.
    open: Bits,
    /// For the others, the nearest place of that centre.
    centres: Sites,
    /// How far those are known.
    range: f64,
    /// How much nearer than a sampled place a true one may be.
    doubt: f64,
}

impl Reach {
    pub fn new(solid: &Solid, radius: f64) -> Self {
        let radius = radius.min(LARGEST);
        let spacing = (0.2 * radius).clamp(0.008, 0.03);
        let grid = Grid::around(&solid.bounds.grown(radius + spacing), spacing);
        let mut walls = no_sites(&grid);
        for point in solid.voxels.surface.iter_ones().map(|index| solid.field.site(index)) {
            set_site(&mut walls, grid.index(grid.locate(&point)), &point);
        }
        flood(&grid, &mut walls, radius + 3.0 * spacing);
        let clearances = distances(&grid, &walls);

        // Voxels that are much coarser than the solid's lose the tips of its features.
        let is_coarse = spacing > 1.3 * solid.voxels.grid.spacing;
        let nearest_wall = |point: &Vec3| {
            if is_coarse { solid.tree.project(point) } else { nearest_site(&grid, &walls, point) }
        };
        let is_border =
            |&index: &usize| (radius - CORNER * spacing..radius).contains(&clearances[index].into());
        let place = |index: usize| {
            Some((index, place_ball(&grid, nearest_wall, grid.centre(grid.voxel(index)), radius)?))
        };
        let border: Vec<(usize, Vec3)> =
            (0..grid.len()).into_par_iter().with_min_len(4096).filter(is_border).filter_map(place).collect();
        let mut roomy: Bits = clearances.iter().map(|&clearance| f64::from(clearance) >= radius).collect();
        border.iter().for_each(|&(index, _)| roomy.set(index, true));

        let mut open = grid.no_bits();
        for outside in VoxelSet::from_bits(&grid, &roomy).islands().iter().take(1) {
            outside.ranges(&grid).for_each(|range| open[range].fill(true));
        }
        let mut centres = no_sites(&grid);
        border
            .iter()
            .filter(|(index, _)| open[*index])
            .for_each(|(index, at)| set_site(&mut centres, *index, at));
        let range = flood(&grid, &mut centres, radius + 3.0 * spacing);
        Self {
            radius,
            grid,
            open,
            centres,
            range,
            doubt: (0.5 * spacing * spacing / radius).min(0.25 * spacing),
        }
    }

    /// The point near `point` on the surface of all that the ball sweeps, and the way into that space.
    pub fn surface_near(&self, point: &Vec3) -> Option<(Vec3, Vec3)> {
        let centre = nearest_site(&self.grid, &self.centres, point);
        let normal = Some(centre - point).filter(|way| way.norm() < self.range).map(unit)?;
        Some((centre - normal * (self.radius + self.doubt), normal))
    }

    /// How far `point` is inside the ball at its deepest; negative where the ball stays clear of it. It is
    /// infinite where the centre can go, as only the solid is any measure there.
    #[inline]
    pub fn depth(&self, point: &Vec3) -> f64 {
        if self.open[self.grid.index(self.grid.locate(point))] {
            return f64::INFINITY;
        }
        self.radius + self.doubt
            - (nearest_site(&self.grid, &self.centres, point) - point).norm().min(self.range)
    }
}

/// The nearest place for the ball's centre, if there is one in the voxel around `start`.
fn place_ball(grid: &Grid, nearest_wall: impl Fn(&Vec3) -> Vec3, start: Vec3, radius: f64) -> Option<Vec3> {
    let slack = 0.05 * grid.spacing;
    let (mut centre, mut floors) = (start, Vec::with_capacity(PUSHES));
    for _ in 0..PUSHES {
        let wall = nearest_wall(&centre);
        if (centre - wall).norm() >= radius - slack {
            break;
        }
        let away = unit(centre - wall);
        floors.push((away, away.dot(&wall) + radius));
        centre = nearest_above(&floors, start);
        let is_clear = floors.iter().all(|(away, height)| away.dot(&centre) >= height - slack);
        if !is_clear || (centre - start).norm() > 1.5 * CORNER * grid.spacing {
            return None;
        }
    }
    Some(centre)
}

/// The best of the sites of the eight voxels around `point`.
#[inline]
fn nearest_site(grid: &Grid, sites: &Sites, point: &Vec3) -> Vec3 {
    let lowest = grid.locate(&point.add_scalar(-0.5 * grid.spacing));
    let first = grid.index([0, 1, 2].map(|axis| lowest[axis].min(grid.size[axis] - 2)));
    let around =
        (0..8).map(|corner| site(sites, first + grid.index([corner & 1, corner >> 1 & 1, corner >> 2])));
    argmax(around, |site| -(site - point).norm_squared()).unwrap_or(*point)
}
