//! A fragment of the solid: what lies in one convex cell, or one island of that.
//!
//! Its hull is that of its clipped triangles and of the cell's corners that lie in the solid, so a
//! fragment needs no caps and no closed input.

use std::sync::{Arc, OnceLock};

use super::cut::Cut;
use crate::decompose::tuning::FLATNESS;
use crate::decompose::tuning::model::WORTH_A_THREAD;
use crate::geometry::{Bounds, EPSILON, HalfSpace, Vec3, unit};
use crate::hull::{Cell, CellCorner, Cloud};
use crate::mesh::Surface;
use crate::slice::split_surface;
use crate::solid::Solid;
use crate::voxel::VoxelSet;

pub(crate) struct Fragment {
    pub surface: Surface,
    pub cell: Cell,
    /// Which of the cell's corners lie in this fragment.
    held: Vec<bool>,
    /// Voxels that cover the fragment, and no other island in its cell.
    voxels: VoxelSet,
    pub cloud: Cloud,
    pub bounds: Bounds,
    areas: OnceLock<Vec<f64>>,
    halves: OnceLock<Vec<Arc<Fragment>>>,
}

impl Fragment {
    pub fn whole(solid: &Solid) -> Self {
        let Surface { positions, triangles } = solid.surface();
        let surface = Surface::gather(triangles.clone(), positions.len(), |vertex| positions[vertex]);
        Self::new(surface, Cell::new(&solid.bounds.grown(0.05)), vec![false; 8], solid.voxels.occupied())
    }

    fn new(surface: Surface, cell: Cell, held: Vec<bool>, voxels: VoxelSet) -> Self {
        let (cloud, bounds) = (Cloud::default(), Bounds::EMPTY);
        let mut fragment = Self {
            surface,
            cell,
            held,
            voxels,
            cloud,
            bounds,
            areas: OnceLock::new(),
            halves: OnceLock::new(),
        };
        let points: Vec<Vec3> = fragment.points().collect();
        fragment.cloud = Cloud::new(&points);
        fragment.bounds = fragment.cloud.bounds();
        fragment
    }

    /// The points whose hull is the fragment's.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        let corners = self.cell.corners.iter().zip(&self.held).filter(|(_, held)| **held);
        self.surface.positions.iter().copied().chain(corners.map(|(corner, _)| corner.position))
    }

    pub fn running_areas(&self) -> &[f64] {
        self.areas.get_or_init(|| self.surface.running_areas())
    }

    pub fn area(&self) -> f64 {
        self.running_areas().last().copied().unwrap_or(0.0)
    }

    fn unless_empty(self) -> Option<Self> {
        (self.cloud.len() > 0).then_some(self)
    }

    /// What there is of the fragment below and above `cut`.
    pub fn cut(&self, solid: &Solid, cut: &Cut) -> [Option<Self>; 2] {
        let fragment = |surface: Surface, side: HalfSpace| {
            let cell = self.cell.clipped(&side);
            let kept = self.cell.corners.iter().zip(&self.held).filter(|(corner, _)| corner.is_within(&side));
            let mut held = Vec::with_capacity(cell.corners.len());
            held.extend(kept.map(|(_, held)| *held));
            let centre = cell.centre();
            held.extend(
                cell.corners[held.len()..]
                    .iter()
                    .map(|corner| self.holds(solid, &corner.position, &centre, cut.band)),
            );
            Self::new(surface, cell, held, self.voxels.sliced(&solid.voxels.grid, &side, cut.band))
                .unless_empty()
        };
        let [below, above] = split_surface(&self.surface, &cut.plane, cut.band);
        let (below, above) = (|| fragment(below, cut.plane), || fragment(above, cut.plane.flipped()));
        if self.surface.triangles.len() > WORTH_A_THREAD {
            rayon::join(below, above).into()
        } else {
            [below(), above()]
        }
    }

    /// Whether a `corner` of the cell around `centre` lies in this fragment.
    fn holds(&self, solid: &Solid, corner: &Vec3, centre: &Vec3, band: f64) -> bool {
        self.bounds.grown(2.0 * band).holds(corner)
            && self.voxels.contains(solid.voxels.grid.locate(corner))
            && is_solid_corner(solid, corner, centre, band)
    }

    /// The parts of the fragment, if its voxels show that there are several.
    pub fn islands(&self, solid: &Solid) -> Option<Vec<Self>> {
        let sets = self.voxels.islands_if_several()?;
        let mut latest = 0;
        let mut island_of = |point: &Vec3| {
            let voxel = solid.voxels.grid.locate(point);
            latest =
                [latest].into_iter().chain(0..sets.len()).find(|&island| sets[island].contains(voxel))?;
            Some(latest)
        };
        let Surface { positions, triangles } = &self.surface;
        let (mut labels, mut groups) = (vec![None; positions.len()], vec![Vec::new(); sets.len()]);
        for triangle in triangles {
            let known = triangle.iter().find_map(|&vertex| labels[vertex as usize]);
            let island = known.or_else(|| island_of(&positions[triangle[0] as usize]))?;
            triangle.iter().for_each(|&vertex| labels[vertex as usize] = Some(island));
            groups[island].push(*triangle);
        }
        let owner = |(corner, held): (&CellCorner, &bool)| {
            if *held { island_of(&corner.position).map(Some) } else { Some(None) }
        };
        let owners: Vec<Option<usize>> =
            self.cell.corners.iter().zip(&self.held).map(owner).collect::<Option<_>>()?;
        let fragment = |(island, (voxels, triangles)): (usize, (VoxelSet, Vec<[u32; 3]>))| {
            let surface = Surface::gather(triangles, positions.len(), |vertex| positions[vertex]);
            let held = owners.iter().map(|owner| *owner == Some(island)).collect();
            Self::new(surface, self.cell.clone(), held, voxels).unless_empty()
        };
        Some(sets.into_iter().zip(groups).enumerate().filter_map(fragment).collect())
    }

    /// The fragment cut at its middle. Many neighbours ask for this, so it is kept.
    pub fn halves(&self, solid: &Solid) -> &[Arc<Self>] {
        if let Some(halves) = self.halves.get() {
            return halves;
        }
        // The cut must be made outside the cell's lock: a thread that waits in it for rayon may take up
        // a task that asks for these very halves.
        let middle = Cut::halving(&self.points().collect::<Vec<_>>());
        let halves = self.cut(solid, &middle).into_iter().flatten().map(Arc::new).collect();
        self.halves.get_or_init(|| halves)
    }
}

/// A corner may lie in a face of the solid, so the test is made a little way into the cell.
fn is_solid_corner(solid: &Solid, corner: &Vec3, centre: &Vec3, band: f64) -> bool {
    let way = centre - corner;
    let is_solid_ahead = solid.contains(&(corner + unit(way) * (32.0 * band).min(way.norm())));
    if band <= EPSILON {
        is_solid_ahead
    } else if is_solid_ahead {
        // With a wide band, that way may lead in from farther than a fine tolerance.
        solid.distance(corner) <= 4.0 * FLATNESS
    } else {
        // It may also lead out through a face just ahead.
        solid.contains(corner) && solid.surface_distance(corner) > band
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use std::time::Duration;

    use crate::geometry::{area_vector, argmax, mean};
    use crate::solid::Detail;
    use crate::solid::Inside;

    #[test]
    fn a_wide_band_holds_no_corner_that_lies_well_outside_the_solid() {
        let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        let mesh = crate::Mesh::new(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]).unwrap();
        let inside = crate::Params::default().inside();
        let solid =
            Solid::of(&mesh, &mesh.bounds(), inside, Detail { spacing: 0.02, range: 0.01, ..Detail::COARSE })
                .0;
        let (whole, centre) = (Fragment::whole(&solid), mean(&solid.surface().positions));
        let slanted = argmax(solid.surface().iter(), |face| area_vector(face).norm()).unwrap();
        let holds = |height: f64| {
            let corner = mean(&slanted) + unit(area_vector(&slanted)) * height;
            whole.holds(&solid, &corner, &centre, FLATNESS)
        };
        assert_eq!([-3e-4, FLATNESS, 3e-4].map(holds), [true, true, false]);
    }

    #[test]
    fn a_thread_that_waits_for_half_a_cut_may_ask_for_the_halves_again() {
        // One side of the cut is far more work, so the thread that takes the other is left waiting.
        let strip = |at: u32| [f64::from(at / 2).powi(8) * 1e-36, f64::from(at % 2), 0.0];
        let positions: Vec<[f64; 3]> = (0..100_002).map(strip).collect();
        let mesh =
            crate::Mesh::new(&positions, &(0..100_000).map(|at| [at, at + 1, at + 2]).collect::<Vec<_>>())
                .unwrap();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let (done, answers) = std::sync::mpsc::channel();
        for sign in [1.0, -1.0] {
            let mut mesh = mesh.clone();
            mesh.positions.iter_mut().for_each(|position| position[0] *= sign);
            let solid = Arc::new(
                Solid::of(
                    &mesh,
                    &mesh.bounds(),
                    Inside::Nothing,
                    Detail { spacing: 0.1, range: 0.0, ..Detail::COARSE },
                )
                .0,
            );
            for pause in 1..=8 {
                let fragment = Arc::new(Fragment::whole(&solid));
                for _ in 0..2 {
                    let (solid, fragment, done) = (solid.clone(), fragment.clone(), done.clone());
                    pool.spawn(move || done.send(fragment.halves(&solid).len()).unwrap());
                    std::thread::sleep(Duration::from_micros(400 * pause));
                }
                assert_eq!([(); 2].map(|()| answers.recv_timeout(Duration::from_secs(300))), [Ok(2); 2]);
            }
        }
    }
}
