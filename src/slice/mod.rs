//! Cutting meshes by planes: down to convex cells, with caps, or only along edge loops.

mod body;
mod cap;
mod carving;
mod cut;
mod plane;
mod section;

pub(crate) use body::Body;
pub use cap::Cap;
pub(crate) use carving::Carving;
pub use plane::Plane;
pub(crate) use section::Section;

use crate::error::require;
use crate::geometry::{Bounds, EPSILON, HalfSpace, Vec3, span};
use crate::mesh::{Surface, check_count};
use crate::{Mesh, Result};

/// The most loops in one call.
const MAX_LOOPS: usize = 10_000;

/// The parts of `surface` below and above `plane`, without caps.
pub(crate) fn split_surface(surface: &Surface, plane: &HalfSpace, band: f64) -> [Surface; 2] {
    let Surface { positions, triangles } = surface;
    let mut halves = [(); 2].map(|()| Vec::with_capacity(triangles.len() * 3 / 4 + 4));
    let crossings =
        cut::cut(positions, triangles, plane, band, |half, triangle, _| halves[half].push(triangle));
    halves.map(|mut triangles| {
        triangles.shrink_to_fit();
        Surface::gather(triangles, positions.len() + crossings.len(), |vertex| match positions.get(vertex) {
            Some(position) => *position,
            None => crossings[vertex - positions.len()].position(positions),
        })
    })
}

/// How near a plane a vertex of a mesh within `bounds` must be to lie on it.
pub(crate) fn band_for(bounds: &Bounds) -> f64 {
    0.01 * EPSILON * bounds.diagonal() + 16.0 * f64::EPSILON * bounds.min.amax().max(bounds.max.amax())
}

type Faces = Vec<([u32; 3], u32)>;

impl Mesh {
    /// The faces below `plane` and, if `N` is two, those above it, and the new vertices that they use.
    fn faces_beside<const N: usize>(
        &self,
        plane: &HalfSpace,
        band: f64,
    ) -> ([Faces; N], Vec<(u32, u32, f64)>) {
        let positions: Vec<Vec3> = self.positions.iter().map(|&position| position.into()).collect();
        let mut halves = [(); N].map(|()| Vec::with_capacity(self.triangles.len() + 64));
        let crossings = cut::cut(&positions, &self.triangles, plane, band, |half, triangle, source| {
            if let Some(faces) = halves.get_mut(half) {
                faces.push((triangle, source as u32));
            }
        });
        (
            halves,
            crossings.into_iter().map(|crossing| (crossing.below, crossing.above, crossing.share)).collect(),
        )
    }

    fn reaches(&self, side: &HalfSpace, band: f64) -> bool {
        !self.triangles.is_empty() && self.points().any(|point| side.height(&point) > band)
    }

    /// The part below `plane`, with the cut left open.
    fn below(&self, plane: &HalfSpace, band: f64) -> Self {
        if self.triangles.is_empty() {
            return self.emptied();
        }
        let ([faces], extra) = self.faces_beside(plane, band);
        self.rebuilt(faces, &extra)
    }

    /// The same shape with a loop of edges wherever one of `planes` meets it. Attributes are
    /// interpolated, and no T-junction is made.
    ///
    /// # Errors
    ///
    /// If there are over 10,000 planes, or the mesh grows past its limit.
    pub fn with_edge_loops(&self, planes: &[Plane]) -> Result<Self> {
        require(planes.len() <= MAX_LOOPS, "planes", "there may be at most 10,000")?;
        let band = band_for(&self.bounds());
        planes.iter().try_fold(self.clone(), |mesh, plane| {
            let (halves, extra) = mesh.faces_beside::<2>(&plane.0, band);
            check_count("triangles", halves[0].len() + halves[1].len())?;
            Ok(mesh.rebuilt(halves.concat(), &extra))
        })
    }

    /// `count` planes across `normal` that part the mesh's extent evenly.
    ///
    /// # Errors
    ///
    /// If the normal is zero or not finite, or `count` is over 10,000.
    pub fn parallel_planes(&self, normal: [f64; 3], count: usize) -> Result<Vec<Plane>> {
        require(count <= MAX_LOOPS, "planes", "there may be at most 10,000")?;
        let base = Plane::new(normal, 0.0)?.0;
        let heights = self.triangles.as_flattened().iter().map(|&vertex| base.height(&self.position(vertex)));
        let (low, high) = span(heights);
        Ok((1..=count)
            .map(|step| Plane(base.raised(low + (high - low) * step as f64 / (count + 1) as f64)))
            .collect())
    }
}
