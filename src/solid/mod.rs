//! The solid that a mesh stands for: what is inside it, how far things are from it, and its mass.
//!
//! The solid is the triangles themselves, the space where their winding number exceeds one half,
//! and, unless cavities are kept, the space that those seal off. All lengths are in the working
//! frame, where the mesh's diagonal is one.

mod cavities;
mod deviation;
mod field;
mod fine_fit;
mod fit;
mod lids;
mod mass;
mod membrane;
mod peaks;
mod tree;
mod winding;
mod zone;

use fearless_simd::dispatch;
pub(crate) use zone::Zone;

use self::winding::{Winding, is_solid};
use self::{cavities::Sealed, field::Field, lids::Lids, peaks::Peak, tree::Tree};
use crate::geometry::{Bounds, Frame, Vec3};
use crate::mesh::{Cavities, Mesh, Oriented, Surface, orient, weld};
use crate::voxel::{Bits, Grid, Voxel, Voxels, rasterise};

/// A point this share of the limit away already fails. Telling it from one just within would take
/// ever smaller patches.
pub(crate) const NARROW_MISS: f64 = 0.995;

/// The thickness given to a sheet, unless the tolerance needs less.
pub(crate) const SHEET_THICKNESS: f64 = 1.5e-3;
/// Coarser voxels would miss cavities.
pub(crate) const COARSEST_SPACING: f64 = 0.02;

/// A point that is too far from the solid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Excess {
    pub point: Vec3,
    pub distance: f64,
}

pub(crate) struct Solid {
    pub voxels: Voxels,
    pub bounds: Bounds,
    pub area: f64,
    /// The mesh's triangles.
    tree: Tree,
    /// Those and the membranes over holes, if there are any.
    closed: Option<Tree>,
    lids: Lids,
    sealed: Option<Sealed>,
    field: Field,
    peaks: Vec<Peak>,
    sheets: Vec<[Vec3; 3]>,
    /// Whether the winding number is the solid's zero or one everywhere, as far as the voxels show.
    winds_once: bool,
    has_large_triangles: bool,
}

impl Solid {
    /// The solid of `mesh`, which fills `bounds`, and the frame that it is in. `spacing` is the
    /// voxels' size, and `range` the farthest that distances will be asked about.
    pub fn of(mesh: &Mesh, bounds: &Bounds, cavities: Cavities, spacing: f64, range: f64) -> (Self, Frame) {
        let mut frame = Frame::around(bounds);
        let mut surface = weld(mesh, &frame);
        frame.align(&mut surface.positions, &surface.triangles);
        let oriented = orient(surface, cavities);
        crate::lap("prep");
        (Self::new(oriented, cavities, spacing, range), frame)
    }

    fn new(oriented: Oriented, cavities: Cavities, spacing: f64, range: f64) -> Self {
        let Oriented { surface, open_edges, sheets, hollows, shells } = oriented;
        let bounds = Bounds::of(&surface.positions);
        let grid = Grid::around(&bounds, spacing);
        let lids = Lids::new(&surface.positions, &open_edges);
        let mut touched = grid.no_bits();
        let (tree, (windings, ())) = rayon::join(
            || Tree::new(surface.clone()),
            || {
                rayon::join(
                    || winding::on_grid(&grid, surface.iter(), &lids),
                    || rasterise(&grid, surface.iter(), &mut touched),
                )
            },
        );
        crate::lap("raster");
let mut voxels = Voxels { grid, surface: touched, solid: solid_bits(&windings) };
        let area = surface.area();
        let has_large_triangles = area > surface.triangles.len() as f64 * spacing * spacing;

        let winding = Winding { tree: &tree, lids: &lids };
        let membranes =
            if lids.is_empty() { Vec::new() } else { membrane::membranes(&grid, &windings, &winding) };
        let closed = (!membranes.is_empty()).then(|| {
            let mut surface = surface;
            rasterise(&grid, membranes.iter().copied(), &mut voxels.surface);
            membranes.into_iter().for_each(|corners| surface.push(corners));
            Tree::new(surface)
        });
        crate::lap("membrane");
let boundary = closed.as_ref().unwrap_or(&tree);
        let sealed = match cavities {
            Cavities::Fill => Sealed::find(boundary, &bounds, &voxels, |point| is_solid(winding.at(point))),
            Cavities::Keep => None,
        };
        if let Some(sealed) = &sealed {
            sealed.fill(boundary, &grid, &mut voxels.solid);
        }
        let winds_once = shells == 1
            && lids.is_empty()
            && sealed.is_none()
            && windings.iter().all(|&count| count == 0.0 || count == 1.0);

        crate::lap("sealed");
let field = Field::new(boundary, &voxels, range);
crate::lap("field");
        let mut peaks = peaks::peaks(&field);
        peaks.extend(hollows.into_iter().map(Peak::above));
        Self {
            voxels,
            bounds,
            area,
            tree,
            closed,
            lids,
            sealed,
            field,
            peaks,
            sheets,
            winds_once,
            has_large_triangles,
        }
    }

    #[inline]
    fn boundary(&self) -> &Tree {
        self.closed.as_ref().unwrap_or(&self.tree)
    }

    /// Triangles that hold the solid's whole boundary, and may also pass through it.
    pub fn surface(&self) -> &Surface {
        &self.boundary().surface
    }

    /// For a point on the surface, either answer may come.
    pub fn contains(&self, point: &Vec3) -> bool {
        match self.voxels.at(point) {
            Voxel::Surface => {
                is_solid(Winding { tree: &self.tree, lids: &self.lids }.at(point)) || self.is_sealed(point)
            }
            voxel => voxel == Voxel::Inside,
        }
    }

    fn is_sealed(&self, point: &Vec3) -> bool {
        self.sealed.as_ref().is_some_and(|sealed| sealed.contains(self.boundary(), point))
    }

    /// The exact distance to the solid.
    pub fn distance(&self, point: &Vec3) -> f64 {
        if self.voxels.at(point) == Voxel::Inside {
            return 0.0;
        }
        let distance = self.boundary().nearest(point, Some(self.field.hint(point))).distance;
        if distance > crate::geometry::EPSILON && self.contains(point) { 0.0 } else { distance }
    }

    /// The distance to the solid, to within about a voxel.
    #[inline]
    pub fn rough_distance(&self, point: &Vec3) -> f64 {
        self.field.estimate(point)
    }

    /// The distance to the solid, good enough to compare with `scale`.
    #[inline]
    pub fn estimate(&self, point: &Vec3, scale: f64) -> f64 {
        let estimate = self.field.estimate(point);
        if self.resolves(scale) || estimate > 2.0 * self.voxels.grid.spacing {
            estimate
        } else {
            self.distance(point)
        }
    }

    /// Whether the voxels are fine enough to judge distances of `scale`.
    #[inline]
    pub fn resolves(&self, scale: f64) -> bool {
        scale >= 0.7 * self.voxels.grid.spacing
    }

    /// A point of the triangle, and of `zone` if given, that is over or very nearly at `limit`
    /// from the solid. `None` proves that there is none over it.
    pub fn excess(&self, triangle: &[Vec3; 3], limit: f64, zone: Option<&Zone>) -> Option<Excess> {
        if zone.is_none() && self.resolves(limit) {
            dispatch!(crate::simd::level(), simd => self.excess_by_field(simd, triangle, limit))
        } else {
            self.excess_by_triangles(triangle, limit, zone)
        }
    }

    /// The local maxima of distance over `limit` in a convex set. `height` is negative in the set,
    /// and at most the distance to it elsewhere.
    pub fn peaks_within(&self, limit: f64, height: impl Fn(&Vec3) -> f64) -> impl Iterator<Item = Excess> {
        let high = self.peaks.iter().filter(move |peak| peak.ceiling > limit);
        high.filter_map(move |peak| peak.within(self, &height)).filter(move |summit| summit.distance > limit)
    }
}

fn solid_bits(windings: &[f32]) -> Bits {
    let word = |chunk: &[f32]| {
        chunk.iter().enumerate().map(|(bit, &winding)| usize::from(is_solid(winding.into())) << bit).sum()
    };
    let mut bits = Bits::from_vec(windings.chunks(usize::BITS as usize).map(word).collect());
    bits.truncate(windings.len());
    bits
}
