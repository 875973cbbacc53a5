//! The solid that a mesh stands for: what is inside it, how far things are from it, and its mass.
//!
//! The solid is the triangles themselves, the space that their shells enclose (`enclosure.rs`),
//! and, unless cavities are kept, the space that those seal off. All lengths are in the working
//! frame, where the mesh's diagonal is one.

mod cavities;
mod clearance;
mod closure;
mod enclosure;
mod field;
mod fit;
mod flood;
mod islands;
mod mass;
mod nearness;
mod offset;
mod peaks;
mod reach;
mod region;
mod tree;
mod union;
mod winding;

pub(crate) use cavities::WIDEST_SEAL;
pub(crate) use clearance::Clearance;
pub(crate) use enclosure::{Enclosure, Inside};
pub(crate) use fit::{NARROW_MISS, Scope};
pub(crate) use nearness::Nearness;
pub(crate) use peaks::Excess;
pub(crate) use reach::Reach;
pub(crate) use region::LocalRegion;
pub(crate) use tree::Tree;
pub(crate) use union::{NEAR, Role, Trimmed};
pub(crate) use winding::{Group, Winding, seems_to_wind_once};

use std::sync::Arc;

use fearless_simd::{dispatch, f32x4, prelude::*};
use rayon::prelude::*;

use self::{cavities::Sealed, field::Field, peaks::Peak};
use crate::geometry::{Bounds, Frame, HalfSpace, Vec3, area_vector, to_triangle, unit};
use crate::mesh::{Mesh, Surface, weld};
use crate::simd;
use crate::slice::Body;
use crate::voxel::{Grid, Voxel, Voxels, rasterise};

/// The thickness given to a sheet, unless the tolerance needs less.
pub(crate) const SHEET_THICKNESS: f64 = 1.5e-3;
/// Coarser voxels would miss cavities.
pub(crate) const COARSEST_SPACING: f64 = 0.02;

/// How finely a solid is resolved.
#[derive(Clone, Copy)]
pub(crate) struct Detail {
    /// The voxels' size.
    pub spacing: f64,
    /// The farthest that distances will be asked about.
    pub range: f64,
    /// A shell that faces its own hollow is a room if it has a wider opening than this.
    pub opening: f64,
}

impl Detail {
    /// Enough to tell what is inside, at the default tolerance.
    pub const COARSE: Self = Self { spacing: COARSEST_SPACING, range: 0.0, opening: 0.02 };
}

pub(crate) struct Solid {
    pub voxels: Voxels,
    pub bounds: Bounds,
    pub area: f64,
    /// The mesh's triangles, and its covers but for any parts that stand in empty space.
    tree: Arc<Tree>,
    winding: Winding,
    sealed: Option<Sealed>,
    field: Field,
    peaks: Vec<Peak>,
    /// Whether the winding number is the solid's zero or one everywhere, as far as the voxels show.
    winds_once: bool,
    has_large_triangles: bool,
    pub inside: Inside,
}

impl Solid {
    /// The solid of `mesh`, which fills `bounds`, and the frame that it is in.
    pub fn of(mesh: &Mesh, bounds: &Bounds, inside: Inside, detail: Detail) -> (Self, Frame) {
        let frame = Frame::around(bounds);
        Self::new(Enclosure::of(weld(mesh, &frame), inside, detail.opening), frame, inside, detail)
    }

    /// The same for a body, whose sheets stay sheets and whose cavities stay empty.
    pub fn of_body(body: &Body, bounds: &Bounds, inside: Inside, detail: Detail) -> (Self, Frame) {
        let frame = Frame::around(bounds);
        let [mut solid, mut sheets] = body.meshes().map(|mesh| weld(mesh, &frame));
        if inside == Inside::Nothing {
            sheets.append(std::mem::take(&mut solid));
        }
        Self::new(Enclosure::of_parts(solid, sheets), frame, inside, detail)
    }

    fn new(mut enclosure: Enclosure, mut frame: Frame, inside: Inside, detail: Detail) -> (Self, Frame) {
        frame.align(&mut enclosure.surface.positions, &enclosure.surface.triangles);
        let (bounds, shells) = (Bounds::of(&enclosure.surface.positions), enclosure.shells);
        let grid = Grid::around(&bounds, detail.spacing);
        let winding = Winding::new(enclosure);
        let tree = boundary(&winding);

        let mut touched = grid.no_bits();
        let (((solid, is_plain), area), ()) = rayon::join(
            || (winding.on_grid(&grid), tree.surface.area()),
            || rasterise(&grid, tree.surface.iter(), &mut touched),
        );
        let mut voxels = Voxels { grid, surface: touched, solid };
        let sealed = match inside {
            Inside::Filled => Sealed::find(&tree, &bounds, &voxels, |point| winding.holds(point)),
            Inside::WithCavities | Inside::Nothing => None,
        };
        if let Some(sealed) = &sealed {
            sealed.fill(&tree, &grid, &mut voxels.solid);
        }
        let is_whole = Arc::ptr_eq(&tree, &winding.tree) && !winding.has_sheets();
        let winds_once = shells == 1 && is_plain && is_whole && sealed.is_none();
        let has_large_triangles = area > tree.surface.triangles.len() as f64 * grid.spacing * grid.spacing;
        let field = Field::new(&tree, &voxels, detail.range);
        let mut peaks = peaks::peaks(&field, 0.6 * detail.range);
        if inside == Inside::WithCavities {
            peaks.extend(cavities::hollows(&winding).into_iter().map(Peak::above));
        }
        let solid = Self {
            voxels,
            bounds,
            area,
            tree,
            winding,
            sealed,
            field,
            peaks,
            winds_once,
            has_large_triangles,
            inside,
        };
        (solid, frame)
    }

    /// Triangles that hold the solid's whole boundary, and may also pass through it.
    pub fn surface(&self) -> &Surface {
        &self.tree.surface
    }

    /// For a point on the surface, either answer may come.
    pub fn contains(&self, point: &Vec3) -> bool {
        match self.voxels.at(point) {
            Voxel::Surface => {
                self.inside != Inside::Nothing
                    && self.bounds.holds(point)
                    && (self.winding.holds(point) || self.is_sealed(point))
            }
            voxel => voxel == Voxel::Inside,
        }
    }

    fn is_sealed(&self, point: &Vec3) -> bool {
        self.sealed.as_ref().is_some_and(|sealed| sealed.contains(&self.tree, point))
    }

    /// Triangles that include all those within `bounds`.
    pub fn triangles_near(&self, bounds: &Bounds) -> Vec<[Vec3; 3]> {
        self.gathered(&[], bounds)
    }

    /// Triangles that include all those which reach into each of the `halves`.
    pub fn triangles_within(&self, halves: &[HalfSpace]) -> Vec<[Vec3; 3]> {
        self.gathered(halves, &self.bounds)
    }

    fn gathered(&self, halves: &[HalfSpace], bounds: &Bounds) -> Vec<[Vec3; 3]> {
        let mut found = Vec::new();
        self.tree.find_within(halves, bounds, &mut |triangle| {
            found.push(self.tree.surface.corners(triangle));
            false
        });
        found
    }

    /// The distance to the triangles, from inside or outside.
    pub fn surface_distance(&self, point: &Vec3) -> f64 {
        self.tree.nearest(point, Some(self.field.hint(point))).distance
    }

    /// False only if the region is clear of the solid.
    pub fn meets(&self, region: &LocalRegion) -> bool {
        self.surface().iter().any(|corners| region.may_meet(&corners))
            || self.contains(&region.rotation.tr_mul(&region.core.centre()))
    }

    /// Whether a ball is clear of the solid.
    pub fn has_room(&self, centre: &Vec3, radius: f64) -> bool {
        self.field.estimate(centre) >= radius && self.distance(centre) >= radius
    }

    /// The distance to the nearest triangle that reaches above `plane`, or `most` if that is less.
    pub fn distance_above(&self, point: &Vec3, plane: &HalfSpace, most: f64) -> f64 {
        self.tree.distance_above(point, plane, most)
    }

    /// The exact distance to the solid.
    pub fn distance(&self, point: &Vec3) -> f64 {
        if self.voxels.at(point) == Voxel::Inside {
            return 0.0;
        }
        let distance = self.surface_distance(point);
        if distance > crate::geometry::EPSILON && self.contains(point) { 0.0 } else { distance }
    }

    /// The distance to the solid, to within about a voxel.
    #[inline]
    pub fn rough_distance(&self, point: &Vec3) -> f64 {
        self.field.estimate(point)
    }

    /// Adds the same to `distances` for many points, whose fourth coordinates are zero.
    pub fn rough_distances(&self, points: &[[f32; 4]], distances: &mut Vec<f32>) {
        let first = distances.len();
        distances.resize(first + points.len(), 0.0);
        dispatch!(simd::level(), simd => {
            let field = self.field.view(simd);
            for (distance, point) in distances[first..].iter_mut().zip(points) {
                *distance = field.estimate(f32x4::load_array_ref(simd, point));
            }
        });
    }

    /// A cheap test that misses some points that are over `tolerance` away, but names no other.
    #[inline]
    pub fn is_plainly_beyond(&self, point: &Vec3, tolerance: f64) -> bool {
        self.field
            .seems_beyond(point, 1.08 * tolerance)
            .is_some_and(|certain| certain || self.close_estimate(point, 2.5 * tolerance) > tolerance)
    }

    /// The distance to the solid, good enough to compare with `scale`.
    #[inline]
    pub fn estimate(&self, point: &Vec3, scale: f64) -> f64 {
        let estimate = self.field.estimate(point);
        if self.resolves(scale) || estimate > 2.0 * self.voxels.grid.spacing {
            estimate
        } else {
            let height = self.winds_once.then(|| self.field.height(point, &self.voxels.solid)).flatten();
            height.map_or_else(|| self.close_estimate(point, scale), |height| height.max(0.0))
        }
    }

    /// The same for a point that is too near the surface for the voxels.
    fn close_estimate(&self, point: &Vec3, scale: f64) -> f64 {
        if self.voxels.at(point) == Voxel::Inside {
            return 0.0;
        }
        let hint = self.field.hint(point);
        let corners = self.tree.surface.corners(hint);
        let offset = to_triangle(point, &corners);
        // Straight behind a near triangle is inside, unless the wall is thin.
        let is_behind = self.winds_once && offset.dot(&unit(area_vector(&corners))) > 0.99 * offset.norm();
        if is_behind || offset.norm() < 0.4 * scale {
            return 0.0;
        }
        let distance = self.tree.nearest(point, Some(hint)).distance;
        if distance < 0.4 * scale || self.contains(point) { 0.0 } else { distance }
    }

    /// Whether the voxels are fine enough to judge distances of `scale`.
    #[inline]
    pub fn resolves(&self, scale: f64) -> bool {
        scale >= 0.7 * self.voxels.grid.spacing
    }

    /// The local maxima of distance over `tolerance` in a convex set within `bounds`.
    /// `height` is negative in the set,
    /// and at most the distance to it elsewhere.
    pub fn peaks_within(
        &self,
        tolerance: f64,
        bounds: Bounds,
        height: impl Fn(&Vec3) -> f64,
    ) -> impl Iterator<Item = Excess> {
        let high = self.peaks.iter().filter(move |peak| peak.ceiling > tolerance);
        high.filter_map(move |peak| peak.within(&self.tree, &self.field, &bounds, &height))
            .filter(move |summit| summit.distance > tolerance)
    }
}

/// The triangles of `winding`, without the parts of covers that have no solid on either side.
fn boundary(winding: &Winding) -> Arc<Tree> {
    let Surface { positions, triangles } = &winding.tree.surface;
    let stray = |cover: usize| {
        let mut parts = Vec::new();
        winding.trim(cover, &mut parts);
        parts.iter().any(|part| part.role == Role::Sheet).then_some((cover, parts))
    };
    let covers: Vec<usize> = (0..triangles.len()).filter(|&triangle| winding.is_cover(triangle)).collect();
    let strays: Vec<(usize, Vec<Trimmed>)> = covers.into_par_iter().filter_map(stray).collect();
    if strays.is_empty() {
        return winding.tree.clone();
    }
    let is_kept = |triangle: &usize| strays.binary_search_by_key(triangle, |(cover, _)| *cover).is_err();
    let kept = (0..triangles.len()).filter(is_kept).map(|triangle| triangles[triangle]);
    let mut surface = Surface { positions: positions.clone(), triangles: kept.collect() };
    let parts = strays.iter().flat_map(|(_, parts)| parts).filter(|part| part.role != Role::Sheet);
    let rings = parts.filter_map(|part| part.ring.as_ref());
    surface.append(Surface::soup(
        rings.flat_map(|ring| ring.windows(2).skip(1).map(|edge| [ring[0], edge[0], edge[1]])),
    ));
    Arc::new(Tree::new(surface))
}
