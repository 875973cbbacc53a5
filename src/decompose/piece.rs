//! A piece of the solid: what lies in one convex cell, or one island of that.
//!
//! Its hull is that of its clipped triangles and of the cell's corners that lie in the solid, so a
//! piece needs no caps and no closed input.

use std::sync::{Arc, OnceLock};

use crate::geometry::{Axes, Bounds, EPSILON, HalfSpace, Vec3, argmax, unit};
use crate::hull::{Cell, Cloud};
use crate::mesh::Surface;
use crate::slice::split_surface;
use crate::solid::Solid;
use crate::voxel::VoxelSet;

/// A cutting plane. Vertices within `band` of it lie on it.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub plane: HalfSpace,
    pub band: f64,
}

impl Cut {
    pub fn at(plane: HalfSpace) -> Self {
        Self { plane, band: EPSILON }
    }

    /// The plane across the middle of the points' longest extent.
    pub fn halving(points: &[Vec3]) -> Self {
        let normal = Axes::widest(&points.iter().step_by(points.len() / 48 + 1).copied().collect::<Vec<_>>());
        let reaches = points.iter().map(|point| normal.dot(point));
        let (low, high) =
            reaches.fold((f64::MAX, f64::MIN), |(low, high), reach| (low.min(reach), high.max(reach)));
        Self::at(HalfSpace { normal, offset: 0.5 * (low + high) })
    }
}

pub(super) struct Piece {
    pub surface: Surface,
    pub cell: Cell,
    /// Which of the cell's corners lie in this piece.
    held: Vec<bool>,
    /// Voxels that cover the piece, and no other island in its cell.
    pub voxels: Arc<VoxelSet>,
    shares_cell: bool,
    pub cloud: Cloud,
    pub bounds: Bounds,
    halves: OnceLock<Vec<Arc<Piece>>>,
}

impl Piece {
    pub fn whole(solid: &Solid) -> Self {
        let Surface { positions, triangles } = solid.surface();
        let surface = Surface::gather(triangles.clone(), positions.len(), |vertex| positions[vertex]);
        Self::new(
            surface,
            Cell::new(&solid.bounds.grown(0.05)),
            vec![false; 8],
            Arc::new(solid.voxels.occupied()),
            false,
        )
    }

    fn new(surface: Surface, cell: Cell, held: Vec<bool>, voxels: Arc<VoxelSet>, shares_cell: bool) -> Self {
        let (cloud, bounds, halves) = (Cloud::default(), Bounds::EMPTY, OnceLock::new());
        let mut piece = Self { surface, cell, held, voxels, shares_cell, cloud, bounds, halves };
        let points: Vec<Vec3> = piece.points().collect();
        (piece.cloud, piece.bounds) = (Cloud::new(&points), Bounds::of(&points));
        piece
    }

    /// The points whose hull is the piece's.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        let corners = self.cell.corners.iter().zip(&self.held).filter(|(_, held)| **held);
        self.surface.positions.iter().copied().chain(corners.map(|(corner, _)| corner.position))
    }

    fn is_empty(&self) -> bool {
        self.surface.positions.is_empty() && !self.held.contains(&true)
    }

    /// The pieces on both sides of `cut`, with their voxels sliced too.
    pub fn cut(&self, solid: &Solid, cut: &Cut) -> Vec<Self> {
        self.cut_with(solid, cut, |side| Arc::new(self.voxels.sliced(&solid.voxels.grid, side, cut.band)))
    }

    fn cut_with(&self, solid: &Solid, cut: &Cut, voxels: impl Fn(&HalfSpace) -> Arc<VoxelSet>) -> Vec<Self> {
        crate::tick(6);
let halves =
            split_surface(&self.surface, &cut.plane, cut.band).into_iter().zip(cut.plane.both_sides());
        let piece = |(surface, side): (Surface, HalfSpace)| {
            let cell = self.cell.clipped(&side);
            let old = self.cell.corners.iter().zip(&self.held);
            let mut held: Vec<bool> = old
                .filter(|(corner, _)| side.height(&corner.position) <= 0.0)
                .map(|(_, held)| *held)
                .collect();
            let centre = cell.centre();
            held.extend(
                cell.corners[held.len()..]
                    .iter()
                    .map(|corner| self.holds(solid, &corner.position, &centre, cut.band)),
            );
            Self::new(surface, cell, held, voxels(&side), self.shares_cell)
        };
        halves.map(piece).filter(|piece| !piece.is_empty()).collect()
    }

    /// A corner may lie in a face of the solid, so the test is made a little way into the cell.
    fn holds(&self, solid: &Solid, corner: &Vec3, centre: &Vec3, band: f64) -> bool {
        let way = centre - corner;
        self.bounds.grown(band).contains(&Bounds::of([corner]))
            && solid.contains(&(corner + unit(way) * (32.0 * band).min(way.norm())))
            && (!self.shares_cell || self.voxels.contains(solid.voxels.grid.locate(corner)))
    }

    /// The parts of the piece that its voxels show to be apart.
    pub fn islands(self, solid: &Solid) -> Vec<Self> {
        let Some(sets) = self.voxels.islands_if_several() else { return vec![self] };
        let grid = &solid.voxels.grid;
        let mut latest = 0;
        let mut island_of = |point: &Vec3| {
            let voxel = grid.locate(point);
            latest =
                [latest].into_iter().chain(0..sets.len()).find(|&island| sets[island].contains(voxel))?;
            Some(latest)
        };
        let Surface { positions, triangles } = &self.surface;
        let Some(labels) = positions.iter().map(&mut island_of).collect::<Option<Vec<_>>>() else {
            return vec![self];
        };
        let corners: Vec<_> = self
            .cell
            .corners
            .iter()
            .zip(&self.held)
            .map(|(corner, held)| held.then(|| island_of(&corner.position)))
            .collect();
        if corners.contains(&Some(None)) {
            return vec![self];
        }
        let mut groups = vec![Vec::new(); sets.len()];
        triangles.iter().for_each(|triangle| groups[labels[triangle[0] as usize]].push(*triangle));
        let piece = |(island, (voxels, triangles)): (usize, (VoxelSet, Vec<[u32; 3]>))| {
            let surface = Surface::gather(triangles, positions.len(), |vertex| positions[vertex]);
            let held = corners.iter().map(|label| *label == Some(Some(island))).collect();
            Self::new(surface, self.cell.clone(), held, Arc::new(voxels), true)
        };
        sets.into_iter().zip(groups).enumerate().map(piece).filter(|piece| !piece.is_empty()).collect()
    }

    pub fn middle(&self) -> Cut {
        Cut::halving(&self.points().collect::<Vec<_>>())
    }

    /// The piece cut at its middle. Many neighbours ask for this, so it is kept.
    pub fn halves(&self, solid: &Solid) -> &[Arc<Self>] {
        self.halves.get_or_init(|| {
            self.cut_with(solid, &self.middle(), |_| self.voxels.clone()).into_iter().map(Arc::new).collect()
        })
    }
}

pub(super) fn bounds_of(pieces: &[Arc<Piece>]) -> Bounds {
    pieces.iter().fold(Bounds::EMPTY, |bounds, piece| bounds.union(&piece.bounds))
}

/// The pieces' farthest points towards the faces and corners of a cube.
pub(super) fn extremes(pieces: &[Arc<Piece>]) -> Vec<Vec3> {
    const DIRECTIONS: [[f64; 3]; 7] = [[1., 1., 1.], [1., -1., -1.], [-1., 1., -1.], [-1., -1., 1.], [1., 0., 0.], [0., 1., 0.], [0., 0., 1.]];
    let mut found = Vec::with_capacity(2 * DIRECTIONS.len());
    for direction in DIRECTIONS.into_iter().flat_map(|direction| [Vec3::from(direction), -Vec3::from(direction)]) {
        let point = argmax(pieces.iter().map(|piece| piece.cloud.support(&direction).1), |point| direction.dot(point));
        found.extend(point.filter(|point| !found.contains(point)));
    }
    found
}

/// What there is of the pieces below and above `cut`.
pub(super) fn cut_all(solid: &Solid, pieces: &[Arc<Piece>], cut: &Cut) -> [Vec<Arc<Piece>>; 2] {
    let mut halves = [Vec::new(), Vec::new()];
    for piece in pieces {
        let holds = |side: &HalfSpace| side.height(&piece.cloud.support(&side.normal).1) <= cut.band;
        if let Some(half) = cut.plane.both_sides().iter().position(holds) {
            halves[half].push(piece.clone());
            continue;
        }
        for part in piece.cut_with(solid, cut, |_| piece.voxels.clone()) {
            halves[usize::from(part.cell.cuts.last() != Some(&cut.plane))].push(Arc::new(part));
        }
    }
    halves
}
