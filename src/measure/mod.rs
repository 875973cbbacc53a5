//! How well any set of hulls stands for a mesh.

mod concavity;

use rayon::prelude::*;

use crate::error::require;
use crate::geometry::{Bounds, EPSILON, HalfSpace, Vec3, triangle_distance};
use crate::primitive::{Shapes, excess_bound};
use crate::solid::{Detail, Reach, Scope, Solid};
use crate::{Hull, Mesh, Params, Primitive, Result};

/// The voxels' size, and the precision of the excess, as shares of the diagonal.
const SPACING: f64 = 0.008;
const PRECISION: f64 = 1e-4;
/// Points drawn from the surface, and from the box around everything.
const SAMPLES: usize = 100_000;

/// How well hulls stand for a mesh. Lengths are in the mesh's units.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Measurement {
    /// The number of hulls, or of parts of any kind.
    pub hulls: usize,
    /// Their vertices in all. Primitives have none.
    pub vertices: usize,
    /// The vertices of the hull that has most.
    pub max_vertices: usize,
    /// The larger of `excess` and `missing`.
    pub error: f64,
    /// How far the hulls reach from the solid: an upper bound, within 2% and 0.01% of the diagonal.
    pub excess: f64,
    /// How far the solid reaches from the hulls, at its vertices and at sampled points.
    pub missing: f64,
    /// The volume in both over the volume in either, at sampled points.
    pub iou: f64,
    /// The concavity that CoACD's paper defines, for the worst part, at sampled points. It has no unit, as
    /// the longest side of the mesh's bounding box counts as 2. A part is the solid within one hull.
    pub concavity: f64,
    /// The diagonal of the mesh's bounding box.
    pub diagonal: f64,
    /// If given, `excess` counts only what stands in the way of a ball of this radius.
    pub reach: Option<f64>,
}

struct Probe {
    hull: Hull,
    bounds: Bounds,
    planes: Vec<HalfSpace>,
}

impl Probe {
    fn holds(&self, point: &Vec3) -> bool {
        self.bounds.holds(point) && self.planes.iter().all(|plane| plane.height(point) <= EPSILON)
    }

    /// The distance from a point outside, or `nearest` if that is less.
    fn distance(&self, point: &Vec3, nearest: f64) -> f64 {
        if self.planes.iter().any(|plane| plane.height(point) >= nearest) {
            return nearest;
        }
        self.hull.faces().map(|face| triangle_distance(point, &face)).fold(nearest, f64::min)
    }
}

/// Judges hulls from any source against the solid of `mesh`, as `params` defines that solid and
/// the reach. `primitives` is empty, or says which [primitive](crate::Decomposition::primitives) each hull
/// stands for. Those are judged as the true round shapes.
///
/// ```
/// use hullsmith::{Mesh, Params, convex_hull, measure_parts};
///
/// let corners = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]];
/// let mesh = Mesh::new(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;
/// let doubled = convex_hull(&corners.map(|corner| corner.map(|x| 2 * x)))?;
/// let measured = measure_parts(&mesh, &[doubled], &[], &Params::default())?;
/// assert!((measured.excess - 1.0).abs() < 0.03 && measured.missing == 0.0);
/// # Ok::<(), hullsmith::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::BadArgument`](crate::Error::BadArgument) if there are no hulls, if they lie over a
/// hundred diagonals from the mesh, or if `primitives` has another length.
pub fn measure_parts(
    mesh: &Mesh,
    hulls: &[Hull],
    primitives: &[Option<Primitive>],
    params: &Params,
) -> Result<Measurement> {
    require(!hulls.is_empty(), "hulls", "there are none")?;
    require(
        primitives.is_empty() || primitives.len() == hulls.len(),
        "primitives",
        "must be empty or have one entry for each hull",
    )?;
    params.reach.iter().try_for_each(|radius| radius.require_positive("reach"))?;
    let radius = params.reach.map(|radius| radius.in_units(params.units)).transpose()?;

    let (solid, frame) = Solid::of(
        mesh,
        &mesh.bounds(),
        params.inside(),
        Detail { spacing: SPACING, range: 0.5, ..params.in_mesh_units()?.detail(mesh.bounds().diagonal()) },
    );
    let true_hulls = Shapes { hulls, primitives }.true_hulls();
    let local: Vec<Hull> =
        true_hulls.clone().map(|hull| hull.clone().mapped(|point| frame.local(point))).collect();
    let shapes: Vec<Primitive> = primitives.iter().flatten().map(|shape| shape.in_frame(&frame)).collect();
    let probe = |hull: &Hull| Probe {
        bounds: Bounds::of(&hull.points()).grown(EPSILON),
        planes: hull.planes(),
        hull: hull.clone(),
    };
    let probes: Vec<Probe> = local.iter().map(probe).collect();
    let boxes = probes.iter().map(|probe| probe.bounds).chain(shapes.iter().map(Primitive::bounds));
    let everything = boxes.fold(solid.bounds, |all, own| all.union(&own));
    require(
        everything.diagonal() < 100.0,
        "hulls",
        "they lie far from the mesh; are their units and frame the same?",
    )?;

    let covered = |point: &Vec3| {
        shapes.iter().any(|shape| shape.height(point) <= EPSILON)
            || probes.iter().any(|probe| probe.holds(point))
    };
    let mut rng = fastrand::Rng::with_seed(0);
    let scatter = (0..SAMPLES).map(|_| everything.min + everything.size().map(|side| side * rng.f64()));
    let judged: Vec<_> = scatter
        .collect::<Vec<_>>()
        .into_par_iter()
        .map(|point| (point, solid.contains(&point), covered(&point)))
        .collect();
    let both = judged.iter().filter(|(_, solid, covered)| *solid && *covered).count();
    let either = judged.iter().filter(|(_, solid, covered)| *solid || *covered).count();

    let surface = solid.surface();
    let mut points: Vec<Vec3> =
        surface.sample(SAMPLES, &mut rng).into_iter().map(|sample| sample.point).collect();
    points.extend(surface.triangles.as_flattened().iter().map(|&vertex| surface.positions[vertex as usize]));
    points.extend(judged.iter().filter(|(_, solid, _)| *solid).map(|(point, ..)| point));
    let gap = |point: &Vec3| {
        let nearest = shapes.iter().map(|shape| shape.height(point)).fold(f64::INFINITY, f64::min);
        probes.iter().fold(nearest, |nearest, probe| probe.distance(point, nearest))
    };
    let missing =
        points.par_iter().filter(|point| !covered(point)).map(gap).max_by(f64::total_cmp).unwrap_or(0.0)
            * frame.scale;

    let reach = radius.map(|radius| Reach::new(&solid, radius.share_of(frame.scale)));
    let scope = Scope::of(reach.as_ref());
    let of_hulls = solid.excess_bound(&local, PRECISION, f64::INFINITY, 0.0, scope);
    let excess =
        of_hulls.max(excess_bound(&solid, &shapes, PRECISION, f64::INFINITY, 0.0, scope)) * frame.scale;
    let fine = |(hull, primitive): (&Hull, Option<Primitive>)| {
        let fine = primitive.and_then(|shape| shape.fine_hull());
        fine.unwrap_or_else(|| hull.clone()).mapped(|point| frame.local(point))
    };
    let fine: Vec<Hull> = Shapes { hulls, primitives }.iter().map(fine).collect();
    let concavity = concavity::worst(&solid, &fine) * frame.scale * 2.0 / mesh.bounds().size().max();
    let vertices = true_hulls.map(|hull| hull.vertices().len());
    Ok(Measurement {
        hulls: hulls.len(),
        vertices: vertices.clone().sum(),
        max_vertices: vertices.max().unwrap_or(0),
        error: excess.max(missing),
        excess,
        missing,
        iou: both as f64 / either.max(1) as f64,
        concavity,
        diagonal: frame.scale,
        reach: radius.map(|radius| radius.resolve(frame.scale)),
    })
}
